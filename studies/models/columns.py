"""What the columns of a study's files are. A name is one marker or one variable, whatever its letter case."""

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse

from audit.storage import Attested
from studies.models.choices import choices_of
from studies.models.study import Study
from studies.readers.limits import MAX_UNIT_LENGTH
from studies.readers.table import BelongsTo, Scale, VariableType


class Marker(Attested):
    """One assay. Two markers may measure one analyte."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="markers", db_index=False)
    name = models.CharField(max_length=200)
    analyte = models.CharField(max_length=200, blank=True, help_text="What the assay measures.")
    unit = models.CharField(max_length=MAX_UNIT_LENGTH, blank=True, help_text="A label: no value is converted.")
    scale = models.CharField(
        max_length=16,
        choices=choices_of(Scale),
        default=Scale.LINEAR.value,
        help_text="On the Cq scale, “not detected” is the high end.",
    )
    lower_limit = models.FloatField(null=True, blank=True, help_text="The limit meant by a result such as “<LOD”.")
    upper_limit = models.FloatField(null=True, blank=True, help_text="For Cq, the last cycle.")

    editable_fields = ("analyte", "unit", "scale", "lower_limit", "upper_limit")
    analysed_fields = ("name", "unit", "scale", "lower_limit", "upper_limit")
    attested_fields = ("study_id", "name", "analyte", "unit", "scale", "lower_limit", "upper_limit")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_marker_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("marker", args=[self.study_id, self.pk])

    def clean(self) -> None:
        if self.lower_limit is not None and self.upper_limit is not None and self.lower_limit >= self.upper_limit:
            raise ValidationError({"upper_limit": "The upper limit must be above the lower one."})


class Variable(Attested):
    """A clinical variable."""

    class Role(models.TextChoices):
        CLINICAL = "clinical"
        OUTCOME = "outcome"
        COHORT = "cohort"  # has no values of its own: it reads each subject's cohort

    study = models.ForeignKey(Study, models.PROTECT, related_name="variables", db_index=False)
    name = models.CharField(max_length=200)
    role = models.CharField(max_length=16, choices=Role, default=Role.CLINICAL)
    type = models.CharField(
        max_length=16,
        choices=choices_of(VariableType),
        help_text="Models treat a nominal variable's numbers as levels.",
    )
    belongs_to = models.CharField(
        max_length=16, choices=choices_of(BelongsTo), help_text="A subject's value holds for all of their samples."
    )
    ignore_case = models.BooleanField(default=True, help_text="Read “Case” and “case” as one level.")

    editable_fields = ("type", "belongs_to", "ignore_case")
    analysed_fields = ("name", "role", "type", "belongs_to", "ignore_case")
    attested_fields = ("study_id", "name", "role", "type", "belongs_to", "ignore_case")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_variable_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("variable", args=[self.study_id, self.pk])

    @property
    def holds_amounts(self) -> bool:
        return self.type in (VariableType.CONTINUOUS, VariableType.DISCRETE)
