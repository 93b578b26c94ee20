from django.utils.translation import gettext as _
from drf_spectacular.authentication import TokenScheme
from rest_framework import authentication, exceptions

from labeling.accounts.models import User
from labeling.accounts.tokens import user_with_token


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_with_token(key):
            return user, None
        raise exceptions.AuthenticationFailed(_("This token is not known. It may have been revoked."))


class BearerScheme(TokenScheme):
    """Defining it is what tells the OpenAPI page about tokens."""

    target_class = f"{__name__}.TokenAuthentication"
    priority = 1
