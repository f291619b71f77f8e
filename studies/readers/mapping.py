"""What a user may say about a file. Whatever is left unsaid is inferred."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from studies.readers.limits import MAX_UNIT_LENGTH
from studies.readers.table import BelongsTo, Scale, VariableType

# A key followed by "_column" is a field of Mapping.
SPECIAL_ROLES: dict[str, str] = {
    "id": "Sample id",
    "outcome": "Outcome",
    "subject": "Subject",
    "cohort": "Cohort",
    "replicate": "Replicate",
    "sample_type": "Sample type",
    "visit": "Visit",
    "collected": "Collection time",
    "plate": "Plate",
    "well": "Well",
    "dilution": "Dilution",
    "nominal": "Nominal value",
}


class ColumnSettings(BaseModel):
    """How to read one column. A setting that is omitted or null is inferred."""

    model_config = ConfigDict(extra="forbid")

    role: Literal["marker", "clinical", "skip"] | None = Field(
        default=None, description="A measured marker, a clinical variable, or a column to leave out."
    )
    type: VariableType | None = Field(default=None, description="The type of a clinical variable.")
    belongs_to: BelongsTo | None = Field(
        default=None, description="Whether a clinical variable describes the sample or its subject."
    )
    ignore_case: bool | None = Field(default=None, description='Whether "Case" and "case" are one level.')
    unit: str | None = Field(
        default=None, max_length=MAX_UNIT_LENGTH, pattern=r"^[^\x00]*$", description="A marker's unit, such as mg/L."
    )
    scale: Scale | None = Field(default=None, description="The scale of a marker's values.")


class Mapping(BaseModel):
    """How to read a file. A *_column key that is omitted is inferred; null says that there is no such column."""

    model_config = ConfigDict(extra="forbid")

    id_column: str | None = Field(default=None, description="The column of sample ids.")
    outcome_column: str | None = Field(default=None, description="The column of diagnoses or other outcomes.")
    subject_column: str | None = Field(default=None, description="The column of subject codes.")
    cohort_column: str | None = Field(default=None, description="The column that names each subject's cohort.")
    replicate_column: str | None = Field(default=None, description="The column that numbers technical replicates.")
    sample_type_column: str | None = Field(
        default=None, description="The column that tells specimens from blanks, calibrators and quality controls."
    )
    visit_column: str | None = Field(default=None, description="The column of visits or time points.")
    collected_column: str | None = Field(default=None, description="The column of collection dates or times.")
    plate_column: str | None = Field(default=None, description="The column of plates.")
    well_column: str | None = Field(default=None, description="The column of wells.")
    dilution_column: str | None = Field(default=None, description="The column of dilution factors, as 10 or 1:10.")
    nominal_column: str | None = Field(default=None, description="The column of known concentrations.")
    columns: dict[str, ColumnSettings] = Field(default_factory=dict, description="Settings by column name.")
    sheet: str | None = Field(default=None, description="The sheet to read from a workbook.")
    header_line: int | None = Field(default=None, ge=1, description="The line of the column names, counted from 1.")
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark.")
    date_order: Literal["dmy", "mdy"] | None = Field(
        default=None, description="Whether the day or the month comes first in a date such as 01/02/2024."
    )
