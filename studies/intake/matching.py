"""Deciding which of the study's samples a table's rows speak of, where their ids alone do not say."""

from dataclasses import replace

from jobs.refusal import Problem, Refusal
from studies.columns import Columns
from studies.intake.options import ImportOptions
from studies.intake.registry import Registry
from studies.models import Variable
from studies.readers.table import BelongsTo, Row, Table


def matched(table: Table, *, file_hash: str, registry: Registry, columns: Columns, options: ImportOptions) -> Table:
    if table.id_column is None and table.rows[0].sample == f"row {table.rows[0].line}":
        return _with_ids_of_its_own(table, file_hash[:6])
    if table.subject_column not in (None, table.id_column):
        return table
    sample_of = {known.subject: code for code, known in registry.samples.items()}
    naming_subjects = [row for row in table.rows if row.sample in sample_of and row.sample not in registry.samples]
    stated = {name.casefold(): settings.belongs_to for name, settings in options.columns.items()}
    of_samples = [marker.name for marker in table.markers] + [
        column.name
        for column in table.variables
        if BelongsTo.SAMPLE in (stated.get(column.name.casefold()), _owner(columns, column.name))
    ]
    if naming_subjects and of_samples:
        raise _which_sample(naming_subjects[0], of_samples[0], is_marker=bool(table.markers))
    if of_samples or not (naming_subjects or table.rows_are_subjects):
        return replace(table, rows_are_subjects=False)
    # A clinical sheet of patients. Its values are the subject's, so any of their samples can carry them.
    rows = [
        row if row.sample in registry.samples else replace(row, sample=sample_of.get(row.sample, row.sample))
        for row in table.rows
    ]
    variables = [replace(column, belongs_to=BelongsTo.SUBJECT) for column in table.variables]
    return replace(table, rows=rows, variables=variables, rows_are_subjects=True)


def _owner(columns: Columns, name: str) -> str | None:
    known = columns.get(name)
    return known.belongs_to if isinstance(known, Variable) else None


def _with_ids_of_its_own(table: Table, tag: str) -> Table:
    """Rows known only by their line must not be taken for the same lines of another file."""

    def tagged(row: Row) -> Row:
        code = f"{row.sample} [{tag}]"
        return replace(row, sample=code, subject=code if row.subject == row.sample else row.subject)

    return replace(table, rows=list(map(tagged, table.rows)))


def _which_sample(row: Row, column: str, *, is_marker: bool) -> Refusal:
    remedy = f"read {column} as a clinical variable" if is_marker else f"make {column} the subject's on its page"
    message = (
        f"Line {row.line}: {row.sample} is a subject of this study, with samples of their own, and the file does not "
        f"say to which of them {column} belongs. Add a column of sample ids, or {remedy}."
    )
    return Refusal.of([Problem(message, line=row.line, column=column)])
