"""Secrets for links and programs. Only their hashes are stored, so each is shown once."""

import hashlib
import secrets

from labeling.accounts.models import ApiToken, User


def new_secret() -> tuple[str, str]:
    secret = secrets.token_urlsafe(32)
    return secret, hash_secret(secret)


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(user: User, *, name: str) -> tuple[ApiToken, str]:
    secret, token_hash = new_secret()
    return ApiToken.objects.create(user=user, name=name, token_hash=token_hash), secret


def revoke_token(user: User, token_id: int) -> None:
    user.tokens.filter(pk=token_id).delete()


def user_with_token(secret: str) -> User | None:
    return User.objects.filter(tokens__token_hash=hash_secret(secret), is_active=True).first()
