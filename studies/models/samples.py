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


class SampleQuerySet(models.QuerySet["Sample"]):
    def superseded(self, last_run: int | None = None) -> "SampleQuerySet":
        """Stand-ins that were never measured, and whose subject has since got a real sample."""
        before = {} if last_run is None else {"first_run__lte": last_run}
        others = Sample.objects.filter(subject=models.OuterRef("subject"), stands_in=False, **before)
        measured = Sample.objects.filter(
            pk=models.OuterRef("pk"),
            readings__run__n_values__gt=0,
            **({} if last_run is None else {"readings__run__lte": last_run}),
        )
        return self.filter(models.Exists(others), ~models.Exists(measured), stands_in=True)

    def real(self) -> "SampleQuerySet":
        return self.exclude(pk__in=self.superseded())


class Sample(models.Model):
    """Blanks, calibrators and quality controls have no subject."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="samples", db_index=False)
    subject = models.ForeignKey(Subject, models.PROTECT, null=True, related_name="samples")
    code = models.TextField()
    type = models.CharField(max_length=16, choices=choices_of(SampleType))
    visit = models.TextField(blank=True)
    collected_at = models.DateTimeField(null=True)
    # Made for a subject who is known only from a clinical sheet, so that they can be analysed and corrected.
    stands_in = models.BooleanField(default=False)
    first_run = models.ForeignKey("Run", models.PROTECT, related_name="new_samples")

    objects = SampleQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="one_sample_per_code")]
        triggers = append_only()

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("sample", args=[self.study_id, self.pk])
