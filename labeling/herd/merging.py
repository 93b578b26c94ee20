"""Making one pig of two records, and parting them again."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import ManyToOneRel, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.annotations.index import index_frames
from labeling.annotations.models import LabelledObject, PredictedObject
from labeling.errors import ConflictError, RefusedError
from labeling.herd.events import check_removal, standing_events
from labeling.herd.identifiers import refresh_name
from labeling.herd.locks import current, lock_pig
from labeling.herd.models import HerdEvent, Pig, PigMerge, Placement
from labeling.herd.periods import in_words, local_day
from labeling.herd.provisional import relations_to_pig
from labeling.herd.removal import apply_removals, lift_removal
from labeling.herd.renaming import frames_showing, in_batches, locked_frames, renaming_frames
from labeling.herd.snapshots import Snapshot, restored, snapshot
from labeling.herd.stays import interleaved
from labeling.history.services import record
from labeling.hormones.models import ResultsSeen
from labeling.hormones.services import standing_results
from labeling.staging.models import FrameStage
from labeling.staging.restage import restage_pigs

# Every other row that points at a pig simply moves. These are worked out again, interleaved, or left.
NOT_MOVED = {LabelledObject, PredictedObject, FrameStage, Placement, PigMerge, ResultsSeen}
DETAILS = ("name", "sex", "breed", "birth_date", "parity", "provisional")


@transaction.atomic
def merge_pigs(member: Member, merged: Pig, *, into: Pig) -> PigMerge:
    """All that is on record of `merged` becomes `into`'s, whose own details stand where both have one."""
    member.require(Action.EDIT_HERD, merged, into)
    merged, kept = lock_pig(member, merged), lock_pig(member, into)
    _check(member, merged, kept)
    merge = PigMerge(farm=member.farm, merged=merged, kept=kept, merged_by=member.user)
    with _rearranging(member, merged, kept) as placements:
        before = _state(kept, placements)
        for name, relation in _moving_relations().items():
            rows = _rows(relation, merged)
            if keys := list(rows.values_list("pk", flat=True)):
                merge.moved[name] = keys
                rows.update(**{relation.field.name: kept})
        Pig.objects.filter(pk=merged.pk).update(merged_into=kept)
        history = interleaved(sorted(placements.all(), key=lambda stay: stay.pig_id != kept.pk))
        for stay in history:
            stay.pig = kept
        _replace(placements, history)
        _take_details(kept, merged)
        merge.changes = {"before": before, "after": _state(kept, placements)}
    merge.save()
    record(member, "pig.merged", kept, merged=merged.pk, merge=merge.pk)
    return merge


@transaction.atomic
def undo_merge(member: Member, merge: PigMerge) -> None:
    """What was entered since the merge stays with the pig that was kept."""
    member.require(Action.EDIT_HERD, merge)
    member.farm.lock()
    merge = current(merge)
    merged, kept = merge.merged, merge.kept
    if merge.undone_at:
        raise ConflictError(_("This merge has already been undone."))
    if kept.merged_into:
        message = _("%(kept)s has since been merged into %(other)s. Undo that merge first.")
        raise RefusedError(message % {"kept": kept.name, "other": kept.merged_into.name})
    with _rearranging(member, merged, kept) as placements:
        relations = _moving_relations()
        for name, keys in merge.moved.items():
            _move_back(relations[name], keys, merged, kept)
        merged.merged_into = None
        merged.save(update_fields=["merged_into"])
        _restore(kept, placements, **merge.changes)
        refresh_name(merged)
        refresh_name(kept)
    merge.undone_at = timezone.now()
    merge.save(update_fields=["undone_at"])
    record(member, "pig.unmerged", kept, merged=merged.pk, merge=merge.pk)


def _check(member: Member, merged: Pig, kept: Pig) -> None:
    if merged == kept:
        raise RefusedError(_("Choose another pig to merge her with."), "into")
    if merged.sex != kept.sex and not (merged.provisional or kept.provisional):
        raise RefusedError(_("These two are not of the same sex. Correct that first."), "into")
    _check_results(merged, kept)
    together = list(standing_events(member.farm).filter(pig__in=[merged, kept]))
    for removal in (event for event in together if event.kind == HerdEvent.Kind.REMOVAL):
        check_removal(kept, removal, [event for event in together if event != removal], member.farm)


