"""Why a request or a job was refused, in words that its user can act on."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Problem:
    """One thing to fix. The message stands alone; the other fields let a program point at the place."""

    message: str
    field: str | None = None
    line: int | None = None
    cell: str | None = None
    column: str | None = None


class Refusal(Exception):
    """The input is at fault, not the software, so trying again unchanged would not help."""

    def __init__(self, message: str, *, field: str | None = None, problems: Iterable[Problem] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.problems = tuple(problems) or (Problem(message, field=field),)

    @classmethod
    def of(cls, problems: list[Problem], *, total: int | None = None) -> "Refusal":
        """Lead with the first problem. `total` counts those found, where only some are listed."""
        others = (total or len(problems)) - 1
        more = {0: "", 1: " There is 1 more problem."}.get(others, f" There are {others:,} more problems.")
        return cls(problems[0].message + more, problems=problems)

    def document(self) -> dict[str, Any]:
        """The members of an RFC 9457 problem document that say what went wrong."""
        errors = [{key: value for key, value in asdict(item).items() if value is not None} for item in self.problems]
        return {"detail": self.message, "errors": errors}
