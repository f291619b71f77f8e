"""Files that wait to be previewed or imported. They are in the database, where a worker on any machine finds them."""

import hashlib
import zlib
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.core.files import File
from django.db import transaction
from django.db.models import Manager
from django.utils import timezone

from accounts.models import User
from audit import trail
from jobs.refusal import Refusal
from studies.models import Study, Upload, UploadChunk
from studies.permissions import Permission, require_permission
from studies.readers.limits import MAX_UPLOAD_BYTES

CHUNK_BYTES = 4 * 2**20
KEPT_FOR = timedelta(days=1)


@transaction.atomic
def stage_upload(*, actor: User, study: Study, file: File) -> Upload:
    require_permission(actor, Permission.IMPORT, study)
    if not file.size:
        raise Refusal("The file is empty.", field="file")
    if file.size > MAX_UPLOAD_BYTES:
        raise Refusal(f"The file is larger than the limit of {MAX_UPLOAD_BYTES // 2**20:,} MiB.", field="file")
    # Nobody else can see or wait for these rows, so they are written before the study's lock is taken.
    upload = Upload.objects.create(study=study, file_name=file.name or "table", file_size=file.size, uploaded_by=actor)
    file_hash = hashlib.sha256()
    for piece in iter(partial(file.read, CHUNK_BYTES), b""):
        file_hash.update(piece)
        UploadChunk.objects.create(upload=upload, data=zlib.compress(piece, 1))
    upload.file_hash = file_hash.hexdigest()
    upload.save(update_fields=["file_hash"])
    summary, after = f"Uploaded {upload}", {"SHA-256": upload.file_hash}
    trail.record(study.chain, actor=actor, action="file.uploaded", summary=summary, after=after)
    return upload


def pieces_of(chunks: Manager) -> Iterator[bytes]:
    """The bytes of an upload or of a run's original, from its `chunks`."""
    return map(zlib.decompress, chunks.order_by("pk").values_list("data", flat=True).iterator(chunk_size=4))


@transaction.atomic
def discard_upload(*, actor: User, upload: Upload, summary: str = "Discarded {} without importing it") -> None:
    trail.lock(upload.study.chain)
    if Upload.objects.filter(pk=upload.pk, started_import=None).delete()[0]:
        trail.record(upload.study.chain, actor=actor, action="file.discarded", summary=summary.format(upload))


def discard_abandoned_uploads() -> None:
    for upload in Upload.objects.filter(started_import=None, uploaded_at__lt=timezone.now() - KEPT_FOR):
        discard_upload(
            actor=upload.uploaded_by, upload=upload, summary="Left {} unimported for a day, so it was discarded"
        )
