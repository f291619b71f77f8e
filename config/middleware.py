from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.middleware import common
from django.shortcuts import render

from config.problems import problem
from studies.readers.limits import MAX_UPLOAD_BYTES

Handler = Callable[[HttpRequest], HttpResponse]
ROOM_FOR_OTHER_FIELDS = 2**20


class _Redirect308(HttpResponsePermanentRedirect):
    status_code = 308


class CommonMiddleware(common.CommonMiddleware):
    """After Django's 301, a POST that lacks its last slash would come back as a GET, and seem to have worked."""

    response_redirect_class = _Redirect308


def limit_request_size(get_response: Handler) -> Handler:
    """Refuse an oversized upload by its stated length, before any of it is written to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) <= MAX_UPLOAD_BYTES + ROOM_FOR_OTHER_FIELDS:
            return get_response(request)
        message = f"The file is larger than the limit of {MAX_UPLOAD_BYTES // 2**20:,} MiB. Split it into several."
        if request.path.startswith("/api/"):
            return problem(413, message)
        return render(request, "error.html", {"title": "The file is too large", "message": message}, status=413)

    return middleware


def never_store(get_response: Handler) -> Handler:
    """Study data must not stay in the browser's cache on a shared computer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware
