"""A closed batch's readings as CSV, for a statistician."""

import csv
import io

from inference.formats.writing.table import FORMULA_START
from labeling.accounts.models import Member
from labeling.annotations.second_readings import require_no_blind_reading
from labeling.blind.models import BlindBatch
from labeling.blind.report import lines_of
from labeling.footage.models import Frame
from labeling.herd.models import Pig
from labeling.hormones.exposure import note_results_seen
from labeling.vocabulary import Task

COLUMNS = (
    *("eye", "frame", "pig", "pig_id", "taken_at", "hormone_stage", "certainty"),
    *("reader", "reading", "read_at", "seconds", "had_seen_results", "after_closing", "simulated"),
)


def readings_csv(member: Member, batch: BlindBatch) -> bytes:
    """It names each sow's stage, so whoever takes it has seen her results."""
    lines = lines_of(member, batch)
    require_no_blind_reading(member, Task.EYES)
    sows = dict(Pig.objects.filter(pk__in={line.sow for line in lines}).values_list("pk", "name"))
    times = dict(Frame.objects.filter(pk__in=batch.items.values("frame")).values_list("pk", "taken_at"))
    readers = {reader.pk: reader.name for reader in batch.readers.all()}
    note_results_seen(member, sows)
    zone, text = member.farm.zone, io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    table.writerow(COLUMNS)
    for line in lines:
        reading, item = line.reading, line.reading.item
        taken_at, read_at = (
            moment.astimezone(zone).isoformat(timespec="seconds") if moment else ""
            for moment in (times[item.frame_id], reading.created_at)
        )
        cells = [
            *(str(item.key), item.frame_id, sows[line.sow], line.sow, taken_at, line.hormones),
            *(str(line.certainty), readers[reading.reader_id], reading.stage, read_at, reading.seconds),
            *map(int, (line.exposed, reading.late, member.farm.simulated)),
        ]
        table.writerow(FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell for cell in cells)
    # With a byte-order mark, or Excel misreads names that are not ASCII.
    return text.getvalue().encode("utf-8-sig")
