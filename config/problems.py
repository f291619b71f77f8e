"""Every API error as a problem document in the style of RFC 9457, and the portal's error pages."""

import sys
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from rest_framework import exceptions, serializers

from jobs.refusal import Problem, Refusal

NOT_FOUND = "There is nothing at this address, or it belongs to a study that you are not a member of."


def problem(status: int, detail: str, **members: Any) -> JsonResponse:
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    return JsonResponse(document | members, status=status, content_type="application/problem+json")


def problem_response(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    if isinstance(error, exceptions.ValidationError):
        error = Refusal.of(list(_problems(error.detail, "")))
    if isinstance(error, Refusal):
        return problem(400, **error.document())
    if isinstance(error, Http404):
        return problem(404, NOT_FOUND)
    if isinstance(error, PermissionDenied):
        return problem(403, str(error))
    if isinstance(error, exceptions.APIException):
        response = problem(error.status_code, str(error.detail))
        if error.status_code == 401:
            response["WWW-Authenticate"] = "Bearer"
        return response
    return None


def _problems(detail: Any, field: str) -> Iterator[Problem]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _problems(inner, field if key == "non_field_errors" else f"{field}.{key}".lstrip("."))
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner, field)
    else:
        yield Problem(f"{field}: {detail}" if field else str(detail), field=field or None)


def _error(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem(status, message)
    return render(request, "error.html", {"title": title, "message": message}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request is malformed or too large, or names a host other than the one in PHASEMARK_URL."
    return _error(request, 400, "That request cannot be read", message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 403, "That is not allowed", str(exception))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, "Nothing here", NOT_FOUND)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError):
        request.user = AnonymousUser()  # looking the user up would need the database too
        return _error(request, 503, "The database is away", "The database does not answer. Try again in a moment.")
    message = "The fault is in Phasemark, not in what you did. The server's log has the details."
    return _error(request, 500, "Something went wrong", message)
