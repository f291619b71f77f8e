from django.db import models
from django.urls import reverse

from audit.storage import Attested, append_only
from studies.models.choices import choices_of
from studies.models.study import Study
from studies.readers.table import SampleType


class Cohort(Attested):
    class Purpose(models.TextChoices):
        DEVELOPMENT = "development"
        VALIDATION = "validation"

    class Design(models.TextChoices):
        CASE_CONTROL = "case_control", "Case-control"
        CONSECUTIVE = "consecutive"

    study = models.ForeignKey(Study, models.PROTECT, related_name="cohorts")
    name = models.CharField(max_length=200)
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.DEVELOPMENT)
    design = models.CharField(
        max_length=16,
        choices=Design,
        default=Design.CASE_CONTROL,
        help_text="Only in a consecutive cohort is the share of cases taken for a prevalence.",
    )

    editable_fields = ("purpose", "design")
    analysed_fields = ("design",)
    attested_fields = ("study_id", "name", "purpose", "design")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_cohort_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("cohort", args=[self.study_id, self.pk])


class Subject(models.Model):
    """A person, known by a code and never by name. Its hash is part of that of the run that brought it."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="subjects", db_index=False)
    cohort = models.ForeignKey(Cohort, models.PROTECT, related_name="subjects")
    code = models.TextField()
    first_run = models.ForeignKey("Run", models.PROTECT, related_name="new_subjects")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_subject_per_code")]
        triggers = append_only()

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("subject", args=[self.study_id, self.pk])


class Sample(models.Model):
    """Blanks, calibrators and quality controls have no subject."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="samples", db_index=False)
    subject = models.ForeignKey(Subject, models.PROTECT, null=True, related_name="samples")
    code = models.TextField()
    type = models.CharField(max_length=16, choices=choices_of(SampleType))
    visit = models.TextField(blank=True)
    collected_at = models.DateTimeField(null=True)
    first_run = models.ForeignKey("Run", models.PROTECT, related_name="new_samples")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_sample_per_code")]
        triggers = append_only()

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("sample", args=[self.study_id, self.pk])
