from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response

from reports.content import SCOPES
from reports.downloads import download_report
from reports.formats import FORMATS
from reports.verification import verify_study
from studies.api.base import StudyViewSet


class ReportQuery(serializers.Serializer):
    format = serializers.ChoiceField(
        list(FORMATS), default="pdf", error_messages={"invalid_choice": f"The formats are {' and '.join(FORMATS)}."}
    )
    phase = serializers.ChoiceField(SCOPES, default=None, help_text="By default, the study's current phase.")


class AnyAccept(DefaultContentNegotiation):
    """`format` chooses the file, so `Accept: application/pdf` must not be refused for not being JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class Report(StudyViewSet):
    content_negotiation_class = AnyAccept

    @extend_schema(parameters=[ReportQuery], responses={(200, "application/pdf"): bytes, (200, "text/html"): str})
    def retrieve(self, request: Request, study_id: int) -> HttpResponse:
        study, query = self.study, ReportQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        return download_report(study, reader=self.user, scope=asked["phase"] or study.phase, extension=asked["format"])


class VerificationSerializer(serializers.Serializer):
    summary = serializers.CharField()
    findings = serializers.ListField(child=serializers.CharField(), help_text="Empty when all is intact.")


class Verification(StudyViewSet):
    serializer_class = VerificationSerializer

    def retrieve(self, request: Request, study_id: int) -> Response:
        """Check the study's chain, and every record against its event."""
        return Response(VerificationSerializer(verify_study(self.study)).data)
