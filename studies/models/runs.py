"""What one file brought. None of it is ever changed."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from accounts.models import User
from audit.hashing import new_salt
from audit.storage import Attested, ExactJSONField, append_only
from studies.models.columns import Marker, Variable
from studies.models.samples import Sample
from studies.models.study import Study


class Run(Attested):
    study = models.ForeignKey(Study, models.PROTECT, related_name="runs")
    file_name = models.CharField(max_length=255)
    file_size = models.PositiveBigIntegerField()
    file_hash = models.CharField(max_length=64)
    mapping = ExactJSONField()
    instrument = models.CharField(max_length=200, blank=True)
    lot = models.CharField(max_length=200, blank=True)
    operator = models.CharField(max_length=200, blank=True)
    measured_at = models.DateTimeField(null=True)
    n_readings = models.PositiveIntegerField()
    n_values = models.PositiveBigIntegerField()
    imported_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    imported_at = models.DateTimeField(auto_now_add=True)

    attested_fields = (
        *("study_id", "file_name", "file_size", "file_hash", "mapping", "instrument", "lot", "operator"),
        *("measured_at", "n_readings", "n_values", "imported_by_id", "imported_at"),
    )

    class Meta:
        triggers = append_only()

    def __str__(self) -> str:
        sheet = isinstance(self.mapping, dict) and self.mapping.get("sheet")
        return f"{self.file_name}, sheet {sheet}" if sheet else self.file_name

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.study_id, self.pk])


class OriginalChunk(models.Model):
    """A compressed piece of the file as it was uploaded. The pieces follow in the order of their ids."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="chunks")
    data = models.BinaryField()

    class Meta:
        triggers = append_only()

    def __str__(self) -> str:
        return f"chunk {self.pk}"


class Reading(models.Model):
    """What one position in a run's arrays is."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="readings", db_index=False)
    position = models.PositiveIntegerField()  # from zero
    sample = models.ForeignKey(Sample, models.PROTECT, related_name="readings")
    line = models.PositiveIntegerField()
    replicate = models.TextField(blank=True)
    plate = models.TextField(blank=True)
    well = models.TextField(blank=True)
    dilution = models.FloatField(null=True)
    nominal = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_reading_per_position")]
        triggers = append_only()

    def __str__(self) -> str:
        return f"line {self.line} of {self.run}"


class _WithoutArrays(models.Manager["Measurement"]):
    """The arrays are read as bytes by `studies.arrays`. As Python lists they would be ten times slower."""

    def get_queryset(self) -> models.QuerySet["Measurement"]:
        return super().get_queryset().defer("values", "qualifiers")


class Measurement(models.Model):
    """One marker's values in one run, aligned with the run's readings."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="measurements", db_index=False)
    marker = models.ForeignKey(Marker, models.PROTECT, related_name="measurements")
    values = ArrayField(models.FloatField())  # the limit for a result beyond one; NaN where there is no number
    qualifiers = ArrayField(models.SmallIntegerField())
    n_values = models.PositiveIntegerField()  # all but the gaps
    hash = models.CharField(max_length=64)  # kept here so that a snapshot need not read the arrays

    objects = _WithoutArrays()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "marker"], name="one_measurement_per_marker")]
        triggers = append_only()

    def __str__(self) -> str:
        return f"{self.marker} in {self.run}"

    def get_absolute_url(self) -> str:
        return reverse("measurement", args=[self.run.study_id, self.pk])


class Observation(Attested):
    """One clinical variable's values in one run, aligned with its readings. Null where the run adds nothing new."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="observations")
    variable = models.ForeignKey(Variable, models.PROTECT, related_name="observations")
    values = ArrayField(models.TextField(null=True))
    salt = models.CharField(max_length=32, default=new_salt)

    attested_fields = ("salt", "run_id", "variable_id", "values")

    class Meta:
        triggers = append_only()

    def __str__(self) -> str:
        return f"{self.variable} in {self.run}"
