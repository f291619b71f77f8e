"""Storing a table as a run. The caller holds the study's intake lock, in a transaction."""

from collections.abc import Callable, Iterator

import numpy as np
from django.db import connection

from accounts.models import User
from audit.storage import attest
from studies.arrays import count_values, write_measurements
from studies.columns import Columns
from studies.intake.conflicts import Overlap
from studies.intake.options import ImportOptions
from studies.integrity import measurement_key, original_key, parts_of_run
from studies.models import Marker, Observation, Run, Study, Upload, Variable
from studies.readers.table import BelongsTo, Table, VariableType


def store_table(
    table: Table, *, upload: Upload, actor: User, options: ImportOptions, progress: Callable[[float], None]
) -> tuple[Run, dict[str, str | None]]:
    """Returns the run, and the hash of every record that it added."""
    study, mapping = upload.study, options.model_dump(mode="json", exclude_unset=True)
    overlap = Overlap(study, table, file_hash=upload.file_hash, options=options)
    overlap.refuse_conflicts()
    table, registry, columns = overlap.table, overlap.registry, overlap.columns
    progress(0.1)

    run = Run.objects.create(
        study=study,
        file_name=upload.file_name,
        file_size=upload.file_size,
        file_hash=upload.file_hash,
        mapping=mapping,
        instrument=options.instrument,
        lot=options.lot,
        operator=options.operator,
        measured_at=options.measured_at,
        n_readings=len(table.rows),
        n_values=sum(count_values(marker.qualifiers) for marker in table.markers),
        imported_by=actor,
    )
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO studies_originalchunk (run_id, data) "
            "SELECT %s, data FROM studies_uploadchunk WHERE upload_id = %s ORDER BY id",
            [run.pk, upload.pk],
        )
    cohorts = registry.register(table, run, cohort=options.cohort)
    progress(0.4)

    markers = Marker.objects.bulk_create(
        Marker(study=study, name=item.name, unit=item.unit, scale=item.scale.value)
        for item in table.markers
        if not columns.get(item.name)
    )
    variables = Variable.objects.bulk_create(_new_variables(study, table, columns))
    columns = Columns(study)
    observations = []
    for column in table.variables:
        # What the study already knew is left out, so that repeating it makes no result stale.
        pairs = zip(overlap.stored_values(column), column.values, strict=True)
        if any(added := [None if stored else given for stored, given in pairs]):
            variable_id = columns.find(column.name, "file").pk
            observations.append(Observation.objects.create(run=run, variable_id=variable_id, values=added))

    def measured() -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        for index, marker in enumerate(table.markers):
            progress(0.5 + 0.45 * index / len(table.markers))
            yield columns.find(marker.name, "file").pk, marker.values, marker.qualifiers

    write_measurements(run.pk, measured())
    records = attest(run, *cohorts, *markers, *variables, *observations)
    records.update(
        (measurement_key(pk), content_hash) for pk, content_hash in run.measurements.values_list("pk", "hash")
    )
    records.update((part.key, part.content_hash) for part in parts_of_run(run))
    records[original_key(run)] = run.file_hash
    return run, records


def _new_variables(study: Study, table: Table, columns: Columns) -> list[Variable]:
    variables = [
        Variable(
            study=study,
            name=item.name,
            role=Variable.Role.OUTCOME if item.name == table.outcome else Variable.Role.CLINICAL,
            type=item.type.value,
            belongs_to=item.belongs_to.value,
            ignore_case=item.ignore_case,
        )
        for item in table.variables
        if not columns.get(item.name)
    ]
    # Analyses select cohorts as they select any level, so some column must stand for them.
    taken = {name.casefold() for name in table.column_names}
    names = [table.cohort_column] if table.cohort_column else []
    if not names and not any(item.role == Variable.Role.COHORT for item in columns.variables):
        names = [name for name in ("cohort", "study cohort") if name not in taken]
    if name := next((name for name in names if not columns.get(name)), None):
        nominal, of_subject = VariableType.NOMINAL.value, BelongsTo.SUBJECT.value
        variables.append(
            Variable(study=study, name=name, role=Variable.Role.COHORT, type=nominal, belongs_to=of_subject)
        )
    return variables
