from studies.models.amendments import Amendment
from studies.models.columns import Marker, Variable
from studies.models.runs import Measurement, Observation, OriginalChunk, Reading, Run
from studies.models.samples import Cohort, Sample, Subject
from studies.models.study import Invitation, Membership, Phase, Role, Study
from studies.models.uploads import Import, Upload, UploadChunk

__all__ = [
    "Amendment",
    "Cohort",
    "Import",
    "Invitation",
    "Marker",
    "Measurement",
    "Membership",
    "Observation",
    "OriginalChunk",
    "Phase",
    "Reading",
    "Role",
    "Run",
    "Sample",
    "Study",
    "Subject",
    "Upload",
    "UploadChunk",
    "Variable",
]
