"""Keeping Roboflow's copies of one picture on one side of a split, even if they come in two uploads."""

import posixpath

from inference.formats import roboflow
from labeling.footage.contents import Entry
from labeling.footage.models import Frame, Upload

STAND_IN = "roboflow:"  # starts a group that gives way to a real one


def groups_of_copies(upload: Upload, entries: list[Entry]) -> dict[str, str]:
    """By path: the group of an earlier copy, or else one for the whole upload.

    A group for each picture would let the neighbouring frames of a video test one another.
    """
    paths = [entry.path for entry in entries if entry.place and roboflow.is_copy(entry.path)]
    if not paths:
        return {}
    here = Frame.objects.filter(farm=upload.farm, task=upload.task, name__contains=roboflow.MARK)
    named = here.exclude(group="").order_by("-pk").values_list("name", "group")
    earlier = {_original(name): group for name, group in named}
    known = {path: earlier[name] for path in paths if (name := _original(path)) in earlier}
    # A later version's new pictures are of the same project.
    others = next((group for group in known.values() if group.startswith(STAND_IN)), f"{STAND_IN}{upload.pk}")
    return dict.fromkeys(paths, others) | known


def _original(path: str) -> str:
    return roboflow.original_path(posixpath.basename(path))
