"""The `sowsight` command."""

import sys

import click

from inference.errors import InputError
from webapp.cli.convert import convert
from webapp.cli.frames import frames
from webapp.cli.models import predict, train
from webapp.cli.password import password
from webapp.cli.serve import serve
from webapp.cli.stage import stage
from webapp.cli.worker import worker


@click.group(
    commands=[serve, worker, password, frames, stage, convert, train, predict],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="sowsight")
def sowsight() -> None:
    """Label sows' eyes and pigs' ear tags, retrain the models, and audit them pig by pig."""


def main() -> None:
    """Bad input of any kind ends with one sentence and exit status 1."""
    try:
        sys.exit(sowsight.main(prog_name="sowsight", standalone_mode=False))
    except click.ClickException as error:
        sys.exit(error.format_message())
    except InputError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except click.Abort:
        sys.exit(130)
