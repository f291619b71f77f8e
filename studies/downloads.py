from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from studies.models import Run
from studies.services.uploads import pieces_of


def download_original(run: Run) -> StreamingHttpResponse:
    """Always as an attachment of no particular type, so that a browser never renders what a user uploaded."""
    headers = {"Content-Disposition": content_disposition_header(True, run.file_name), "Content-Length": run.file_size}
    return StreamingHttpResponse(pieces_of(run.chunks), content_type="application/octet-stream", headers=headers)