def _check_results(merged: Pig, kept: Pig) -> None:
    """They would pass for duplicate wells and be averaged, and correcting one would replace both."""
    results = standing_results(kept.farm).values_list("drawn_at", "analyte", "assay")
    if twice := sorted(set(results.filter(pig=merged)) & set(results.filter(pig=kept))):
        drawn_at, analyte, _assay = twice[0]
        message = _(
            "Both have a result for the same draw (%(count)d in all; the first is %(analyte)s on %(day)s). "
            "Withdraw one of each pair first, or undo the import that brought it."
        )
        day = in_words(local_day(drawn_at, kept.farm.zone), kept.farm.zone)
        raise RefusedError(message % {"count": len(twice), "analyte": analyte, "day": day}, "into")


@contextmanager
def _rearranging(member: Member, merged: Pig, kept: Pig) -> Iterator[QuerySet[Placement]]:
    """Lifts their removals meanwhile, and afterwards works out again what follows from their records."""
    both = [merged.pk, kept.pk]
    frame_ids = frames_showing(both)
    placements = Placement.objects.filter(pig__in=both).order_by("pk")
    with renaming_frames(member, placements):
        lift_removal(merged)
        lift_removal(kept)
        yield placements
        apply_removals(member.farm, both)
        for batch in in_batches(frame_ids):
            index_frames(locked_frames(batch))
    restage_pigs(both)
    for topic in ("herd", "results", "frames"):
        events.publish(member.farm_id, topic)


def _moving_relations() -> dict[str, ManyToOneRel]:
    return {
        f"{relation.field.model._meta.model_name}.{relation.field.name}": relation
        for relation in relations_to_pig()
        if relation.related_model not in NOT_MOVED
    }


def _rows(relation: ManyToOneRel, pig: Pig) -> QuerySet[Any]:
    return relation.field.model._base_manager.filter(**{relation.field.name: pig})


def _move_back(relation: ManyToOneRel, keys: Collection[int], merged: Pig, kept: Pig) -> None:
    """With the rows that point at them, as a correction does at the result that it replaces."""
    model, rows = relation.field.model, _rows(relation, kept)
    links = [field.name for field in model._meta.fields if field.related_model is model]
    for batch in in_batches(keys):
        rows.filter(pk__in=batch).update(**{relation.field.name: merged})
    for batch in in_batches(keys):
        for link in links:
            if followers := list(rows.filter(**{f"{link}__in": batch}).values_list("pk", flat=True)):
                _move_back(relation, followers, merged, kept)


def _take_details(kept: Pig, merged: Pig) -> None:
    for name in ("breed", "birth_date", "parity"):
        if getattr(kept, name) in {None, ""}:
            setattr(kept, name, getattr(merged, name))
    if kept.provisional and not merged.provisional:
        kept.sex, kept.provisional = merged.sex, False
    kept.save(update_fields=DETAILS)
    refresh_name(kept)


def _state(kept: Pig, placements: QuerySet[Placement]) -> Snapshot:
    return {"pig": snapshot(kept), "placements": [snapshot(stay) for stay in placements.all()]}


def _restore(kept: Pig, placements: QuerySet[Placement], before: Snapshot, after: Snapshot) -> None:
    """Put back whatever is still as the merge left it."""
    old, new = restored(Pig, before["pig"]), restored(Pig, after["pig"])
    for name in DETAILS:
        if getattr(kept, name) == getattr(new, name):
            setattr(kept, name, getattr(old, name))
    kept.save(update_fields=DETAILS)

    stays = placements.all().in_bulk()
    merged_ends = {values["id"]: restored(Placement, values).end for values in after["placements"]}
    for was in (restored(Placement, values) for values in before["placements"]):
        if was.pk not in merged_ends:
            stays[was.pk] = was
        elif stay := stays.get(was.pk):
            stay.pig_id = was.pig_id
            stay.end = was.end if stay.end == merged_ends[was.pk] else stay.end
    pigs = {stay.pig_id for stay in stays.values()}
    parted = (interleaved(stay for stay in stays.values() if stay.pig_id == pig) for pig in pigs)
    _replace(placements, [stay for history in parted for stay in history])


def _replace(placements: QuerySet[Placement], new: list[Placement]) -> None:
    """Under the same keys. Row by row, a pig could be in two places for a moment."""
    placements.delete()
    Placement.objects.bulk_create(new)
