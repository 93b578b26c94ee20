"""`sowsight serve`."""

import os
import shutil
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from inference.errors import InputError
from webapp.cli.site import load_site
from webapp.cli.supervisor import running_workers


@click.command()
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free port."
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    envvar="SOWSIGHT_HOST",
    help="0.0.0.0 lets other machines on the network in.",
)
@click.option("--no-workers", is_flag=True, help="Leave background work to `sowsight worker`.")
def serve(port: int, host: str, no_workers: bool) -> None:
    """Run the site and its workers until Ctrl-C."""
    os.environ["SOWSIGHT_HOST"] = host
    for name in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, signal.default_int_handler)
    load_site()

    import uvicorn
    from django.core.management import call_command

    from labeling.jobs.kinds import QUEUES
    from webapp.asgi import application

    with suppress(KeyboardInterrupt), _data_folder_to_ourselves(), _listen(host, port) as listener:
        call_command("migrate", verbosity=0, skip_checks=True)
        _start_afresh()
        config = uvicorn.Config(
            application,
            lifespan="off",
            log_config=None,
            access_log=False,
            ws_max_size=1024,
            timeout_graceful_shutdown=3,
            timeout_keep_alive=75,
        )
        config.load()
        with running_workers(() if no_workers else QUEUES):
            _announce(host, listener.getsockname()[1])
            uvicorn.Server(config).run([listener])
    click.echo("Sowsight has stopped.")


@contextmanager
def _data_folder_to_ourselves() -> Iterator[None]:
    from django.conf import settings
    from filelock import FileLock, Timeout

    try:
        held = FileLock(settings.DATA_DIR / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Sowsight is already running on the data in {settings.DATA_DIR}.") from None
    with held:
        yield


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise InputError(f"Cannot listen on {host}, port {port} ({cause}); try another --port.") from None
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _start_afresh() -> None:
    """Drop what a killed run left behind. The embedded broker goes too: jobs are rows."""
    from django.conf import settings

    from labeling.jobs.embedded_broker import create_queues
    from labeling.jobs.scheduler import announce_waiting_jobs, served_queues

    if not served_queues():  # a worker that runs by itself may be using it
        shutil.rmtree(settings.SCRATCH_DIR)
        settings.SCRATCH_DIR.mkdir(mode=0o700)
    if not settings.REDIS_URL:
        create_queues()
    announce_waiting_jobs()


def _announce(host: str, port: int) -> None:
    from django.conf import settings
    from django.urls import reverse

    from labeling.accounts.invitations import issue_setup_token

    name = socket.gethostname() if host in {"0.0.0.0", "::"} else f"[{host}]" if ":" in host else host
    address = settings.PUBLIC_URL.geturl() if settings.PUBLIC_URL else f"http://{name}:{port}"
    if token := issue_setup_token():
        click.echo("\nSowsight is running. Open this link to create the first admin and farm:")
        click.secho(f"\n    {address}{reverse('setup', args=[token])}\n", bold=True)
    else:
        click.echo("\nSowsight is running at")
        click.secho(f"\n    {address}/\n", bold=True)
    click.echo(f"Its data is in {settings.DATA_DIR}. Press Ctrl-C to stop.")
