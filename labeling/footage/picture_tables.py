"""A table that gives each picture's sow, time or group."""

from collections import defaultdict
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inference.errors import InputError
from inference.formats import roboflow
from inference.formats.labels import Problem
from inference.formats.matching import Claim, match_pictures
from inference.formats.parsing import printable
from labeling.accounts.models import Farm
from labeling.footage.contents import TableRow
from labeling.footage.source import UploadSource
from labeling.tables.fields import DATE_NAMES, PIG, TIME_NAMES, Field
from labeling.tables.layout import Row
from labeling.tables.reader import Reader
from labeling.tables.times import Times

_FILE_NAMES = (
    "file name|file|image|image name|image file|picture|photo|frame|path|name"
    "|文件名|文件|图片|图像|datei|bild"
)
FIELDS = [
    Field("file", gettext_lazy("File name"), _FILE_NAMES, required=True),
    Field("pig", PIG.label, PIG.names.removesuffix("|id|编号")),
    Field("date", gettext_lazy("Date"), f"taken at|taken|captured|{DATE_NAMES}"),
    Field("time", gettext_lazy("Time"), TIME_NAMES),
    Field("group", gettext_lazy("Group"), "group|组|分组"),
]


def read_table(farm: Farm, source: UploadSource, path: str) -> tuple[dict[str, TableRow], list[Problem]]:
    """Its rows by the picture that each is about, and those that were left out."""
    reader = Reader(source.read(path), FIELDS, farm.zone)
    if not (reader.columns_of("file") and any(reader.columns_of(field.key) for field in FIELDS[1:])):
        raise InputError(_("It needs a column called “file”, and one called “sow”, “date” or “group”."))
    reader.check_columns()
    times = Times(reader, "date", "time")
    names = [reader.text(row, "file").replace("\\", "/") for row in reader.rows]
    rows: dict[str, TableRow] = {}
    disputed = set()
    for row, name, pictures in zip(reader.rows, names, _pictures_named(source, path, names), strict=True):
        try:
            if not pictures:
                raise InputError(_("“%s” is not clearly the name of one picture here.") % name[:200])
            read = _read_row(reader, times, row)
            if others := [picture for picture in pictures if rows.setdefault(picture, read) != read]:
                disputed.update(others)
                raise InputError(_("An earlier row says otherwise of %s, so neither is used.") % name[:200])
        except InputError as error:
            reader.leave_out(row, error)
    problems = [Problem(path, printable(f"{path}: {line}")) for line in reader.left_out]
    return {picture: row for picture, row in rows.items() if picture not in disputed}, problems


def _pictures_named(source: UploadSource, table: str, names: list[str]) -> list[list[str]]:
    """For each name its one picture, or else the copies that Roboflow made of it, if in one folder."""
    claims = [Claim(table, [name]) for name in names]
    copies = defaultdict(list)
    for picture in filter(roboflow.is_copy, source.pictures):
        copies[roboflow.original_path(source.entries[picture].path)].append(picture)
    matches = zip(match_pictures(claims, source.pictures), match_pictures(claims, copies), strict=True)
    return [[picture] if picture else copies.get(original or "", []) for picture, original in matches]


def _read_row(reader: Reader, times: Times, row: Row) -> TableRow:
    tag, moment = reader.tag(row), times.of(row)
    if moment and not isinstance(moment, datetime):
        reader.leave_out(row, _("A day without a time of day is not taken as a picture's time."), "date")
    return TableRow(tag, moment if isinstance(moment, datetime) else None, reader.text(row, "group"))
