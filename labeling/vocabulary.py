"""The two tasks and their classes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from django.db import models
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Task(models.TextChoices):
    EYES = "eyes", _("Eyes")
    TAGS = "tags", _("Ear tags")


@dataclass(frozen=True)
class LabelClass:
    task: Task
    number: int  # its id in exports, which never changes
    key: str
    name: "StrOrPromise"
    hotkey: str


CLASSES = {
    label.key: label
    for label in (
        LabelClass(Task.EYES, 1, "not-estrus", _("Not in estrus"), "1"),
        LabelClass(Task.EYES, 2, "pre-estrus", _("Pre-estrus"), "2"),
        LabelClass(Task.EYES, 3, "mid-estrus", _("Mid-estrus"), "3"),
        LabelClass(Task.EYES, 4, "late-estrus", _("Late estrus"), "4"),
        LabelClass(Task.EYES, 5, "unreadable", _("Unreadable"), "0"),
        LabelClass(Task.TAGS, 1, "tagged", _("Tagged"), "1"),
        LabelClass(Task.TAGS, 2, "tag-lost", _("Both ears seen, no tag"), "2"),
        LabelClass(Task.TAGS, 3, "cannot-tell", _("Cannot tell"), "0"),
    )
}


def classes_of(task: str) -> dict[str, LabelClass]:
    return {key: label for key, label in CLASSES.items() if label.task == task}


def shape_of(task: str) -> Literal["box", "mask"]:
    return "box" if task == Task.EYES else "mask"
