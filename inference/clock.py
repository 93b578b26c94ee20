"""A run's time budget, and the reports of how far it has come."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from inference.spec import Phase, Progress

REPORT_SECONDS = 1.0


class RunClock:
    def __init__(self, seconds: float) -> None:
        self.budget = seconds
        self.phase: Phase = "preparing"
        self.loss: float | None = None
        self._started = time.monotonic()
        self._expected_end = seconds
        self._fraction = 0.0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def expect(self, seconds_left: float) -> None:
        """Correct the estimate: a slow machine runs over its budget rather than learn nothing."""
        self._expected_end = self.elapsed + seconds_left

    def progress(self) -> Progress:
        elapsed = self.elapsed
        self._fraction = max(self._fraction, min(elapsed / self._expected_end, 0.99))
        left = self._expected_end - elapsed
        return Progress(self.phase, self._fraction, left if left > 0 else None, self.loss)

    @contextmanager
    def reporting(self, on_progress: Callable[[Progress], None]) -> Iterator[None]:
        """Report from a thread, so that imports, downloads and slow steps are not silent."""
        finished = threading.Event()

        def report() -> None:
            while not finished.wait(REPORT_SECONDS):
                on_progress(self.progress())

        on_progress(self.progress())
        thread = threading.Thread(target=report, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()
        on_progress(Progress(self.phase, 1.0, 0.0, self.loss))
