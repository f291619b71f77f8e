"""From an upload to a run, as a job."""

import hashlib
from dataclasses import replace
from typing import Any

from django.core.files import File
from django.db import connection, transaction

from accounts.models import User
from audit import trail
from jobs import lifecycle
from jobs.attempt import Attempt
from jobs.models import Job
from jobs.refusal import Refusal, validated
from studies.columns import Columns
from studies.intake.conflicts import Overlap
from studies.intake.options import ImportOptions
from studies.intake.storing import store_table
from studies.models import Import, Study, Upload, Variable
from studies.permissions import Permission, require_permission
from studies.readers.mapping import ColumnSettings
from studies.readers.spreadsheet import Preview, preview_table, read_table
from studies.services.uploads import pieces_of, stage_upload

SHARE_FOR_READING = 0.6


def preview_file(*, actor: User, study: Study, content: bytes, mapping: dict[str, Any]) -> Preview:
    require_permission(actor, Permission.IMPORT, study)
    options = validated(ImportOptions, mapping)
    preview = preview_table(content, options, known=_known_columns(study))
    if preview.problems:
        return preview
    try:
        file_hash = hashlib.sha256(content).hexdigest()
        overlap = Overlap(study, preview.table, file_hash=file_hash, options=options)
        overlap.refuse_conflicts()
    except Refusal as refusal:
        return replace(preview, problems=list(refusal.problems))
    return replace(preview, notes=[*preview.notes, *overlap.notes()])


@transaction.atomic
def start_import(*, actor: User, upload: Upload, mapping: dict[str, Any]) -> Import:
    study = upload.study
    trail.lock(study.chain)
    require_permission(actor, Permission.IMPORT, study)
    given = validated(ImportOptions, mapping).model_dump(mode="json", exclude_unset=True)
    if not Upload.objects.filter(pk=upload.pk, started_import=None).exists():
        raise Refusal(f"{upload} is already being imported, or was discarded.", field="file")
    job = lifecycle.enqueue(handler="import", chain=study.chain, title=f"Import of {upload}", actor=actor)
    trail.record(study.chain, actor=actor, action="import.requested", summary=f"Asked to import {upload}")
    return Import.objects.create(job=job, study=study, file_name=upload.file_name, upload=upload, mapping=given)


@transaction.atomic
def import_file(*, actor: User, study: Study, file: File, mapping: dict[str, Any]) -> Import:
    """With no preview."""
    validated(ImportOptions, mapping)
    return start_import(actor=actor, upload=stage_upload(actor=actor, study=study, file=file), mapping=mapping)


def cancel_import(*, actor: User, started: Import) -> None:
    require_permission(actor, Permission.IMPORT, started.study)
    lifecycle.cancel(started.job, actor=actor)


def _known_columns(study: Study) -> dict[str, ColumnSettings]:
    """A column that the study already has is read as it was before."""
    columns = Columns(study)
    markers = {
        item.name: {"role": "marker", "unit": item.unit or None, "scale": item.scale} for item in columns.markers
    }
    variables = {
        item.name: {
            "role": "clinical",
            "type": item.type,
            "belongs_to": item.belongs_to,
            "ignore_case": item.ignore_case,
        }
        for item in columns.variables
        if item.role != Variable.Role.COHORT
    }
    return {name.casefold(): ColumnSettings.model_validate(item) for name, item in (markers | variables).items()}


def _work(attempt: Attempt) -> None:
    started = Import.objects.select_related("study", "upload").get(pk=attempt.job.pk)
    study, upload, actor = started.study, started.upload, attempt.job.requested_by
    content = b"".join(pieces_of(upload.chunks)) if upload else b""
    attempt.confirm()  # a cancel deletes the upload, perhaps while we read it
    assert upload
    require_permission(actor, Permission.IMPORT, study)
    options = ImportOptions.model_validate(started.mapping)
    table = read_table(
        content,
        options,
        known=_known_columns(study),
        progress=lambda share: attempt.progress(share * SHARE_FOR_READING),
    )
    with transaction.atomic():
        # Imports take turns under a lock of their own. Their rows are unpublished until the commit, so the study's
        # lock is needed only for the last few statements, and nobody who holds that one waits for these rows.
        trail.lock(f"{study.chain}/intake")
        run, records = store_table(
            table,
            upload=upload,
            actor=actor,
            options=options,
            progress=lambda share: attempt.progress(SHARE_FOR_READING + share * (1 - SHARE_FOR_READING)),
        )
        connection.check_constraints()
        trail.lock(study.chain)
        attempt.succeed()
        Import.objects.filter(pk=started.pk).update(run=run)
        upload.delete()
        trail.record(
            study.chain,
            actor=actor,
            action="import.succeeded",
            summary=f"Imported {run}",
            after={
                "rows": run.n_readings,
                "markers": len(table.markers),
                "values": run.n_values,
                "SHA-256": run.file_hash,
            },
            records=records,
        )


def _clean_up(job: Job) -> None:
    Upload.objects.filter(started_import=job.pk).delete()


HANDLER = lifecycle.Handler(work=_work, clean_up=_clean_up)
