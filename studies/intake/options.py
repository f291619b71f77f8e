from typing import Annotated

from pydantic import AwareDatetime, Field, StringConstraints

from studies.readers.mapping import Mapping

Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00]*$")]


class ImportOptions(Mapping):
    """How to read a file, and what to record about its run."""

    cohort: Label = Field(default="", description="The cohort of the file's subjects, where the file names none.")
    instrument: Label = ""
    lot: Label = ""
    operator: Label = ""
    measured_at: AwareDatetime | None = None
    remeasured: bool = Field(
        default=False, description="Keep results that the study already has for a sample, and add these as replicates."
    )
