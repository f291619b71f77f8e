import secrets

from django.db import models
from django.urls import reverse

from accounts.models import User
from audit.storage import Attested


class Phase(models.TextChoices):
    DISCOVERY = "discovery", "Discovery"
    ANALYTICAL_VALIDATION = "analytical_validation", "Analytical validation"
    CLINICAL_VALIDATION = "clinical_validation", "Clinical validation"
    CLINICAL_UTILITY = "clinical_utility", "Clinical utility"
    IMPLEMENTATION = "implementation", "Implementation"


class BiomarkerType(models.TextChoices):
    SCREENING = "screening"
    DIAGNOSTIC = "diagnostic"
    PROGNOSTIC = "prognostic"
    PREDICTIVE = "predictive"
    MONITORING = "monitoring"
    RISK = "risk"
    RESPONSE = "response"


class Role(models.TextChoices):
    OWNER = "owner"
    ANALYST = "analyst"
    LAB = "lab"
    REVIEWER = "reviewer"
    VIEWER = "viewer"


def new_chain() -> str:
    """Random, so that a study in a fresh database never inherits another's record in the data folder."""
    return f"study-{secrets.token_hex(12)}"


class StudyQuerySet(models.QuerySet["Study"]):
    def visible_to(self, user: User) -> "StudyQuerySet":
        """Each with the user's `role` in it."""
        return self.filter(memberships__user=user).annotate(**{"role": models.F("memberships__role")})


class Study(Attested):
    """One intended use of a biomarker."""

    name = models.CharField(max_length=200)
    biomarker_type = models.CharField(max_length=16, choices=BiomarkerType, default=BiomarkerType.DIAGNOSTIC)
    condition = models.CharField(max_length=200, blank=True, help_text="What the test should detect or predict.")
    population = models.CharField(max_length=500, blank=True, help_text="Who will be tested.")
    specimen = models.CharField(max_length=200, blank=True, help_text="Such as plasma or urine.")
    intended_use = models.TextField(max_length=2000, blank=True, help_text="The decision that a result will inform.")
    reference_standard = models.CharField(max_length=500, blank=True, help_text="How the true diagnosis was made.")
    description = models.TextField(max_length=5000, blank=True, help_text="Background, and credit for the data.")
    phase = models.CharField(max_length=32, choices=Phase, default=Phase.DISCOVERY)
    chain = models.CharField(max_length=64, unique=True, default=new_chain, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    role: str  # the reader's, where `visible_to` found the study

    objects = StudyQuerySet.as_manager()
    editable_fields = (
        "name",
        "biomarker_type",
        "condition",
        "population",
        "specimen",
        "intended_use",
        "reference_standard",
        "description",
        "phase",
    )
    attested_fields = (*editable_fields, "chain", "created_at")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])

    @property
    def facts(self) -> list[tuple[str, str]]:
        """The intended use, as far as it has been stated."""
        facts = [
            ("Biomarker type", self.get_biomarker_type_display()),
            ("Condition", self.condition),
            ("Population", self.population),
            ("Specimen", self.specimen),
            ("Intended use", self.intended_use),
            ("Reference standard", self.reference_standard),
        ]
        return [(label, text) for label, text in facts if text]


class Membership(Attested):
    study = models.ForeignKey(Study, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    attested_fields = ("study_id", "user_id", "role")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_role_per_member")]

    def __str__(self) -> str:
        return f"{self.user} as {self.role}"


class Invitation(Attested):
    """Open until it is accepted, withdrawn or expired. Only the hash of its link is kept."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="invitations")
    email = models.EmailField()
    role = models.CharField(max_length=16, choices=Role)
    token_hash = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()

    attested_fields = ("study_id", "email", "role", "token_hash", "invited_by_id", "expires_at")

    def __str__(self) -> str:
        return f"{self.email} as {self.role}"
