from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from audit.hashing import new_salt
from audit.storage import Attested, ExactJSONField, append_only
from jobs.models import Job
from studies.models import Phase, Study


class IdsField(ArrayField):
    """Sent as one literal. Django would prepare the ids one by one, under the study's lock."""

    def get_db_prep_value(self, value: list[int], connection: Any, prepared: bool = False) -> str:
        return f"{{{','.join(map(str, value))}}}"


class Analysis(Attested):
    """One question put to a study's data. Its model runs are the versions of the answer."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="analyses")
    kind = models.CharField(max_length=64)
    phase = models.CharField(max_length=32, choices=Phase)

    attested_fields = ("study_id", "kind", "phase")

    class Meta:
        triggers = append_only()

    def __str__(self) -> str:
        return self.kind


class Snapshot(Attested):
    """The records that a model run uses, fixed when it is requested. It copies no values."""

    last_run = models.BigIntegerField()
    last_amendment = models.BigIntegerField()
    manifest = ExactJSONField()  # how each column was described, and the hash of each record
    # What a later record must touch to make the result stale.
    marker_ids = ArrayField(models.BigIntegerField())
    variable_ids = ArrayField(models.BigIntegerField())
    selecting_marker_ids = ArrayField(models.BigIntegerField())
    selecting_variable_ids = ArrayField(models.BigIntegerField())
    cohort_ids = ArrayField(models.BigIntegerField())
    closed_to_other_cohorts = models.BooleanField()
    sample_ids = IdsField(models.BigIntegerField())

    attested_fields = (
        *("last_run", "last_amendment", "manifest", "marker_ids", "variable_ids", "selecting_marker_ids"),
        *("selecting_variable_ids", "cohort_ids", "closed_to_other_cohorts", "sample_ids"),
    )

    class Meta:
        triggers = append_only()

    def __str__(self) -> str:
        return f"data up to run {self.last_run}"


class ModelRun(Attested):
    """One version of an analysis, as it was requested. Its state is in its job."""

    job = models.OneToOneField(Job, models.PROTECT, primary_key=True)
    analysis = models.ForeignKey(Analysis, models.PROTECT, related_name="runs", db_index=False)
    version = models.PositiveIntegerField()
    title = models.TextField()
    subtitle = models.TextField()
    parameters = ExactJSONField()  # with defaults and seed, so that it means the same after a default changes
    parameters_hash = models.CharField(max_length=64, db_index=True)
    snapshot = models.OneToOneField(Snapshot, models.PROTECT, related_name="run")
    snapshot_hash = models.CharField(max_length=64)

    attested_fields = (
        *("analysis_id", "version", "title", "subtitle", "parameters", "parameters_hash"),
        *("snapshot_id", "snapshot_hash", "job.requested_by_id", "job.requested_at"),
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["analysis", "version"], name="one_run_per_version")]
        triggers = append_only()

    def __str__(self) -> str:
        return f"{self.title} of {self.subtitle}, version {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("analysis", args=[self.analysis.study_id, self.pk])


class Result(Attested):
    run = models.OneToOneField(ModelRun, models.PROTECT, primary_key=True, related_name="result")
    kind_version = models.PositiveIntegerField()
    libraries = ExactJSONField()
    headline = models.TextField()  # the first block's text, so that a list need not read the rest
    raw = ExactJSONField()
    blocks = ExactJSONField()
    salt = models.CharField(max_length=32, default=new_salt)

    attested_fields = ("salt", "kind_version", "libraries", "headline", "raw", "blocks")

    class Meta:
        triggers = append_only()

    def __str__(self) -> str:
        return str(self.run)


class ReportChoice(Attested):
    """Without one, a report shows the analysis's latest successful version."""

    analysis = models.OneToOneField(Analysis, models.PROTECT, primary_key=True, related_name="report_choice")
    run = models.ForeignKey(ModelRun, models.PROTECT, null=True, related_name="+")  # null leaves it out

    attested_fields = ("run_id",)

    def __str__(self) -> str:
        return str(self.run or "left out of the report")
