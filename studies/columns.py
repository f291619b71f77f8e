"""Finding a study's markers and variables by the names in its files."""

from difflib import get_close_matches

from jobs.refusal import Refusal
from studies.models import Marker, Study, Variable

MOST_NAMES_LISTED = 25


class Columns:
    def __init__(self, study: Study) -> None:
        self.markers = list(study.markers.order_by("pk"))
        self.variables = list(study.variables.order_by("pk"))
        everything: list[Marker | Variable] = [*self.variables, *self.markers]
        self._by_name = {column.name.casefold(): column for column in everything}

    def get(self, name: str) -> Marker | Variable | None:
        return self._by_name.get(name.strip().casefold())

    def find(self, name: str, field: str) -> Marker | Variable:
        if column := self.get(name):
            return column
        if not self._by_name:
            raise Refusal("The study has no data yet. Import a file first.", field=field)
        names = [column.name for column in self._by_name.values()]
        if len(names) <= MOST_NAMES_LISTED:
            hint = f" Its columns are {', '.join(names)}."
        else:
            close = get_close_matches(name[:200].casefold(), self._by_name, n=3)
            hint = f" Did you mean {' or '.join(self._by_name[key].name for key in close)}?" if close else ""
        raise Refusal(f"The study has no column “{name[:200]}”.{hint}", field=field)
