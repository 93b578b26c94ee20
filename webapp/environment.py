"""Reading the operator's choices from the environment. `docs/running.md` lists them."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

LOOPBACK = ["localhost", "127.0.0.1", "::1"]


def data_folder() -> Path:
    folder = Path(os.environ.get("SOWSIGHT_DATA") or user_data_path("sowsight")).expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_folder(path: Path) -> Path:
    """The data folder may be one that others can read, if the operator made it."""
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def database(folder: Path) -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        if urlsplit(url).scheme not in {"postgres", "postgresql"}:
            raise ImproperlyConfigured("DATABASE_URL must begin with postgresql://, or be left unset.")
        try:
            return dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
        except dj_database_url.ParseError:
            message = "DATABASE_URL cannot be read. Percent-encode any special characters in its password."
            raise ImproperlyConfigured(message) from None
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_folder(folder / "database") / "sowsight.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that began as a reader cannot wait for the write lock; it fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
        },
    }


def redis_url() -> str:
    url = os.environ.get("REDIS_URL", "")
    if url and urlsplit(url).scheme not in {"redis", "rediss"}:
        raise ImproperlyConfigured("REDIS_URL must begin with redis:// or rediss://, or be left unset.")
    return url


def public_url() -> SplitResult | None:
    if not (text := os.environ.get("SOWSIGHT_URL")):
        return None
    url = urlsplit(text.rstrip("/"))
    if url.scheme not in {"http", "https"} or not url.hostname or url.path:
        raise ImproperlyConfigured("SOWSIGHT_URL must be an address such as https://sowsight.example.com.")
    return url


def allowed_hosts() -> list[str]:
    names = [*LOOPBACK]
    if url := public_url():
        names.append(str(url.hostname))
    elif os.environ.get("SOWSIGHT_HOST", "localhost") not in LOOPBACK:
        return ["*"]  # on a farm's own network, people use whatever name or number reaches the machine
    return [f"[{name}]" if ":" in name else name for name in names]
