from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction

from inference.errors import InputError


class RefusedError(InputError):
    """An operation was not carried out. `field` names the input at fault, if one is."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class ConflictError(RefusedError):
    """Someone else got there first."""


@contextmanager
def refusing_duplicates(message: str, field: str | None = None) -> Iterator[None]:
    """Let the database's unique constraint decide, which holds when two requests race."""
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise RefusedError(message, field) from None
