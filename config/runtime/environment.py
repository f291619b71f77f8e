"""Catching a mistyped setting before it turns into a traceback, or is passed over in silence."""

import os
from urllib.parse import urlsplit

from config.runtime import CannotStart

FORMS = {
    "DATABASE_URL": ({"postgres", "postgresql"}, "postgres://USER:PASSWORD@HOST:5432/DATABASE"),
    "REDIS_URL": ({"redis", "rediss", "redis+socket"}, "redis://HOST:6379/0"),
    "PHASEMARK_URL": ({"http", "https"}, "https://phasemark.example.org"),
}


def check_environment() -> None:
    for name, (schemes, example) in FORMS.items():
        if os.environ.get(name) and _scheme(os.environ[name]) not in schemes:
            # Without the value, which may hold a password.
            raise CannotStart(f"{name} cannot be read. It should look like {example}")


def _scheme(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        parts.port  # noqa: B018 - raises if it is no number
    except ValueError:
        return None
    return parts.scheme
