"""`sowsight stage`. It needs no site, database or data folder."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import click

from inference.errors import InputError

if TYPE_CHECKING:
    from labeling.tables.reader import Question

FILE = click.Path(path_type=Path)
DECIMAL_MARKS = {"comma": ",", "point": "."}


def _pairs(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in text for text in texts):
        raise click.BadParameter("write it with an equals sign.")
    return {name.strip(): value.strip() for name, value in (text.rsplit("=", 1) for text in texts)}


def _pair_option(name: str, metavar: str, explanation: str) -> Any:
    return click.option(name, multiple=True, callback=_pairs, metavar=metavar, help=explanation)


@click.command()
@click.argument("lab_file", type=FILE)
@click.option("--pig", required=True, metavar="ID", help="Her tag, as the file gives it.")
@click.option("--at", required=True, metavar="TIME", help="The moment, like 2026-03-10T08:00.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a sentence.")
@click.option("--events", type=FILE, metavar="FILE", help="A table of weanings, heat checks and the like.")
@click.option("--time-zone", metavar="NAME", help="For times without an offset, like Europe/Berlin.")
@click.option(
    "--date-order", type=click.Choice(["day-first", "month-first", "year-first"]), help="For 03/04/26."
)
@click.option("--decimal", type=click.Choice(list(DECIMAL_MARKS)), help="The decimal mark, for 1,234.")
@_pair_option("--unit", "E2=pg/mL", "A hormone's unit, where the file has none.")
@_pair_option("--limit", "P4=0.2", "The assay's lower limit, for ND.")
@_pair_option("--cut", "P4=2.5", "The kit's cut, for low and high.")
@_pair_option(
    "--column", "NAME=MEANING", "What a column holds: pig, date, time, E2, P4, LH, hormone, value..."
)
@_pair_option("--answer", "KEY=VALUE", "The answer to another question.")
@click.option("--sheet", default="", metavar="NAME", help="Read only this sheet.")
@click.option("--header-row", type=click.IntRange(1), metavar="N", help="The row with the columns' names.")
@click.option("--skip-bad-rows", is_flag=True, help="Go on without the rows that cannot be read.")
def stage(lab_file: Path, pig: str, at: str, as_json: bool, events: Path | None, **choices: Any) -> None:
    """Work out a sow's stage at a moment from LAB_FILE, a CSV or Excel table of E2, P4 and LH.

    The cut-offs are the defaults from the literature.
    """
    from django.conf import settings

    if not settings.configured:
        settings.configure(USE_I18N=False)
    from labeling.tables.lab.staging import (
        BadRowError,
        ColumnError,
        FileStaging,
        OpenQuestionError,
        UnclearColumnError,
    )
    from labeling.tables.reader import Mapping

    mapping = Mapping(choices["sheet"], choices["header_row"], _columns(choices["column"]), _answers(choices))
    staging = FileStaging(pig, at, _zone(choices["time_zone"]), mapping, choices["skip_bad_rows"])
    try:
        found = staging.stage(_contents(lab_file), _contents(events) if events else None)
    except OpenQuestionError as error:
        raise InputError(f"{error} Answer with {_option_for(error.question)}.") from None
    except ColumnError as error:
        raise InputError(f"{error} Name them like --column Sow=pig or --column Result=P4.") from None
    except UnclearColumnError as error:
        option = f"--column {shlex.quote(error.name)}="
        raise InputError(f"{error} Name it like {option}P4, or leave it out with {option}.") from None
    except BadRowError as error:
        raise InputError(f"{error} Mend it, or add --skip-bad-rows.") from None
    for note in staging.notes:
        click.echo(note, err=True)
    click.echo(json.dumps(found, indent=2) if as_json else f"{found['headline']}: {found['sentence']}")


def _contents(path: Path) -> bytes:
    from labeling.tables.sheets import MAX_BYTES, check_size

    check_size(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _zone(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"“{name}” is not a time zone; name one like Europe/Berlin or UTC.") from None


def _columns(chosen: dict[str, str]) -> dict[str, str]:
    from labeling.tables.lab.columns import FIELDS

    keys = {field.key.lower(): field.key for field in FIELDS}
    if unknown := [meaning for meaning in chosen.values() if meaning and meaning.lower() not in keys]:
        raise InputError(f"A column cannot be “{unknown[0]}”; use one of {', '.join(keys.values())}.")
    return {name: keys.get(meaning.lower(), "") for name, meaning in chosen.items()}


def _answers(choices: dict[str, Any]) -> dict[str, str]:
    from labeling.herd.event_table import EVENT_FIELDS
    from labeling.hormones.units import UNITS, read_unit

    answers = dict(choices["answer"])
    for topic in ("unit", "limit", "cut"):
        for name, value in choices[topic].items():
            if (hormone := name.upper()) not in UNITS:
                raise InputError(f"--{topic} is for one of {', '.join(UNITS)}, not “{name}”.")
            answers[f"{topic}:{hormone}"] = read_unit(hormone, value) if topic == "unit" else value
    if order := choices["date_order"]:
        answers |= {f"order:{field.key}": order for field in EVENT_FIELDS}
    if choices["decimal"]:
        answers["decimal"] = DECIMAL_MARKS[choices["decimal"]]
    return answers


def _option_for(question: "Question") -> str:
    topic, _colon, hormone = question.key.partition(":")
    either = " or ".join(question.options)
    return {
        "order": f"--date-order {either}",
        "decimal": "--decimal comma or point",
        "unit": f"--unit {hormone}={either}",
        "limit": f"--limit {hormone}=NUMBER",
        "cut": f"--cut {hormone}=NUMBER",
        "day": "--answer day=DATE, or name the column with --column NAME=date",
        "hormone": f"--answer {shlex.quote(question.key)}={either}"
        + ("" if hormone else ", or name the column that says it with --column NAME=hormone"),
        "unusual": "--answer unusual=import if it is",
    }.get(topic, f"--answer {shlex.quote(question.key)}={either}")
