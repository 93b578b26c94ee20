"""What speaks against two records being one pig. A person decides."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from labeling.annotations.models import LabelledObject
from labeling.herd.models import Pig
from labeling.training.groups import group_of_pig, stored_sides
from labeling.vocabulary import Task


def doubts_about(one: Pig, other: Pig) -> Iterator[str]:
    if one.birth_date and other.birth_date and one.birth_date != other.birth_date:
        yield _("They were born on different days.")
    if one.rfid and other.rfid:
        yield _("Each wears an electronic tag.")
    if LabelledObject.objects.filter(
        pig=one, frame__in=LabelledObject.objects.filter(pig=other).values("frame")
    ).exists():
        yield _("Both are labelled in the same frame.")
    sides = stored_sides(one.farm, Task.EYES)
    if len({sides.get(group_of_pig(pig.pk)) for pig in (one, other)} - {None}) > 1:
        yield _(
            "Models learnt from one and were tested on the other, so their scores were too kind. "
            "Her test frames will be left out of later datasets."
        )
