"""The hash of everything that a study stores, computed afresh from the database."""

import hashlib
import zlib
from collections.abc import Iterator

from django.db.models import QuerySet

from audit.hashing import digest
from audit.verification import StoredRecord
from studies.arrays import measurement_hash, packed_rows
from studies.models import Measurement, Observation, Run, Study
from studies.services.uploads import pieces_of


def measurement_key(pk: int) -> str:
    return f"measurement {pk}"


def attested(*querysets: QuerySet) -> Iterator[StoredRecord]:
    for queryset in querysets:
        for record in queryset.iterator(chunk_size=50):
            yield StoredRecord(record.key_of(record.pk), record.content_hash(), str(record))


def parts_of_run(run: Run) -> Iterator[StoredRecord]:
    """A run may bring a million rows, so each table of them gets one hash."""
    tables = {
        "subjects": run.new_subjects.values_list("pk", "study", "cohort", "code"),
        "samples": run.new_samples.values_list(
            "pk", "study", "subject", "code", "type", "visit", "collected_at", "stands_in"
        ),
        "readings": run.readings.values_list(
            "pk", "position", "sample", "line", "replicate", "plate", "well", "dilution", "nominal"
        ),
    }
    for name, rows in tables.items():
        yield StoredRecord(f"table of {name} of run {run.pk}", digest(list(rows.order_by("pk"))), str(run))


def original_key(run: Run) -> str:
    return f"original file of run {run.pk}"


def stored_records(study: Study) -> Iterator[StoredRecord]:
    yield from attested(
        Study.objects.filter(pk=study.pk),
        study.memberships.select_related("user"),
        study.invitations.all(),
        study.cohorts.all(),
        study.markers.all(),
        study.variables.all(),
        study.runs.all(),
        Observation.objects.filter(run__study=study).select_related("run", "variable"),
        study.amendments.all(),
    )
    for run in study.runs.all():
        yield from parts_of_run(run)
        yield StoredRecord(original_key(run), _hash_of_original(run), str(run))
    # By marker, as the selector reads them: a row moved under another study's run is then found here too.
    measurements = Measurement.objects.filter(marker__study=study)
    fields = ("pk", "hash", "marker__name", "run__file_name", "run", "marker", "n_values")
    for pk, kept_hash, marker, file_name, *content in packed_rows(measurements, *fields):
        content_hash = measurement_hash(*content)
        yield StoredRecord(
            measurement_key(pk), content_hash if content_hash == kept_hash else "", f"{marker} in {file_name}"
        )


def _hash_of_original(run: Run) -> str:
    file_hash = hashlib.sha256()
    try:
        for piece in pieces_of(run.chunks):
            file_hash.update(piece)
    except zlib.error:
        return ""
    return file_hash.hexdigest()
