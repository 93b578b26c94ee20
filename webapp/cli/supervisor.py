"""The workers that `sowsight serve` starts, and starts again if they die."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

CHECK_SECONDS = 1
STOP_SECONDS = 10

logger = logging.getLogger(__name__)


@contextmanager
def running_workers(queues: Sequence[str]) -> Iterator[None]:
    stopping = threading.Event()
    watchers = [threading.Thread(target=_watch, args=[queue, stopping]) for queue in queues]
    try:
        for watcher in watchers:
            watcher.start()
        yield
    finally:
        stopping.set()
        for watcher in watchers:
            watcher.join()


def _watch(queue: str, stopping: threading.Event) -> None:
    # -P: whatever the working folder holds must not shadow our packages.
    command = [sys.executable, "-P", "-m", "webapp", "worker", "--queue", queue, "--supervised"]
    while not stopping.is_set():
        # It stops when its input closes, which also happens if this process is killed.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        ) as worker:
            while not stopping.wait(CHECK_SECONDS) and worker.poll() is None:
                pass
            try:
                worker.communicate(timeout=STOP_SECONDS)
            except subprocess.TimeoutExpired:
                worker.kill()
        if not stopping.is_set():
            logger.warning("The %s worker ended with status %s; starting another", queue, worker.returncode)
