"""The dated history of a pig's tags and notches. No tag is on two pigs at once."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from labeling import events
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.errors import ConflictError, RefusedError, refusing_duplicates
from labeling.herd.locks import current, lock_pig
from labeling.herd.models import Identifier, Pig
from labeling.herd.numbers import read_number
from labeling.herd.periods import Boundary, When, in_words
from labeling.herd.removal import check_before_removal, last_end, same_number
from labeling.herd.stays import in_order
from labeling.history.services import apply_changes, record

Reason = Identifier.Reason
STATED_REASONS = [Reason.LOST, Reason.REPLACED, Reason.UNREADABLE]


@transaction.atomic
def add_identifier(
    member: Member,
    pig: Pig,
    *,
    kind: str,
    value: str,
    ear: str = "",
    since: When | None = None,
    replaces: Identifier | None = None,
    reason: str = "",
) -> Identifier:
    """Without `since`, she has worn it for as long as it was free. `replaces` comes off, for `reason`."""
    member.require(Action.EDIT_HERD, pig, replaces)
    pig = lock_pig(member, pig)
    start = Boundary.at(since, member.farm.zone, "since")
    if replaces:
        if since is None:
            raise RefusedError(_("Say when she was re-tagged."), "since")
        if (replaces := current(replaces)).pig_id != pig.pk:
            raise RefusedError(_("That tag is another pig's."), "replaces")
        take_off(pig, replaces, start, reason or Reason.REPLACED, field="since")
    tag = put_on(pig, kind, read_number(kind, value), start, ear=ear)
    _finish(member, "identifier.added", tag, pig, replaces=replaces and replaces.pk)
    return tag


@transaction.atomic
def end_identifier(member: Member, tag: Identifier, *, until: When, reason: str) -> Identifier:
    """The tag was lost or taken off, and its number is free from then."""
    member.require(Action.EDIT_HERD, tag)
    pig, tag = _lock(member, tag)
    take_off(pig, tag, Boundary.at(until, member.farm.zone, "until"), reason)
    _finish(member, "identifier.ended", tag, pig)
    return tag


@transaction.atomic
def correct_identifier(
    member: Member,
    tag: Identifier,
    *,
    value: str,
    ear: str,
    since: When | None,
    until: When | None,
    reason: str,
) -> Identifier:
    """Put a mistake right. Results and events already entered stay with their pig."""
    member.require(Action.EDIT_HERD, tag)
    pig, tag = _lock(member, tag)
    start = tag.start.changed_to(since, member.farm.zone, "since")
    end = tag.end.changed_to(until, member.farm.zone, "until")
    check_before_removal(pig, start, "since")
    if end.moment is None:
        end = last_end(pig)
        reason = Reason.REMOVAL if end.moment else ""
    elif end == tag.end and tag.reason not in {"", *STATED_REASONS}:
        reason = tag.reason
    else:
        check_before_removal(pig, end, "until")
        _check_reason(reason)
    before = _describe(tag)
    tag.start, tag.end = start, end
    apply_changes(tag, value=read_number(tag.kind, value), ear=ear, reason=reason)
    _save(pig, tag, "value")
    _finish(member, "identifier.corrected", tag, pig, before=before)
    return tag


@transaction.atomic
def delete_identifier(member: Member, tag: Identifier) -> None:
    """For one that she never wore."""
    member.require(Action.EDIT_HERD, tag)
    pig, tag = _lock(member, tag)
    if not pig.identifiers.exclude(pk=tag.pk).exists():
        raise RefusedError(_("She would be left without any number. Correct this one instead."))
    Identifier.objects.filter(pk=tag.pk).delete()
    _finish(member, "identifier.deleted", tag, pig)


def put_on(
    pig: Pig, kind: str, value: str, start: Boundary, *, ear: str = "", field: str = "value"
) -> Identifier:
    """The caller holds the farm's lock."""
    check_before_removal(pig, start, "since")
    tag = Identifier(farm=pig.farm, pig=pig, kind=kind, value=value, ear=ear)
    tag.end = last_end(pig)
    tag.reason = Reason.REMOVAL if tag.until else ""
    if start.moment is None:
        freed = [other.end for other in same_number(tag) if other.span.end < tag.span.end]
        start = max(freed, default=start)
    tag.start = start
    _save(pig, tag, field)
    return tag


def take_off(pig: Pig, tag: Identifier, end: Boundary, reason: str, *, field: str = "until") -> None:
    """The caller holds the farm's lock."""
    _check_reason(reason)
    if tag.until and tag.reason not in {Reason.REMOVAL, Reason.REUSED}:
        raise ConflictError(_("%s is already on record as having come off.") % tag.value)
    check_before_removal(pig, end, field)
    tag.end, tag.reason = end, reason
    _save(pig, tag, field)


def name_for(pig: Pig, tags: list[Identifier]) -> str:
    """The ear tag that she wears; failing that the last that she wore, or another of her numbers."""

    def rank(tag: Identifier) -> tuple[object, ...]:
        return tag.kind == Identifier.Kind.VISUAL, tag.span.end, tag.value == pig.name

    return max(reversed(in_order(tags)), key=rank).value if tags else pig.name


def refresh_name(pig: Pig) -> None:
    pig.name = name_for(pig, list(Identifier.objects.filter(pig=pig)))
    pig.save(update_fields=["name"])


def already_worn(other: Identifier) -> str:
    details = {"tag": other.value, "pig": other.pig.name}
    if other.pig.provisional:
        return _("A provisional pig already wears the tag %(tag)s. Confirm her, or merge her.") % details
    if until := other.end.when(other.farm.zone):
        details["day"] = in_words(until, other.farm.zone)
        return _("%(pig)s wore the tag %(tag)s until %(day)s.") % details
    return _("Another pig already wears the tag %(tag)s.") % details


def _lock(member: Member, tag: Identifier) -> tuple[Pig, Identifier]:
    member.farm.lock()
    tag = current(tag)
    return tag.pig, tag


def _check_reason(reason: str) -> None:
    if reason not in STATED_REASONS:
        raise RefusedError(_("Say whether the tag was lost, replaced or unreadable."), "reason")


def _save(pig: Pig, tag: Identifier, field: str) -> None:
    if tag.span.start > tag.span.end:
        raise RefusedError(_("%s cannot come off before it was put on.") % tag.value, field)
    if other := same_number(tag).filter(tag.span.overlapping).first():
        is_hers = other.pig_id == pig.pk
        message = _("She is already on record as wearing %s then.") % tag.value
        raise RefusedError(message if is_hers else already_worn(other), field)
    with refusing_duplicates(_("Another pig already wears the tag %s.") % tag.value, field):
        tag.save()


def _describe(tag: Identifier) -> dict[str, Any]:
    return {name: getattr(tag, name) for name in ("kind", "value", "ear", "since", "until", "reason")}


def _finish(member: Member, action: str, tag: Identifier, pig: Pig, **details: Any) -> None:
    refresh_name(pig)
    record(member, action, pig, **_describe(tag), **details)
    events.publish(member.farm_id, "herd", pig=pig.pk)
