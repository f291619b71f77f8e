"""Corrections and exclusions. Samples, subjects and columns go by the names in the user's file."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from jobs.refusal import Refusal
from studies.api.base import Strict, StudyViewSet
from studies.api.records import Records
from studies.columns import Columns
from studies.models import Amendment, Marker, Study, Variable
from studies.services import amendments


class AmendmentSerializer(serializers.ModelSerializer):
    author = serializers.EmailField(source="author.email")

    class Meta:
        model = Amendment
        fields = ("id", "kind", "summary", "reason", "author", "created_at", "subject", "sample", "reading")


class Amendments(Records):
    key, serializer_class = "amendments", AmendmentSerializer


class _Reasoned(Strict):
    reading = serializers.IntegerField(default=None, help_text="Needed where the sample has replicates.")
    reason = serializers.CharField(max_length=2000)


class CorrectionSerializer(_Reasoned):
    sample = serializers.CharField()
    column = serializers.CharField(help_text="A marker or a clinical variable.")
    value = serializers.CharField(allow_blank=True, allow_null=True, help_text="Such as 4.2 or <0.5; null for a gap.")
    new_level = serializers.BooleanField(default=False, help_text="Allows a level that an outcome does not have yet.")


class ExclusionSerializer(_Reasoned):
    sample = serializers.CharField(default=None)
    subject = serializers.CharField(default=None, help_text="In place of `sample`: all of a subject's samples.")
    marker = serializers.CharField(default=None, help_text="With `sample`: that one result.")
    excluded = serializers.BooleanField(default=True, help_text="False reinstates.")


def _by_code(study: Study, field: str, code: str) -> Any:
    found = (study.samples if field == "sample" else study.subjects).filter(code=code).first()
    if found is None:
        raise Refusal(f"The study has no {field} “{code[:200]}”.", field=field)
    return found


class Corrections(StudyViewSet):
    @extend_schema(request=CorrectionSerializer, responses={201: AmendmentSerializer})
    def create(self, request: Request, study_id: int) -> Response:
        study, given = self.study, self.given(CorrectionSerializer)
        column = Columns(study).find(given["column"], "column")
        common = {
            "sample": _by_code(study, "sample", given["sample"]),
            "value": given["value"] or "",
            "reason": given["reason"],
        }
        if isinstance(column, Marker):
            made = amendments.correct_result(actor=self.user, marker=column, reading_id=given["reading"], **common)
        elif given["reading"] is not None:
            raise Refusal(f"{column} is a clinical variable, which has no readings.", field="reading")
        else:
            made = amendments.correct_clinical_value(
                actor=self.user, variable=column, new_level=given["new_level"], **common
            )
        return Response(AmendmentSerializer(made).data, status=201)


class Exclusions(StudyViewSet):
    @extend_schema(request=ExclusionSerializer, responses={201: AmendmentSerializer})
    def create(self, request: Request, study_id: int) -> Response:
        study, given = self.study, self.given(ExclusionSerializer)
        if (given["sample"] is None) == (given["subject"] is None):
            raise Refusal("Name either a sample or a subject.", field="sample")
        marker = Columns(study).find(given["marker"], "marker") if given["marker"] else None
        if isinstance(marker, Variable) or (given["reading"] and not marker):
            raise Refusal(
                "To exclude one result, name its marker. A clinical value is corrected to null.", field="marker"
            )
        field = "sample" if given["sample"] else "subject"
        made = amendments.set_excluded(
            actor=self.user,
            target=_by_code(study, field, given[field]),
            marker=marker,
            reading_id=given["reading"],
            excluded=given["excluded"],
            reason=given["reason"],
        )
        return Response(AmendmentSerializer(made).data, status=201)
