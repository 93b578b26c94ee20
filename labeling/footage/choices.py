"""What a person decides about an import, and what is suggested to them."""

import re
from dataclasses import dataclass, fields, replace
from typing import Any

from django.utils.translation import gettext as _

from inference.formats.roboflow import original_path
from labeling.errors import RefusedError
from labeling.footage.contents import Contents
from labeling.footage.models import Upload
from labeling.tables.fields import squeezed
from labeling.vocabulary import Task, classes_of

FOLDER = "folder"
NAME_PARTS = ("1", "2", "3", "4", "5", "6")
# As the two papers, and the Chinese farms that they come from, spell the classes.
SPELLINGS = {
    "not-estrus": "non-estrus|anestrus|未发情|非发情|非发情期|乏情期",
    "pre-estrus": "proestrus|pro-oestrus|发情前期",
    "mid-estrus": "estrus|发情中期",
    "late-estrus": "post-estrus|发情后期",
    "tagged": "ET_NotDrop|NotDrop|with ear tag|with tag|耳标未脱落|有耳标",
    "tag-lost": "ET_Drop|Drop|without ear tag|no tag|ear tag loss|tag loss|耳标脱落|无耳标",
}


@dataclass(frozen=True)
class Choices:
    class_map: dict[str, str]  # their name -> our class, or "" to leave it out
    empty_is_labelled: bool = False
    as_prelabels: bool = False
    pig_from: str = ""  # the part of a picture's name that is its sow's tag
    time_from_names: bool = False
    add_pigs: bool = True  # those that the labels name and the herd lacks

    @classmethod
    def of(cls, upload: Upload) -> "Choices":
        return cls(**{field.name: getattr(upload, field.name) for field in fields(cls)})


def suggest_class(task: str, name: str) -> str | None:
    """Our class of the same name, however it is spelt. Anything else is for a person to say."""
    by_spelling = {
        _letters(spelling): key
        for key, label in classes_of(task).items()
        for spelling in (key, str(label.name), *SPELLINGS.get(key, key).split("|"))
    }
    return by_spelling.get(_letters(name))


def suggest_choices(upload: Upload, contents: Contents) -> Choices:
    suggested = {name: suggest_class(upload.task, name) for name, _count in upload.classes}
    labels = [entry.labels for entry in contents.entries if entry.labels]
    empty = [image for image in labels if not (image.objects or image.fault)]
    return Choices(
        {name: ours for name, ours in suggested.items() if ours},
        empty_is_labelled=bool(empty) and all(image.checked for image in empty),
        as_prelabels=bool(labels) and all(image.predicted for image in labels),
    )


def settle_choices(upload: Upload, contents: Contents, **chosen: Any) -> Choices:
    """What was chosen, with suggestions for the rest. A class with neither is missing from the map."""
    suggested = suggest_choices(upload, contents)
    class_map = suggested.class_map | chosen.get("class_map", {})
    known = {name: class_map[name] for name, _count in upload.classes if class_map.get(name) is not None}
    choices = replace(replace(suggested, **chosen), class_map=known)
    if wrong := [name for name, ours in known.items() if ours and ours not in classes_of(upload.task)]:
        raise unmatched_error(upload, wrong[0])
    if choices.pig_from and (upload.task != Task.EYES or choices.pig_from not in (FOLDER, *NAME_PARTS)):
        raise RefusedError(
            _("Only eyes take a sow from their folder, or from part 1 to 6 of their name."), "pig_from"
        )
    return choices


def unmatched_error(upload: Upload, name: str) -> RefusedError:
    message = _("Match the class “%(name)s” to one of %(ours)s, or to “” to leave it out.")
    return RefusedError(message % {"name": name, "ours": ", ".join(classes_of(upload.task))})


def tag_in(path: str, part: str) -> str:
    """Parts are separated by underscores or spaces; a hyphen is often within a tag."""
    *folders, name = path.split("/")
    if part == FOLDER:
        return folders[-1].removesuffix(".zip") if folders else ""
    parts = re.split(r"[_\s]+", original_path(name).rsplit(".", 1)[0])
    return parts[int(part) - 1] if int(part) <= len(parts) else ""


def _letters(name: str) -> str:
    return re.sub(r"(?<!^pr)(?<!^n)oestrus", "estrus", squeezed(name))
