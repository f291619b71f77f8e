"""Why a request or a job was refused, in words that its user can act on."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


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
        """The members of a problem document that say what went wrong."""
        errors = [{key: value for key, value in asdict(item).items() if value is not None} for item in self.problems]
        return {"detail": self.message, "errors": errors}


def validated(model: type[Model], given: Any) -> Model:
    """The input as that model, or a refusal that names each field at fault."""
    if "\\u0000" in json.dumps(given):
        raise Refusal("Text may not hold a NUL character.")
    try:
        return model.model_validate(given)
    except ValidationError as invalid:
        problems = []
        for error in invalid.errors():
            # A union reports each of its branches under a made-up name such as "list[str]".
            path = [str(part) for part in error["loc"] if "[" not in str(part)]
            message = {"extra_forbidden": "There is no such key.", "missing": "This is required."}.get(error["type"])
            text = message or f"{error['msg']}."
            problems.append(Problem(f"{'.'.join(path)}: {text}" if path else text, field=path[0] if path else None))
        raise Refusal.of(problems[:100], total=len(problems)) from None
