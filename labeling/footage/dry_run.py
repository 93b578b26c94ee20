"""What an import would do, if it were made now."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from inference.formats.garbage import collecting_seldom
from labeling.accounts.models import Member
from labeling.accounts.roles import Action
from labeling.footage.choices import Choices, settle_choices
from labeling.footage.contents import Contents
from labeling.footage.inspection import contents_of
from labeling.footage.models import Frame, Upload
from labeling.footage.planning import Planner, Step
from labeling.footage.uploads import expect_state

BATCH_SIZE = 900


@dataclass
class DryRun:
    choices: Choices
    formats: list[str]
    unmatched: list[str]  # classes that still need a choice
    added: int = 0
    duplicates: int = 0
    labelled: int = 0
    prelabelled: int = 0
    filled: int = 0  # frames that are already here and gain a detail
    with_pig: int = 0
    with_time: int = 0
    objects: Counter[str] = field(default_factory=Counter)  # by our class
    new_pigs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def count(self, step: Step) -> None:
        self.problems += [" ".join(step.notes)] if step.notes else []
        if step.frame is None:
            return
        self.added += step.is_new
        self.duplicates += bool(step.entry.place) and not step.is_new
        self.labelled += step.label is not None
        self.prelabelled += step.prelabels is not None
        self.filled += bool(step.frame.pk and step.gaps)
        self.with_pig += "pig_id" in step.gaps
        self.with_time += bool(step.gaps.get("taken_at"))
        for found in step.label or step.prelabels or []:
            if ours := self.choices.class_map.get(found.category):
                self.objects[ours] += 1


@collecting_seldom()
def dry_run(member: Member, upload: Upload, contents: Contents | None = None, **chosen: Any) -> DryRun:
    """`chosen` holds any of the fields of `Choices`."""
    member.require(Action.UPLOAD, upload)
    expect_state(upload, Upload.State.MAPPING)
    contents = contents or contents_of(upload)
    choices = settle_choices(upload, contents, **chosen)
    unmatched = [name for name, _count in upload.classes if name not in choices.class_map]
    result = DryRun(choices, contents.formats, unmatched)
    result.problems += (
        upload.files.exclude(problem="").order_by("path", "pk").values_list("problem", flat=True)
    )
    planner = Planner(member, upload, choices)
    for start in range(0, len(contents.entries), BATCH_SIZE):
        for step in planner.plan(contents.entries[start : start + BATCH_SIZE], Frame.objects.all()):
            result.count(step)
    result.new_pigs = list(dict.fromkeys(tag for tag, _when in planner.pigs.wanted))
    return result
