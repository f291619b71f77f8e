from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from analysis import selectors, services, staleness
from analysis.kinds import KINDS
from analysis.kinds.shared.parameters import EvaluationParameters
from analysis.models import ModelRun
from jobs.serializers import JobSerializer
from studies.api.base import SignedInViewSet, Strict, StudyViewSet
from studies.models import Phase, Study


class KindSerializer(serializers.Serializer):
    key = serializers.CharField()
    version = serializers.IntegerField()
    title = serializers.CharField()
    question = serializers.CharField()
    parameters = serializers.JSONField(help_text="As a JSON Schema.")
    example = serializers.JSONField(help_text="Parameters for the example study.")


class Kinds(SignedInViewSet):
    serializer_class, pagination_class, filter_backends = KindSerializer, None, ()

    def list(self, request: Request) -> Response:
        kinds = [vars(kind) | {"parameters": kind.parameters.model_json_schema()} for kind in KINDS.values()]
        return Response(KindSerializer(kinds, many=True).data)


class AnalysisSerializer(JobSerializer):
    """One version of an analysis."""

    study = serializers.IntegerField(source="analysis.study_id")
    analysis = serializers.IntegerField(source="analysis_id", help_text="The same for all versions.")
    version = serializers.IntegerField()
    kind = serializers.CharField(source="analysis.kind")
    phase = serializers.CharField(source="analysis.phase")
    title = serializers.CharField(source="__str__")
    parameters = serializers.JSONField()
    headline = serializers.CharField(allow_null=True)
    stale = serializers.SerializerMethodField()

    def get_stale(self, run: ModelRun) -> bool:
        return run.pk in self.context.get("stale", ())


class SnapshotSerializer(serializers.Serializer):
    hash = serializers.CharField(source="snapshot_hash")
    manifest = serializers.JSONField(source="snapshot.manifest")


class OpenAnalysisSerializer(AnalysisSerializer):
    stale_because = serializers.ListField(child=serializers.CharField(), read_only=True)
    result = serializers.JSONField(source="result.raw", allow_null=True, help_text="At full precision.")
    blocks = serializers.JSONField(source="result.blocks", allow_null=True, help_text="As page and PDF show it.")
    kind_version = serializers.IntegerField(source="result.kind_version", allow_null=True)
    libraries = serializers.JSONField(source="result.libraries", allow_null=True)
    snapshot = SnapshotSerializer(source="*")


def described(run: ModelRun) -> dict[str, Any]:
    """Everything about one version. Until its job has succeeded, the result's fields are null."""
    causes = staleness.causes_of(run.pk) if run.job.succeeded else []
    run.stale_because = causes  # type: ignore[attr-defined]
    return OpenAnalysisSerializer(run, context={"stale": [run.pk] if causes else []}).data


@extend_schema_field({"type": "object", "description": "As `kinds/` gives them for this kind."})
class ParametersField(serializers.DictField):
    pass


class RequestSerializer(Strict):
    kind = serializers.ChoiceField(
        list(KINDS), error_messages={"invalid_choice": f"There is no such kind. The kinds are {', '.join(KINDS)}."}
    )
    parameters = ParametersField()
    phase = serializers.ChoiceField(Phase.choices, default=None, help_text="By default, the study's.")
    revises = serializers.IntegerField(default=None, help_text="The id of any version, to add the next one to.")


class ReportChoiceSerializer(Strict):
    show = serializers.ChoiceField(["this", "latest", "nothing"])


class RerunSerializer(serializers.Serializer):
    started = AnalysisSerializer(many=True)
    refused = serializers.ListField(child=serializers.CharField())


class Analyses(SignedInViewSet):
    queryset, serializer_class = ModelRun.objects.none(), AnalysisSerializer

    def get_queryset(self) -> QuerySet[ModelRun]:
        return selectors.model_runs().filter(analysis__study__in=Study.objects.visible_to(self.user))

    def accepted(self, run: ModelRun) -> Response:
        return Response(AnalysisSerializer(run).data, status=202, headers={"Location": f"/api/v1/analyses/{run.pk}/"})

    @extend_schema(responses=OpenAnalysisSerializer)
    def retrieve(self, request: Request, **ids: int) -> Response:
        return Response(described(self.get_object()))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **ids: int) -> Response:
        run = self.get_object()
        services.cancel_analysis(actor=self.user, run=run)
        return Response(AnalysisSerializer(run).data)

    @extend_schema(request=None, responses={202: AnalysisSerializer})
    @action(detail=True, methods=["post"])
    def rerun(self, request: Request, **ids: int) -> Response:
        """The next version: the same parameters and seed on today's data."""
        return self.accepted(services.rerun(actor=self.user, run=self.get_object()))

    @extend_schema(request=ReportChoiceSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def report(self, request: Request, **ids: int) -> Response:
        """Choose what reports show of this analysis."""
        services.choose_for_report(actor=self.user, run=self.get_object(), **self.given(ReportChoiceSerializer))
        return Response(status=204)


class StudyAnalyses(Analyses, StudyViewSet):
    search_fields = selectors.SEARCH_FIELDS

    def get_queryset(self) -> QuerySet[ModelRun]:
        return selectors.runs_of(self.study)

    def list(self, request: Request, study_id: int) -> Response:
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        stale = staleness.stale_runs(run.pk for run in page if run.job.succeeded)
        return self.get_paginated_response(AnalysisSerializer(page, many=True, context={"stale": stale}).data)

    @extend_schema(request=RequestSerializer, responses={202: AnalysisSerializer})
    def create(self, request: Request, study_id: int) -> Response:
        study, given = self.study, self.given(RequestSerializer)
        revises = given["revises"] and get_object_or_404(self.get_queryset(), pk=given["revises"]).analysis
        run = services.request_analysis(
            actor=self.user,
            study=study,
            kind=KINDS[given["kind"]],
            parameters=given["parameters"],
            phase=given["phase"],
            revises=revises or None,
        )
        return self.accepted(run)

    @extend_schema(request=EvaluationParameters, responses={202: AnalysisSerializer(many=True)}, filters=False)
    @action(detail=False, methods=["post"], pagination_class=None)
    def evaluate(self, request: Request, study_id: int) -> Response:
        """Run the standard set: ROC, cut-off, logistic regression and its validation."""
        runs = services.evaluate_markers(actor=self.user, study=self.study, parameters=request.data)
        return Response(AnalysisSerializer(runs, many=True).data, status=202)

    @extend_schema(request=None, responses={202: RerunSerializer})
    @action(detail=False, methods=["post"], url_path="rerun-stale")
    def rerun_stale(self, request: Request, study_id: int) -> Response:
        started, refused = services.rerun_stale(actor=self.user, study=self.study)
        return Response(RerunSerializer({"started": started, "refused": refused}).data, status=202)
