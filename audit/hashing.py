"""The one way in which content becomes a hash. Stored hashes depend on it, so it never changes."""

import hashlib
import json
import secrets
from datetime import UTC, datetime
from typing import Any


def digest(content: Any) -> str:
    """SHA-256 of the content as canonical JSON."""
    text = json.dumps(content, sort_keys=True, separators=(",", ":"), default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()


def new_salt() -> str:
    """Without one, the hash of a diagnosis could be matched by trying every diagnosis."""
    return secrets.token_hex(16)


def _plain(value: Any) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="microseconds")
    if isinstance(value, bytes | memoryview):
        return hashlib.sha256(value).hexdigest()
    raise TypeError(f"{type(value).__name__} has no canonical form")
