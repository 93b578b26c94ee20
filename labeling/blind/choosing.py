"""Drawing a batch's eyes by lot."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from random import SystemRandom
from typing import NamedTuple

from django.db.models import F, QuerySet

from labeling.accounts.models import Farm
from labeling.annotations.models import LabelledObject
from labeling.blind.crops import clears_captions
from labeling.blind.models import BlindItem
from labeling.footage.models import Frame
from labeling.herd.models import Camera, Pen
from labeling.staging.verdicts import Certainty
from labeling.vocabulary import Task


@dataclass(frozen=True)
class Choice:
    """There is no choosing by sow or by class: whoever makes a batch may read it too."""

    since: date | None = None
    until: date | None = None
    camera: Camera | None = None
    pen: Pen | None = None
    accepted_only: bool = False
    firm_only: bool = False
    even_stages: bool = True


class Candidate(NamedTuple):
    pk: int
    frame: int
    pig: int
    taken_at: datetime
    stage: str
    can_be_shown: bool


def frames_being_read(farm: Farm) -> QuerySet[BlindItem, int]:
    """No second batch takes them, or its report would give the first away."""
    return BlindItem.objects.filter(batch__farm=farm, batch__closed_at=None).values_list("frame", flat=True)


def choose_eyes(farm: Farm, choice: Choice, size: int) -> tuple[list[LabelledObject], int]:
    """At most one to a frame, spread over as many sows and days as there are.
    Also how many could not be drawn, since they lie where a clock may be."""
    fitting = _candidates(farm, choice)
    candidates = [eye for eye in fitting if eye.can_be_shown]
    at_the_edge = len(fitting) - len(candidates)
    SystemRandom().shuffle(candidates)
    candidates = list({eye.frame: eye for eye in candidates}.values())
    zone = farm.zone

    def over_sows(eyes: list[Candidate]) -> list[Candidate]:
        sows = _grouped(eyes, lambda eye: eye.pig)
        return _in_turn(
            _in_turn(_grouped(hers, lambda eye: eye.taken_at.astimezone(zone).date())) for hers in sows
        )

    stages = _grouped(candidates, lambda eye: eye.stage) if choice.even_stages else [candidates]
    chosen = _in_turn(map(over_sows, stages))[:size]
    return list(LabelledObject.objects.filter(pk__in=[eye.pk for eye in chosen])), at_the_edge


def _candidates(farm: Farm, choice: Choice) -> list[Candidate]:
    wanted = {
        "frame__taken_at__date__gte": choice.since,
        "frame__taken_at__date__lte": choice.until,
        "frame__camera": choice.camera,
        "frame__pen": choice.pen,
        "frame__state": choice.accepted_only and Frame.State.ACCEPTED,
    }
    eyes = LabelledObject.objects.filter(
        **{name: value for name, value in wanted.items() if value},
        frame__farm=farm,
        frame__task=Task.EYES,
        frame__stages__pig=F("pig"),
        frame__stages__certainty__in=[Certainty.FIRM, *([] if choice.firm_only else [Certainty.PROBABLE])],
    )
    rows = eyes.exclude(frame__in=frames_being_read(farm)).values_list(
        *("pk", "frame", "pig", "frame__taken_at", "frame__stages__stage"),
        *("y", "height", "frame__height", "frame__clock_mask"),
    )
    return [
        Candidate(pk, frame, pig, taken_at, stage, clears_captions(*place))
        for pk, frame, pig, taken_at, stage, *place in rows.iterator()
    ]


def _grouped(eyes: list[Candidate], key: Callable[[Candidate], Hashable]) -> list[list[Candidate]]:
    groups = defaultdict(list)
    for eye in eyes:
        groups[key(eye)].append(eye)
    return list(groups.values())


def _in_turn(groups: Iterable[list[Candidate]]) -> list[Candidate]:
    """The first of each group, then the second of each, and so on."""
    ranked = [(rank, eye) for group in groups for rank, eye in enumerate(group)]
    return [eye for _rank, eye in sorted(ranked, key=lambda pair: pair[0])]
