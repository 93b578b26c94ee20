"""`sowsight password`."""

import click

from inference.errors import InputError
from webapp.cli.site import load_site, require_current_database


@click.command()
@click.argument("username")
def password(username: str) -> None:
    """Set a new password for someone who has forgotten theirs."""
    load_site()
    require_current_database()

    from labeling.accounts.models import User
    from labeling.accounts.passwords import set_password

    if not (user := User.objects.filter(username=User.normalize_username(username)).first()):
        raise InputError(f'Nobody logs in as "{username}".')
    set_password(user, click.prompt("New password", hide_input=True, confirmation_prompt=True))
    user.save(update_fields=["password"])
    click.echo(f"{user.name} can now log in with the new password.")
