from django.db import models

from accounts.models import User
from audit.hashing import new_salt
from audit.storage import Attested, append_only
from studies.models.choices import choices_of
from studies.models.columns import Marker, Variable
from studies.models.runs import Reading
from studies.models.samples import Cohort, Sample, Subject
from studies.models.study import Study
from studies.readers.table import Qualifier


class Amendment(Attested):
    """A later word on stored data, which itself stays as it is. `studies.values` resolves them; the last one wins.

    | Kind                     | Names                                                      |
    | correction               | sample, reading and marker; or sample or subject, variable |
    | exclusion, reinstatement | subject; or sample; or sample, reading and marker          |
    | redefinition             | the marker, variable or cohort whose description changed   |
    """

    class Kind(models.TextChoices):
        CORRECTION = "correction"
        EXCLUSION = "exclusion"
        REINSTATEMENT = "reinstatement"
        REDEFINITION = "redefinition"

    study = models.ForeignKey(Study, models.PROTECT, related_name="amendments")
    kind = models.CharField(max_length=16, choices=Kind)
    cohort = models.ForeignKey(Cohort, models.PROTECT, null=True, related_name="+", db_index=False)
    subject = models.ForeignKey(Subject, models.PROTECT, null=True, related_name="+")
    sample = models.ForeignKey(Sample, models.PROTECT, null=True, related_name="+")
    reading = models.ForeignKey(Reading, models.PROTECT, null=True, related_name="+", db_index=False)
    marker = models.ForeignKey(Marker, models.PROTECT, null=True, related_name="+")
    variable = models.ForeignKey(Variable, models.PROTECT, null=True, related_name="+")
    value = models.FloatField(null=True)
    qualifier = models.SmallIntegerField(choices=choices_of(Qualifier), null=True)
    text = models.TextField(blank=True)  # a clinical variable's new value; empty for a gap
    summary = models.TextField()
    reason = models.TextField(max_length=2000)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    salt = models.CharField(max_length=32, default=new_salt)

    attested_fields = (
        *("salt", "study_id", "kind", "cohort_id", "subject_id", "sample_id", "reading_id", "marker_id"),
        *("variable_id", "value", "qualifier", "text", "summary", "reason", "author_id", "created_at"),
    )

    class Meta:
        triggers = append_only()

    def __str__(self) -> str:
        return self.summary
