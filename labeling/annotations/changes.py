"""What one revision changed, in words."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from labeling.annotations.models import Revision
from labeling.annotations.shapes import UNSEEN_ORIGINS, Shape
from labeling.vocabulary import CLASSES


def describe_changes(revision: Revision) -> list[str]:
    """Alike changes are counted, as in "Added: Tagged (12)"."""
    before = {shape["id"]: shape for shape in (revision.based_on.shapes if revision.based_on else [])}
    changes = [
        change for shape in revision.shapes for change in _changes(before.pop(shape["id"], None), shape)
    ]
    changes += [_("Removed: %s") % _name(shape) for shape in before.values()]
    if not changes:
        return [_("No change to the shapes") if revision.shapes else _("No shapes")]
    return [f"{change} ({count})" if count > 1 else change for change, count in Counter(changes).items()]


def _changes(before: Shape | None, after: Shape) -> Iterator[str]:
    yield from _changed_shape(before, after)
    if after["origin"] in UNSEEN_ORIGINS and (not before or before["origin"] != after["origin"]):
        yield (
            _("Stage taken from the hormones") if after["origin"] == "hormones" else _("Stage set for a span")
        )
    if (reason := after.get("reason")) and reason != (before and before.get("reason")):
        yield _("Against the hormones: %s") % reason


def _changed_shape(before: Shape | None, after: Shape) -> Iterator[str]:
    if before is None:
        wording = {"approved": _("From a pre-label: %s"), "corrected": _("From a pre-label, corrected: %s")}
        yield wording.get(after["provenance"], _("Added: %s")) % _name(after)
        return
    if before["label"] != after["label"]:
        yield f"{_name(before)} → {_name(after)}"
    if (before["box"], before["mask"]) != (after["box"], after["mask"]):
        yield _("Reshaped: %s") % _name(after)
    if before["pig"] != after["pig"]:
        yield _("Changed which pig it is")
    if before["side"] != after["side"]:
        yield _("Changed the side")
    if before["tag_point"] != after["tag_point"]:
        yield _("Changed the tag's point")


def _name(shape: Shape) -> str:
    return str(CLASSES[shape["label"]].name)
