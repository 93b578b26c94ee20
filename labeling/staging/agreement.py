"""People's labels beside the hormones' firm stages."""

from dataclasses import dataclass

from django.db.models import Count, F, QuerySet

from labeling.accounts.models import Member, User
from labeling.annotations.models import LabelledObject
from labeling.annotations.second_readings import frames_hidden_from
from labeling.annotations.shapes import UNSEEN_ORIGINS
from labeling.footage.models import Frame
from labeling.review.timeline import seen_by
from labeling.staging.hours import STAGES
from labeling.staging.verdicts import Certainty


@dataclass
class Tally:
    eyes: int = 0
    agreeing: int = 0

    @property
    def share(self) -> float | None:
        return self.agreeing / self.eyes if self.eyes else None


@dataclass
class Agreement:
    hormones_hidden: Tally
    hormones_shown: Tally
    not_judged_here: Tally  # a pre-label's class, or an imported one
    not_counted: int = 0  # taken from the hormones, or set for a span


def against_hormones(user: User, frames: QuerySet[Frame]) -> QuerySet[Frame]:
    """But for those that this person is giving a second reading: it would hint at the first."""
    disputed = frames.filter(pk__in=LabelledObject.objects.filter(disputed=True).values("frame"))
    return disputed.exclude(pk__in=frames_hidden_from(user))


def agreement_of(member: Member) -> Agreement:
    eyes = seen_by(member, LabelledObject.objects.all()).filter(
        frame__farm=member.farm,
        label__in=STAGES,
        frame__stages__pig=F("pig"),
        frame__stages__certainty=Certainty.FIRM,
    )
    agreement = Agreement(Tally(), Tally(), Tally())
    groups = eyes.values_list("origin", "frame__label__hormones_visible", "disputed").annotate(Count("pk"))
    for origin, shown, disputed, count in groups:
        if origin in (*UNSEEN_ORIGINS, "simulated"):  # simulated labels are made from the same curves
            agreement.not_counted += count
            continue
        judged = agreement.hormones_shown if shown else agreement.hormones_hidden
        tally = judged if origin == "own" else agreement.not_judged_here
        tally.eyes += count
        tally.agreeing += 0 if disputed else count
    return agreement
