from rest_framework import serializers

from jobs.models import Status


class JobSerializer(serializers.Serializer):
    """For a model whose primary key is its `job`."""

    id = serializers.IntegerField(source="pk")
    status = serializers.ChoiceField(Status.choices, source="job.status")
    progress = serializers.FloatField(source="job.progress", help_text="From 0 to 1.")
    error = serializers.JSONField(
        source="job.error", allow_null=True, help_text="`detail`, and `errors` that name each field, line or cell."
    )
    requested_by = serializers.EmailField(source="job.requested_by.email")
    requested_at = serializers.DateTimeField(source="job.requested_at")
    finished_at = serializers.DateTimeField(source="job.finished_at", allow_null=True)
