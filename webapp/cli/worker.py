"""`sowsight worker`."""

import os
import socket
import sys
import threading
import warnings

import click

from inference.errors import InputError
from webapp.cli.site import load_site, require_current_database


@click.command()
@click.option(
    "--queue",
    "queues",
    multiple=True,
    metavar="NAME",
    help="default, embed, predict, train or video; all if not given.",
)
@click.option("--supervised", is_flag=True, hidden=True)
def worker(queues: tuple[str, ...], supervised: bool) -> None:
    """Do the site's background work. Repeat --queue to take several."""
    stopping = threading.Event()
    load_site()

    from celery.exceptions import SecurityWarning
    from celery.signals import worker_shutting_down

    from labeling.jobs.celery import app
    from labeling.jobs.kinds import QUEUES
    from labeling.jobs.scheduler import keep_watch

    if unknown := [name for name in queues if name not in QUEUES]:
        raise InputError(f'There is no queue called "{unknown[0]}"; choose from: {", ".join(QUEUES)}.')
    require_current_database()
    queues = tuple(dict.fromkeys(queues)) or QUEUES
    name = f"{os.getpid()}@{socket.gethostname()}"

    worker_shutting_down.connect(lambda **_details: stopping.set(), weak=False)
    threading.Thread(target=keep_watch, args=[name, queues, stopping], daemon=True).start()
    leaving = threading.Thread(target=_leave_when, args=[stopping, name], daemon=True)
    leaving.start()
    if supervised:
        threading.Thread(target=_notice_end_of_input, args=[stopping], daemon=True).start()
    click.echo(f"Working on {', '.join(queues)}. Press Ctrl-C to stop.")
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # It advises an option that this command does not have, against pickled messages, which are refused.
    warnings.simplefilter("ignore", SecurityWarning)
    celery = app.Worker(
        hostname=name,
        queues=list(queues),
        pool="solo",
        concurrency=1,
        quiet=True,
        loglevel="WARNING",
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    celery.start()
    if stopping.is_set():
        leaving.join()
    sys.exit(celery.exitcode)


def _notice_end_of_input(stopping: threading.Event) -> None:
    os.read(0, 1)
    stopping.set()


def _leave_when(stopping: threading.Event, name: str) -> None:
    """Celery would wait for the job in hand, which may take hours. It is handed back instead."""
    from labeling.jobs.runner import hand_back_jobs
    from labeling.jobs.scheduler import sign_off

    stopping.wait()
    try:
        hand_back_jobs()
        sign_off(name)
    finally:
        os._exit(0)
