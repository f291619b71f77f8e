"""Where a table contradicts or repeats the study. An import never overwrites, so each of these refuses it."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from jobs.refusal import Problem, Refusal
from studies.columns import Columns
from studies.intake.matching import matched
from studies.intake.options import ImportOptions
from studies.intake.registry import Registry
from studies.models import Marker, Study, Variable
from studies.readers.cells import level_key
from studies.readers.limits import MAX_LISTED_PROBLEMS
from studies.readers.table import BelongsTo, Qualifier, Row, SampleType, Table, VariableColumn, VariableType
from studies.values import StudyValues

EMPTIED = "no value, after a correction"  # which would hide whatever an import stored there


class Overlap:
    """What the study already holds for the table's rows."""

    def __init__(self, study: Study, table: Table, *, file_hash: str, options: ImportOptions) -> None:
        self.study, self.file_hash, self.options = study, file_hash, options
        self.stored = stored = StudyValues(study)
        self.registry, self.columns = registry, columns = Registry(study, stored.at), Columns(study)
        self.table = table = matched(table, file_hash=file_hash, registry=registry, columns=columns, options=options)
        # Each row's sample as a position in `stored`, or -1 for a new one; and likewise a sample of its subject.
        ids = np.array([known.pk if (known := registry.samples.get(row.sample)) else 0 for row in table.rows])
        self.sample_at = np.where(ids > 0, np.searchsorted(stored.sample_ids, ids), -1)
        of_subject = {subject: position for position, subject in enumerate(stored.subject_ids.tolist())}
        subjects = (registry.subjects.get(row.subject or "") for row in table.rows)
        sibling_at = np.array([of_subject[known.pk] if known else -1 for known in subjects])
        self.subject_at = np.where(self.sample_at >= 0, self.sample_at, sibling_at)
        named = [columns.get(column.name) for column in table.variables]
        self._clinical = stored.clinical((item for item in named if isinstance(item, Variable)), emptied=EMPTIED)

    def stored_values(self, column: VariableColumn) -> list[str | None]:
        """For each row, the value that the study has."""
        variable = self.columns.get(column.name)
        if not isinstance(variable, Variable):
            return [None] * len(self.table.rows)
        positions = self.subject_at if variable.belongs_to == BelongsTo.SUBJECT else self.sample_at
        return np.append(self._clinical[variable.pk], np.array(None))[positions].tolist()

    def refuse_conflicts(self) -> None:
        problems = list(self._second_imports()) or list(self._column_conflicts())
        if not problems:
            found = chain(self._row_conflicts(), self._clinical_conflicts(), self._repeats())
            problems = list(islice(found, MAX_LISTED_PROBLEMS))
        if problems:
            raise Refusal.of(problems[:MAX_LISTED_PROBLEMS], total=len(problems))

    def notes(self) -> list[str]:
        """For the preview: ids that were meant to match and do not would become new samples for good."""
        if not self.registry.samples:
            return []
        new = {row.sample for row in self.table.rows} - self.registry.samples.keys()
        noun = "subjects" if self.table.rows_are_subjects else "samples"
        notes = [f"Rows that match the study's {noun}: {int((self.sample_at >= 0).sum()):,}. New {noun}: {len(new):,}."]
        folded = {code.casefold(): code for code in self.registry.samples}
        if near := sorted(code for code in new if code.casefold() in folded):
            notes.append(
                f"New ids that differ from the study's only in letter case: {len(near):,}, such as {near[0]} and "
                f"{folded[near[0].casefold()]}. They will be separate samples."
            )
        return notes

    def _second_imports(self) -> Iterator[Problem]:
        """The same file may come again for another sheet, or for columns that were skipped the first time."""
        if all(map(self.columns.get, self.table.column_names)):
            for earlier in self.study.runs.filter(file_hash=self.file_hash):
                if earlier.mapping.get("sheet") == self.options.sheet:
                    when = f"{earlier.imported_at:%Y-%m-%d %H:%M} UTC"
                    yield Problem(f"This file was imported before, as {earlier} on {when}.", field="file")

    def _column_conflicts(self) -> Iterator[Problem]:
        def problem(name: str, there: str, here: str) -> Problem:
            message = (
                f"{name} is {there} in this study, but {here} in this file. Change its setting, rename or skip it."
            )
            return Problem(message, column=name)

        for marker in self.table.markers:
            known = self.columns.get(marker.name)
            if isinstance(known, Variable):
                yield problem(marker.name, "a clinical variable", "a marker")
            elif known and marker.unit != known.unit:
                yield problem(marker.name, f"in {known.unit or 'no stated unit'}", f"in {marker.unit or 'none'}")
            elif known and marker.scale != known.scale:
                yield problem(marker.name, f"on the {known.scale} scale", f"on the {marker.scale} scale")
        for variable in self.table.variables:
            known = self.columns.get(variable.name)
            if isinstance(known, Marker):
                yield problem(variable.name, "a marker", "a clinical variable")
            elif known and known.role == Variable.Role.COHORT:
                yield problem(variable.name, "the cohort", "a clinical variable")
            elif (
                known and known.holds_amounts and variable.type not in (VariableType.CONTINUOUS, VariableType.DISCRETE)
            ):
                yield problem(variable.name, known.type, variable.type)
            elif known and known.belongs_to != variable.belongs_to:
                yield problem(variable.name, f"a {known.belongs_to}'s value", f"a {variable.belongs_to}'s")
        if name := self.table.cohort_column:
            known = self.columns.get(name)
            if known and not (isinstance(known, Variable) and known.role == Variable.Role.COHORT):
                yield problem(name, "an ordinary column", "the cohort")

    def _row_conflicts(self) -> Iterator[Problem]:
        for row in self.table.rows:
            sample, code = self.registry.samples.get(row.sample), row.subject
            if sample:
                code = sample.subject
                stated = (
                    ("subject", sample.subject, self.table.subject_column and row.subject),
                    ("type", sample.type, row.sample_type != SampleType.SPECIMEN and row.sample_type),
                    ("visit", sample.visit, sample.visit and row.visit),
                    ("collection time", sample.collected_at, sample.collected_at and row.collected_at),
                )
                for what, stored, given in stated:
                    if given and given != stored:
                        yield _differs(row, f"the {what} of sample {row.sample}", stored, given)
            subject = self.registry.subjects.get(code or "")
            cohort = row.cohort or self.options.cohort
            if subject and cohort and level_key(cohort, True) != level_key(subject.cohort, True):
                yield _differs(row, f"the cohort of subject {code}", subject.cohort, cohort)

    def _clinical_conflicts(self) -> Iterator[Problem]:
        for column in self.table.variables:
            for row, stored, given in zip(self.table.rows, self.stored_values(column), column.values, strict=True):
                if stored and given and not _same_value(stored, given, column):
                    cell = f"{column.letter}{row.line}"
                    message = (
                        f"Line {row.line}, cell {cell}: {column.name} of {row.sample} is “{given}”, but the study has "
                        f"“{stored}”. An import changes nothing that is stored: correct it on the sample's page."
                    )
                    yield Problem(message, line=row.line, cell=cell, column=column.name)

    def _repeats(self) -> Iterator[Problem]:
        """A result that is there already would be averaged with the new one, which a mended file must not cause."""
        if self.options.remeasured or (self.sample_at < 0).all():
            return
        by_id = {known.pk: column for column in self.table.markers if (known := self.columns.get(column.name))}
        from_subject = np.array([row.sample_type == SampleType.SPECIMEN for row in self.table.rows])
        for marker_id, results in self.stored.results(by_id):
            column = by_id[marker_id]
            usable = ~results.excluded & ~np.isin(results.qualifiers, (Qualifier.MISSING, Qualifier.FAILED))
            again = from_subject & np.isin(self.sample_at, results.samples[usable])
            if (again := again & (column.qualifiers != Qualifier.MISSING)).any():
                row = self.table.rows[int(again.argmax())]
                cell, others = f"{column.letter}{row.line}", int(again.sum()) - 1
                message = (
                    f"Line {row.line}, cell {cell}: the study already has a result of {column.name} for {row.sample}"
                    f"{f' and for {others:,} more rows' if others else ''}. Skip the column or remove those rows; or, "
                    "if the samples were measured again, say so (“remeasured”) and both results are kept as replicates."
                )
                yield Problem(message, line=row.line, cell=cell, column=column.name)


def _same_value(stored: str, given: str, column: VariableColumn) -> bool:
    if column.type in (VariableType.CONTINUOUS, VariableType.DISCRETE):
        try:
            return float(stored) == float(given)
        except ValueError:
            return False
    return level_key(stored, column.ignore_case) == level_key(given, column.ignore_case)


def _differs(row: Row, what: str, stored: object, given: object) -> Problem:
    message = (
        f"Line {row.line}: {what} is “{given}” here, but “{stored or 'none'}” in the study, where it cannot change. "
        "Give different people and samples different ids; if the study is wrong, start a new one with this file."
    )
    return Problem(message, line=row.line)
