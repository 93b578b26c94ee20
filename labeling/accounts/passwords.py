from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from labeling.accounts.models import User
from labeling.errors import RefusedError


def set_password(user: User, password: str) -> None:
    """Refuses a weak one. The caller saves the user."""
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise RefusedError(" ".join(error.messages), "password") from None
    user.set_password(password)
