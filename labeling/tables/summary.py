"""What is kept of a pass over a file: its layout for the mapping screen, and the report."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from labeling.tables.models import TableImport
from labeling.tables.reader import Reader, is_nothing
from labeling.tables.report import Line, Verdict, verdict_names
from labeling.tables.sheets import column_letter

LINES_SHOWN = 100
CAUSES_SHOWN = 6
SAMPLES, ROWS_SAMPLED = 3, 500


def describe_layout(reader: Reader) -> dict[str, Any]:
    blocks, columns = reader.table.blocks, []
    for name, key in reader.columns.items():
        block = next(block for block in blocks if name in block.positions)
        rows = islice((row for row in reader.rows if row.block is block), ROWS_SAMPLED)
        texts = dict.fromkeys(text[:40] for row in rows if not is_nothing(text := row.under(name)))
        letter = column_letter(block.positions[name])
        columns.append({"name": name, "letter": letter, "samples": list(texts)[:SAMPLES], "field": key})
    return {
        "sheets": reader.sheet_names,
        "sheets_read": list(dict.fromkeys(block.sheet for block in blocks)),
        "header_row": blocks[0].header_row,
        "rows": len(reader.rows),
        "columns": columns,
    }


def keep_report(table_import: TableImport, reader: Reader, lines: Iterable[Line]) -> None:
    """Writes the report's file and fills in the import's fields, without saving those."""
    sheets = {name: order for order, name in enumerate(reader.sheet_names)}
    lines = [*lines, *reader.left_out, *reader.passed_over]
    lines.sort(key=lambda line: (sheets[line.sheet], line.row, len(line.column), line.column))
    of = {verdict: [line for line in lines if line.verdict == verdict] for verdict in Verdict}
    table_import.counts = {verdict.value: len(of[verdict]) for verdict in Verdict}
    table_import.lines = {
        verdict.value: [line._asdict() for line in of[verdict][:LINES_SHOWN]] for verdict in Verdict
    }
    causes = Counter(line.text for line in of[Verdict.LEFT_OUT]).most_common(CAUSES_SHOWN)
    table_import.causes = [{"text": text, "count": count} for text, count in causes if count > 1]

    text, names = io.StringIO(), verdict_names()
    writer = csv.writer(text)
    writer.writerow([_("Outcome"), _("Sheet"), _("Row"), _("Column"), _("Details")])
    writer.writerows(
        [names[line.verdict], _inert(line.sheet), line.row, line.column, _inert(line.text)] for line in lines
    )
    key = f"{table_import.folder}/report-{table_import.job_id}.csv"
    table_import.report = default_storage.save(key, ContentFile(text.getvalue().encode("utf-8-sig")))


def _inert(text: str) -> str:
    """So that a spreadsheet does not run it as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
