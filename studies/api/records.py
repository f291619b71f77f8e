"""Listing, searching and opening a study's records, and changing how they are described."""

from typing import Any, ClassVar

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from studies import records
from studies.api.base import Strict, StudyViewSet
from studies.downloads import download_original
from studies.models import Cohort, Marker, Measurement, Run, Sample, Subject, Variable
from studies.services import amendments


class Records(mixins.ListModelMixin, mixins.RetrieveModelMixin, StudyViewSet):
    key: ClassVar[str]

    @property
    def search_fields(self) -> tuple[str, ...]:
        return records.RECORDS[self.key].search_fields

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return self.get_serializer_class().Meta.model.objects.none()  # type: ignore[attr-defined]
        return records.RECORDS[self.key].of(self.study)

    def page_of(self, queryset: QuerySet) -> list[Any]:
        return list(self.paginate_queryset(queryset) or [])


class Redefinable(Records):
    def partial_update(self, request: Request, study_id: int, pk: int) -> Response:
        """Change the description, with a `reason`. Results that relied on the old one go stale."""
        record = self.get_object()
        changes = self.given(self.get_serializer_class(), partial=True)  # type: ignore[arg-type]
        amendments.redefine(actor=self.user, record=record, reason=changes.pop("reason", ""), **changes)
        return Response(self.get_serializer(record).data)


class _Redefinition(Strict, serializers.ModelSerializer):
    name = serializers.CharField(read_only=True)
    reason = serializers.CharField(write_only=True, max_length=2000)


class CohortSerializer(_Redefinition):
    n_subjects = serializers.IntegerField(read_only=True)

    class Meta:
        model = Cohort
        fields = ("id", "name", *Cohort.editable_fields, "n_subjects", "reason")


class Cohorts(Redefinable):
    key, serializer_class = "cohorts", CohortSerializer


class MarkerSerializer(_Redefinition):
    n_values = serializers.IntegerField(read_only=True)

    class Meta:
        model = Marker
        fields = ("id", "name", *Marker.editable_fields, "n_values", "reason")


class Markers(Redefinable):
    key, serializer_class = "markers", MarkerSerializer


class VariableSerializer(_Redefinition):
    class Meta:
        model = Variable
        fields = ("id", "name", "role", *Variable.editable_fields, "reason")
        read_only_fields = ("role",)


class Variables(Redefinable):
    key, serializer_class = "variables", VariableSerializer


class SubjectSerializer(serializers.ModelSerializer):
    cohort = serializers.CharField(source="cohort.name")

    class Meta:
        model = Subject
        fields: tuple[str, ...] = ("id", "code", "cohort")


class SampleSerializer(serializers.ModelSerializer):
    subject = serializers.CharField(source="subject.code", allow_null=True)
    cohort = serializers.CharField(source="subject.cohort.name", allow_null=True)

    class Meta:
        model = Sample
        fields: tuple[str, ...] = ("id", "code", "type", "subject", "cohort", "visit", "collected_at")


class OpenSubjectSerializer(SubjectSerializer):
    samples = SampleSerializer(many=True, source="samples.all.real")
    excluded = serializers.SerializerMethodField()

    class Meta(SubjectSerializer.Meta):
        fields = (*SubjectSerializer.Meta.fields, "excluded", "samples")

    def get_excluded(self, subject: Subject) -> bool:
        return amendments.is_excluded(subject)


class Subjects(Records):
    key = "subjects"

    def get_serializer_class(self) -> type[SubjectSerializer]:
        return SubjectSerializer if self.action == "list" else OpenSubjectSerializer


class OpenSampleSerializer(SampleSerializer):
    excluded = serializers.BooleanField()
    clinical = serializers.DictField(child=serializers.CharField(allow_null=True))

    class Meta(SampleSerializer.Meta):
        fields = (*SampleSerializer.Meta.fields, "excluded", "clinical")


class ResultSerializer(serializers.Serializer):
    marker = serializers.CharField(source="marker.name")
    sample = serializers.CharField(source="reading.sample.code")
    value = serializers.FloatField(allow_null=True, help_text="For a result beyond a limit, the limit.")
    qualifier = serializers.CharField()
    corrected = serializers.BooleanField()
    excluded = serializers.BooleanField()
    reading = serializers.IntegerField(source="reading.pk")
    run = serializers.IntegerField(source="reading.run_id")
    line = serializers.IntegerField(source="reading.line")
    replicate = serializers.CharField(source="reading.replicate")
    plate = serializers.CharField(source="reading.plate")
    well = serializers.CharField(source="reading.well")
    dilution = serializers.FloatField(source="reading.dilution", allow_null=True)
    nominal = serializers.FloatField(source="reading.nominal", allow_null=True)


lists_results = extend_schema_view(values=extend_schema(responses=ResultSerializer(many=True), filters=False))


@lists_results
class Samples(Records):
    key, serializer_class = "samples", SampleSerializer

    @extend_schema(responses=OpenSampleSerializer)
    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        sample = self.get_object()
        facts = records.facts_of(self.study, [sample], list(self.study.variables.order_by("pk")))[sample.pk]
        sample.excluded, sample.clinical = facts.excluded, facts.clinical
        return Response(OpenSampleSerializer(sample).data)

    @action(detail=True)
    def values(self, request: Request, study_id: int, pk: int) -> Response:
        """The sample's results as they stand after corrections, paged by marker."""
        sample = self.get_object()
        found = records.results_of(
            self.study, list(records.readings_of(sample)), self.page_of(records.markers_of(sample))
        )
        return self.get_paginated_response(ResultSerializer(found, many=True).data)


class MeasurementSerializer(serializers.ModelSerializer):
    marker = serializers.CharField(source="marker.name")

    class Meta:
        model = Measurement
        fields = ("id", "marker", "run", "n_values", "hash")


@lists_results
class Measurements(Records):
    key, serializer_class = "measurements", MeasurementSerializer

    @action(detail=True)
    def values(self, request: Request, study_id: int, pk: int) -> Response:
        """One marker's results in one run, as they stand after corrections."""
        measurement = self.get_object()
        found = records.results_of(self.study, self.page_of(records.readings_of(measurement)), [measurement.marker])
        return self.get_paginated_response(ResultSerializer(found, many=True).data)


class RunSerializer(serializers.ModelSerializer):
    mapping = serializers.JSONField()
    imported_by = serializers.EmailField(source="imported_by.email")

    class Meta:
        model = Run
        exclude = ("study",)


class Runs(Records):
    key, serializer_class = "runs", RunSerializer

    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    @action(detail=True)
    def original(self, request: Request, study_id: int, pk: int) -> Any:
        """The file, byte for byte as it was uploaded."""
        return download_original(self.get_object())
