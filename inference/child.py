"""Training in a process of its own, which can be killed and gives all its memory back."""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from pydantic import TypeAdapter

from inference.errors import InputError
from inference.spec import Progress, TrainingResult, TrainingSpec

POLL_SECONDS = 0.25
NICENESS = 5
# The child runs this very copy of the package, whatever its working folder or search path holds.
START = (
    "import sys; sys.path.insert(0, sys.argv[1]); from inference.child import main; del sys.path[0]; main()"
)


class Stopped(Exception):  # noqa: N818 (it was asked for, so it is no error)
    """The caller asked for the run to stop."""


class TrainingError(Exception):
    """The run failed for a reason other than its input. The child's last output is attached as a note."""


def train_in_child(
    spec: TrainingSpec, on_progress: Callable[[Progress], None], should_stop: Callable[[], bool]
) -> TrainingResult:
    command = [sys.executable, "-P", "-c", START, str(Path(__file__).resolve().parent.parent)]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
        ) as child,
    ):
        assert child.stdin is not None
        assert child.stdout is not None
        lines: queue.Queue[bytes | None] = queue.Queue()
        reader = threading.Thread(target=_read_lines, args=(child.stdout, lines), daemon=True)
        reader.start()
        try:
            child.stdin.write(TypeAdapter(TrainingSpec).dump_json(spec) + b"\n")
            outcome = _follow(lines, on_progress, should_stop)
        finally:
            child.kill()
            reader.join()
        if "result" in outcome:
            return TrainingResult(**outcome["result"])
        if "input_error" in outcome:
            raise InputError(outcome["input_error"])
        error = TrainingError(outcome.get("failure") or _explain_exit(child.wait()))
        log.seek(0)
        error.add_note(log.read()[-4000:].decode(errors="replace"))
        raise error


def _read_lines(stream: IO[bytes], lines: queue.Queue[bytes | None]) -> None:
    for line in stream:
        if line.endswith(b"\n"):  # a killed child may leave half a line
            lines.put(line)
    lines.put(None)


def _follow(
    lines: queue.Queue[bytes | None], on_progress: Callable[[Progress], None], should_stop: Callable[[], bool]
) -> dict[str, Any]:
    """The child's last message, or nothing if it died without one."""
    while not should_stop():
        try:
            line = lines.get(timeout=POLL_SECONDS)
        except queue.Empty:
            continue
        message = json.loads(line) if line else {}
        if "progress" not in message:
            return message
        on_progress(Progress(**message["progress"]))
    raise Stopped


def _explain_exit(status: int) -> str:
    if status == -signal.SIGKILL:
        return "Training was killed by the system, most likely because the machine ran out of memory."
    if status < 0:
        return f"Training was ended by a signal ({signal.strsignal(-status)})."
    return f"Training ended unexpectedly, with exit status {status}."


def main() -> None:
    os.nice(NICENESS)
    # Messages keep the real standard output, so that whatever a library prints cannot garble them.
    messages = os.fdopen(os.dup(1), "w", closefd=False)
    os.dup2(2, 1)

    def send(**message: Any) -> None:
        print(json.dumps(message), file=messages, flush=True)

    spec = TypeAdapter(TrainingSpec).validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        from inference.training import train

        send(result=asdict(train(spec, lambda progress: send(progress=asdict(progress)))))
    except InputError as error:
        send(input_error=str(error))
    except Exception as error:
        traceback.print_exc()
        send(failure=f"Training failed ({type(error).__name__}: {error}).")


def _exit_with_parent() -> None:
    os.read(0, 1)  # the parent writes nothing more, so this returns when its end closes
    os._exit(1)
