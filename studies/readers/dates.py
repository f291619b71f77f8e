"""Collection dates and times."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import product

from studies.readers.cells import GAPS
from studies.readers.findings import Column, Findings, quote

_EITHER_ORDER = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b.*")
_ORDERED = {"dmy": ["%d %m %Y", "%d %m %y"], "mdy": ["%m %d %Y", "%m %d %y"]}
_PLAIN = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d%b%Y", "%d %b %y"]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S UTC"]


def read_dates(column: Column, lines: Sequence[int], order: str | None, findings: Findings) -> list[datetime | None]:
    texts = column.texts()
    order = order or _order(column, texts, lines, findings)
    moments = {text: _moment(text, order) for text in set(texts)}
    for line, text in zip(lines, texts, strict=True):
        if moments[text] is None and text.casefold() not in GAPS:
            complaint = "is not a date. Write it as 2024-02-01 or 2024-02-01 14:30, or check date_order."
            findings.unreadable(column, line, text, complaint)
    return [moments[text] for text in texts]


def _order(column: Column, texts: list[str], lines: Sequence[int], findings: Findings) -> str:
    """One date such as 13/02/2024 settles the column. Nobody writes the month first with points."""
    matches = [(line, match) for line, text in zip(lines, texts, strict=True) if (match := _EITHER_ORDER.match(text))]
    if any(int(match[1]) > 12 for _, match in matches):
        return "dmy"
    if any(int(match[3]) > 12 for _, match in matches):
        return "mdy"
    for line, match in matches:
        if match[2] != "." and int(match[1]) != int(match[3]):
            complaint = (
                f"{quote(match[0])} is ambiguous: the day or the month may come first. "
                'Set date_order to "dmy" or "mdy" in the mapping.'
            )
            findings.at(column, line, complaint, field="date_order")
            break
    return "dmy"


def _moment(text: str, order: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    spaced = re.sub(r"[-/.,\s]+", " ", text)
    for time, day in product(_TIMES, _ORDERED[order] if _EITHER_ORDER.match(text) else _PLAIN):
        with suppress(ValueError):
            return datetime.strptime(spaced, day + time).replace(tzinfo=UTC)
    return None
