"""What every reader yields: one row per reading, and columns aligned with the rows."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum

import numpy as np
from numpy.typing import NDArray


class Qualifier(IntEnum):
    """Stored as a number beside each value, so the numbers never change."""

    MEASURED = 0
    BELOW_LIMIT = 1
    ABOVE_LIMIT = 2
    NOT_DETECTED = 3
    FAILED = 4
    MISSING = 5


class Scale(StrEnum):
    LINEAR = "linear"
    LOG2 = "log2"
    CQ = "cq"


class VariableType(StrEnum):
    CONTINUOUS = "continuous"
    DISCRETE = "discrete"
    BINARY = "binary"
    NOMINAL = "nominal"
    ORDINAL = "ordinal"


class BelongsTo(StrEnum):
    SAMPLE = "sample"
    SUBJECT = "subject"


class SampleType(StrEnum):
    """Only a specimen has a subject."""

    SPECIMEN = "specimen"
    BLANK = "blank"
    CALIBRATOR = "calibrator"
    QUALITY_CONTROL = "quality_control"


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    sample: str
    subject: str | None  # the sample's own id where the file names no subjects; None for a blank, calibrator or control
    sample_type: SampleType = SampleType.SPECIMEN
    cohort: str = ""
    visit: str = ""
    collected_at: datetime | None = None  # aware; a time without a zone is read as UTC
    replicate: str = ""
    plate: str = ""
    well: str = ""
    dilution: float | None = None
    nominal: float | None = None


@dataclass(frozen=True)
class MarkerColumn:
    name: str
    letter: str  # the column's letter in the file, for naming a cell
    unit: str
    scale: Scale
    values: NDArray[np.float64]  # the limit where a result lies beyond one; NaN where the cell holds no number
    qualifiers: NDArray[np.uint8]


@dataclass(frozen=True)
class VariableColumn:
    name: str
    letter: str
    type: VariableType
    belongs_to: BelongsTo
    ignore_case: bool  # whether "Case" and "case" are one level
    values: list[str | None]  # trimmed text, with numbers in a spelling that float() reads; None for a gap


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    markers: list[MarkerColumn]
    variables: list[VariableColumn]
    outcome: str | None  # the name of one of the variables
    cohort_column: str | None
    subject_column: str | None
    id_column: str | None
    rows_are_subjects: bool  # the ids name people, as in a column called patient_id

    @property
    def column_names(self) -> list[str]:
        return [marker.name for marker in self.markers] + [variable.name for variable in self.variables]
