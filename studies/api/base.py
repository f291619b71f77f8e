"""What the API's views of a study share."""

from functools import cached_property
from typing import Any, cast

from rest_framework import pagination, serializers, viewsets

from accounts.models import User
from studies.models import Study
from studies.permissions import study_of


class Pages(pagination.PageNumberPagination):
    page_size, page_size_query_param, max_page_size = 100, "page_size", 1000


class Strict(serializers.Serializer):
    """A misspelt key is refused. Ignored, it would leave its sender believing that it had taken effect."""

    def to_internal_value(self, data: Any) -> Any:
        accepted = {name for name, field in self.fields.items() if not field.read_only}
        if hasattr(data, "keys") and (unknown := sorted(set(data.keys()) - accepted)):
            raise serializers.ValidationError(dict.fromkeys(unknown[:20], "There is no such key."))
        return super().to_internal_value(data)


class SignedInViewSet(viewsets.GenericViewSet):
    lookup_value_converter = "int"
    pagination_class: type[pagination.BasePagination] | None = Pages

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def given(self, serializer: type[serializers.Serializer], **options: Any) -> dict[str, Any]:
        """The request's body, checked."""
        checked = serializer(data=self.request.data, **options)
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)


class StudyViewSet(SignedInViewSet):
    """For addresses under `studies/{study_id}/`."""

    @cached_property
    def study(self) -> Study:
        return study_of(self.user, self.kwargs["study_id"])
