"""How often readings agree with the hormones, and how sure that figure is. Needs no database."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labeling.staging.hours import STAGES

UNREADABLE = "unreadable"
ANSWERS = (*STAGES, UNREADABLE)
FEWEST_SOWS = 3
TAIL = 0.025


class Pair(NamedTuple):
    sow: int
    hormones: str
    read: str


@dataclass(frozen=True)
class Score:
    readings: int
    readable: int
    sows: int  # behind the readable readings
    agreement: float | None  # among the readable readings
    interval: tuple[float, float] | None
    commonest: float | None  # what always naming the commonest stage would score
    kappa: float | None
    confusion: dict[str, dict[str, int]]  # the hormones' stage, then the answer

    @property
    def unreadable(self) -> float | None:
        return 1 - self.readable / self.readings if self.readings else None

    @property
    def beats_guessing(self) -> bool:
        return bool(self.interval and self.commonest and self.interval[0] > self.commonest)


def score(pairs: Sequence[Pair]) -> Score:
    cells = Counter((pair.hormones, pair.read) for pair in pairs)
    confusion = {stage: {answer: cells[stage, answer] for answer in ANSWERS} for stage in STAGES}
    readable = [pair for pair in pairs if pair.read != UNREADABLE]
    if not (count := len(readable)):
        return Score(len(pairs), 0, 0, None, None, None, None, confusion)
    read_of = Counter(pair.sow for pair in readable)
    right_of = Counter(pair.sow for pair in readable if pair.read == pair.hormones)
    agreement = right_of.total() / count
    truths, answers = Counter(pair.hormones for pair in readable), Counter(pair.read for pair in readable)
    by_chance = sum(truths[stage] * answers[stage] for stage in STAGES) / count**2
    return Score(
        readings=len(pairs),
        readable=count,
        sows=len(read_of),
        agreement=agreement,
        interval=interval_by_sow([(right_of[sow], read) for sow, read in read_of.items()]),
        commonest=max(truths.values()) / count,
        kappa=(agreement - by_chance) / (1 - by_chance) if by_chance < 1 else None,
        confusion=confusion,
    )


def interval_by_sow(sows: Sequence[tuple[int, int]]) -> tuple[float, float] | None:
    """A 95% interval from each sow's (right, read). One sow's eyes look alike, so they are not so many
    independent trials: this is the exact binomial interval at the sample size that the spread between sows
    bears out, shrunk for few sows (the Korn-Graubard interval)."""
    from scipy.special import betaincinv, stdtrit  # slow to load, and rarely needed

    if len(sows) < FEWEST_SOWS:
        return None
    count = sum(read for _right, read in sows)
    share = sum(right for right, _read in sows) / count
    # What the readings are worth if each sow's all stand or fall together.
    least = count**2 / sum(read**2 for _right, read in sows)
    # Left out one at a time, so that a sow with most of the eyes cannot hide her own deviation.
    deviations = [(right - share * read) / (count - read) for right, read in sows]
    variance = sum(deviation**2 for deviation in deviations) * (len(sows) - 1) / len(sows)
    worth = least
    if variance > 1e-12:
        shrinking = (stdtrit(count - 1, 1 - TAIL) / stdtrit(len(sows) - 1, 1 - TAIL)) ** 2
        worth = max(least, min(count, share * (1 - share) / variance) * shrinking)
    right, wrong = share * worth, (1 - share) * worth
    low = float(betaincinv(right, wrong + 1, TAIL)) if right else 0.0
    return low, float(betaincinv(right + 1, wrong, 1 - TAIL)) if wrong else 1.0
