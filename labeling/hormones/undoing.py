"""Taking back the results of an imported file."""

from django.db import transaction
from django.utils import timezone

from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.history.services import record
from labeling.hormones.changes import results_changed
from labeling.hormones.models import LabResult
from labeling.hormones.planning import BATCH, Writing
from labeling.tables.models import TableImport

UNDONE = LabResult.Withdrawal.UNDONE


def undo_results(member: Member, table_import: TableImport, *, writing: Writing = transaction.atomic) -> int:
    """Withdraw what the import added and reinstate what it replaced, in batches. A correction made since then
    stands. Returns how many results it withdrew; if it is cut short, calling it again does the rest."""
    member.require(Action.ENTER_RESULTS, table_import)
    imported = LabResult.objects.filter(table_import=table_import).exclude(withdrawal=UNDONE)
    ids = list(imported.order_by("pig", "pk").values_list("pk", flat=True))
    withdrawn = 0
    for start in range(0, len(ids), BATCH):
        with writing():
            member.farm.lock()
            batch = LabResult.objects.filter(pk__in=ids[start : start + BATCH])
            standing = batch.filter(withdrawn_at=None)
            rows = list(standing.values_list("pig", "replaces"))
            withdrawn += standing.update(withdrawn_at=timezone.now(), withdrawn_by=member.user_id)
            batch.update(withdrawal=UNDONE)
            _reinstate([replaced for _pig, replaced in rows if replaced])
            if rows:
                record(member, "results.undone", table_import, results=len(rows))
                results_changed(member.farm_id, {pig for pig, _replaced in rows})
    return withdrawn


def _reinstate(ids: list[int]) -> None:
    """A replaced row whose own import was undone meanwhile gives way to the row before it."""
    while ids:
        rows = LabResult.objects.filter(pk__in=ids)
        ids = list(rows.filter(withdrawal=UNDONE).exclude(replaces=None).values_list("replaces", flat=True))
        rows.exclude(withdrawal=UNDONE).update(withdrawn_at=None, withdrawal="", withdrawn_by=None)
