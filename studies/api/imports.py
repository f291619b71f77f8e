from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic_core import to_jsonable_python
from rest_framework import mixins, parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from jobs.serializers import JobSerializer
from studies.api.base import SignedInViewSet, Strict, StudyViewSet
from studies.intake.options import ImportOptions
from studies.models import Import, Study
from studies.services import imports


@extend_schema_field(ImportOptions)  # type: ignore[arg-type]
class MappingField(serializers.JSONField):
    pass


class FileSerializer(Strict):
    file = serializers.FileField()
    mapping = MappingField(default=dict, help_text="As JSON. Whatever it omits is inferred.")


class ImportSerializer(JobSerializer):
    study = serializers.IntegerField(source="study_id")
    file_name = serializers.CharField()
    run = serializers.IntegerField(source="run_id", allow_null=True)
    n_readings = serializers.IntegerField(source="run.n_readings", allow_null=True)
    n_values = serializers.IntegerField(source="run.n_values", allow_null=True)


class Imports(mixins.RetrieveModelMixin, SignedInViewSet):
    queryset, serializer_class = Import.objects.none(), ImportSerializer

    def get_queryset(self) -> QuerySet[Import]:
        visible = Import.objects.filter(study__in=Study.objects.visible_to(self.user))
        return visible.select_related("job__requested_by", "run").order_by("-pk")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **ids: int) -> Response:
        started = self.get_object()
        imports.cancel_import(actor=self.user, started=started)
        return Response(ImportSerializer(started).data)


class StudyImports(mixins.ListModelMixin, Imports, StudyViewSet):
    parser_classes = [parsers.MultiPartParser]
    search_fields = ("file_name", "job__status")

    def get_queryset(self) -> QuerySet[Import]:
        return super().get_queryset().filter(study=self.study)

    @extend_schema(request=FileSerializer, responses={202: ImportSerializer})
    def create(self, request: Request, study_id: int) -> Response:
        """Start importing a CSV or Excel table. A bad file fails the job, whose `error` names each cell."""
        started = imports.import_file(actor=self.user, study=self.study, **self.given(FileSerializer))
        return Response(
            ImportSerializer(started).data, status=202, headers={"Location": f"/api/v1/imports/{started.pk}/"}
        )

    @extend_schema(request=FileSerializer, responses={200: dict[str, Any]})
    @action(detail=False, methods=["post"])
    def preview(self, request: Request, study_id: int) -> Response:
        """How the file would be read. Nothing is stored."""
        study, given = self.study, self.given(FileSerializer)
        preview = imports.preview_file(
            actor=self.user, study=study, content=given["file"].read(), mapping=given["mapping"]
        )
        return Response(to_jsonable_python(vars(preview), exclude={"table"}))
