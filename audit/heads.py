"""Each chain's hashes, kept outside the database. Without them, its newest events could vanish unnoticed.

A file only grows. Were it overwritten, the next honest event would cover the trace of a removed one.
"""

import re

from django.conf import settings

_LINE = re.compile(r"^(\d+) ([0-9a-f]{64})$", re.MULTILINE)


def append(chain: str, sequence: int, link_hash: str) -> None:
    settings.AUDIT_HEADS_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (settings.AUDIT_HEADS_DIR / chain).open("a") as file:
        file.write(f"{sequence} {link_hash}\n")


def read_all() -> dict[str, list[tuple[int, str]]]:
    return {
        path.name: [(int(sequence), link) for sequence, link in _LINE.findall(path.read_text(errors="replace"))]
        for path in settings.AUDIT_HEADS_DIR.glob("*")
    }
