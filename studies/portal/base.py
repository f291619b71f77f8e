"""What the portal's views of a study share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce, wraps
from operator import or_
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse

from accounts.views import signed_in
from jobs.refusal import Refusal
from studies.permissions import GRANTED, Permission, require_permission, study_of

View = Callable[..., HttpResponseBase]
ROWS_PER_PAGE = 50


def study_view(tab: str, permission: Permission | None = None) -> Callable[[View], View]:
    """The view gets the study in place of its id, and its template gets what the study's frame needs."""

    def decorate(view: View) -> View:
        @wraps(view)
        def wrapped(request: HttpRequest, study_id: int, **ids: Any) -> HttpResponseBase:
            study = study_of(signed_in(request), study_id)
            if permission:
                require_permission(signed_in(request), permission, study)
            response = view(request, study, **ids)
            if isinstance(response, TemplateResponse):
                may = {granted.name.lower(): True for granted in GRANTED[study.role]}
                response.context_data = {"study": study, "tab": tab, "may": may, **(response.context_data or {})}
            return response

        return wrapped

    return decorate


def searched(request: HttpRequest, queryset: QuerySet, fields: Sequence[str]) -> QuerySet:
    """Rows that hold each word of `?q=` in one of the fields."""
    for word in request.GET.get("q", "").replace("\0", "").split()[:10]:
        queryset = queryset.filter(reduce(or_, (Q(**{f"{field}__icontains": word}) for field in fields)))
    return queryset


def paged(request: HttpRequest, rows: QuerySet | Sequence[Any]) -> Page:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))


def remembering(fields: dict[str, Any]) -> dict[str, Any]:
    """The page also sends back what each field showed, for `edited`."""
    for field in fields.values():
        field.show_hidden_initial = True
    return fields


def edited(form: BaseForm) -> dict[str, Any]:
    """Without the remembering fields that were left alone, which would undo what someone else has changed since."""
    untouched = {name for name, field in form.fields.items() if field.show_hidden_initial} - set(form.changed_data)
    return {name: value for name, value in form.cleaned_data.items() if name not in untouched}


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Put a service's refusal beside the field that it names."""
    try:
        yield
    except Refusal as refusal:
        for problem in refusal.problems:
            form.add_error(problem.field if problem.field in form.fields else None, problem.message)
    except ValidationError as error:
        form.add_error(None, error.messages)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """For a button that has no form to go back to."""
    try:
        yield
    except Refusal as refusal:
        messages.error(request, refusal.message)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
