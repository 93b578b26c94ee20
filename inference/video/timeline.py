"""Seconds from a clip's start, out of time stamps that recorders do not always keep in order."""

import math

LONGEST_STEP_BACK = 2.0
LONGEST_PAUSE = 12 * 3600.0


class Timeline:
    """A pause, as in recording on motion, is real time. After a jump back or a longer one, time runs on."""

    def __init__(self, frame_seconds: float, step: float) -> None:
        self.frame_seconds, self.step = frame_seconds, step
        self.origin: float | None = None
        self.latest = -frame_seconds

    def place(self, stamp: float | None, following: float | None) -> float:
        """The time of the next frame, given its stamp and that of the frame after it."""
        expected = self.latest + self.frame_seconds
        if stamp is None or self._is_a_stray(stamp, following):
            self.latest = expected
            return expected
        if self.origin is None or not -LONGEST_STEP_BACK < stamp - self.origin - self.latest < LONGEST_PAUSE:
            self.origin = stamp - expected
        self.latest = max(round(stamp - self.origin, 6), self.latest, 0)
        return self.latest

    def tick(self, seconds: float) -> int:
        """The nearest whole number of steps."""
        return math.floor(seconds / self.step + 0.5 + 1e-9)

    def _is_a_stray(self, stamp: float, following: float | None) -> bool:
        if self.origin is None or following is None:
            return False
        carries_on = abs(following - self.origin - self.latest) < LONGEST_STEP_BACK
        return carries_on and abs(stamp - following) > LONGEST_STEP_BACK
