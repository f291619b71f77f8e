"""Which sample each row is, and whether the rows agree with each other."""

import re
from collections import Counter
from collections.abc import Sequence

from jobs.refusal import Problem
from studies.readers import names
from studies.readers.cells import GAPS, SPREADSHEET_ERROR, parse_number, text_of
from studies.readers.dates import read_dates
from studies.readers.findings import Column, Findings, quote
from studies.readers.limits import MAX_NAME_LENGTH
from studies.readers.mapping import Mapping
from studies.readers.table import Row, SampleType

_SHARED_BY_REPLICATES = {
    "sample_type": "sample_type",
    "subject": "subject",
    "cohort": "cohort",
    "visit": "visit",
    "collected": "collected_at",
}


def read_rows(
    special: dict[str, Column], lines: Sequence[int], mapping: Mapping, decimal: str, findings: Findings
) -> list[Row]:
    """One Row for each line. A subject column that turns out to hold the sample ids takes that role in `special`."""
    subjects, cohorts, visits, replicates, plates, wells = (
        _labels(special.get(role), lines, findings)
        for role in ("subject", "cohort", "visit", "replicate", "plate", "well")
    )
    types = _sample_types(special.get("sample_type"), lines, findings)
    samples = _samples(special, lines, subjects, visits, mapping, findings)
    if "subject" not in special:
        subjects = samples
    elif subjects is not samples:
        # One "NA" may be a code. Several would make one subject of strangers.
        gaps = {text for text, count in Counter(subjects).items() if count > 1 and text.casefold() in GAPS}
        subjects = ["" if text in gaps else text for text in subjects]
    collected = special.get("collected")
    times = read_dates(collected, lines, mapping.date_order, findings) if collected else [None] * len(lines)
    dilutions, nominals = (_numbers(special.get(role), lines, decimal, findings) for role in ("dilution", "nominal"))
    people = [subject if kind is SampleType.SPECIMEN else None for subject, kind in zip(subjects, types, strict=True)]
    fields = (lines, samples, people, types, cohorts, visits, times, replicates, plates, wells, dilutions, nominals)
    rows = [Row(*values) for values in zip(*fields, strict=True)]
    _check_agreement(rows, special, findings)
    return rows


def _labels(column: Column | None, lines: Sequence[int], findings: Findings) -> list[str]:
    """Trimmed and otherwise unchanged, so that "NA" and "007" are ids like any other."""
    if column is None:
        return [""] * len(lines)
    texts = column.texts()
    for line, cell, text in zip(lines, column.cells, texts, strict=True):
        if len(text) > MAX_NAME_LENGTH or (text.startswith("#") and SPREADSHEET_ERROR.fullmatch(text)):
            findings.unreadable(column, line, text, f"is longer than {MAX_NAME_LENGTH} characters. Shorten it.")
        elif isinstance(cell, float) and cell >= 1e15:
            complaint = "has lost digits: a spreadsheet keeps only 15. Format the column as text and enter it again."
            findings.unreadable(column, line, text, complaint)
    if column.role in ("id", "subject"):
        return texts
    return ["" if text.casefold() in GAPS else text for text in texts]


def _samples(
    special: dict[str, Column],
    lines: Sequence[int],
    subjects: list[str],
    visits: list[str],
    mapping: Mapping,
    findings: Findings,
) -> list[str]:
    if column := special.get("id"):
        return subjects if column is special.get("subject") else _labels(column, lines, findings)
    if column := special.get("subject"):
        if len(set(zip(subjects, visits, strict=True))) > len(set(subjects)):
            findings.notes.append('There is no id column, so each sample is named "subject/visit".')
            return _visit_ids(column, lines, subjects, visits, findings)
        if "id_column" not in mapping.model_fields_set:
            special["id"] = column
            if mapping.subject_column is None:
                column.role = "id"
                del special["subject"]
            return subjects
    if (replicate := special.get("replicate")) and "id_column" not in mapping.model_fields_set:
        message = f"Column {quote(replicate.name)} numbers replicates, but of which samples? Set id_column."
        findings.add(Problem(message, "id_column", column=replicate.name))
    findings.notes.append('There is no id column, so samples are named by their lines: "row 2" and so on.')
    return [f"row {line}" for line in lines]


def _visit_ids(
    column: Column, lines: Sequence[int], subjects: list[str], visits: list[str], findings: Findings
) -> list[str]:
    samples = [f"{subject}/{visit}" for subject, visit in zip(subjects, visits, strict=True)]
    seen: Counter[str] = Counter()
    numbers: dict[str, int] = {}
    for position, (line, subject, visit) in enumerate(zip(lines, subjects, visits, strict=True)):
        seen[subject] += 1
        if not visit:
            samples[position] = f"{subject}/{numbers.setdefault(subject, seen[subject])}"
        if len(samples[position]) > MAX_NAME_LENGTH:
            complaint = f"is longer than the {MAX_NAME_LENGTH} characters of an id. Shorten the subject or the visit."
            findings.unreadable(column, line, samples[position], complaint)
    return samples


def _sample_types(column: Column | None, lines: Sequence[int], findings: Findings) -> list[SampleType]:
    if column is None:
        return [SampleType.SPECIMEN] * len(lines)
    texts = column.texts()
    words = {text: names.squeeze(text).rstrip("0123456789") for text in set(texts)}
    # Beside patients, or beside QC rows, a "control" may well be a person.
    doubtful = {"control", "ctrl"} if {"patient", "case", "qc", "qualitycontrol"} & set(words.values()) else set()
    for line, text in zip(lines, texts, strict=True):
        if text.casefold() not in GAPS and (words[text] not in names.SAMPLE_TYPES or words[text] in doubtful):
            complaint = (
                'is no clear sample type. Write "specimen" (for any person), "blank", "calibrator" or "QC", '
                "or set sample_type_column to null."
            )
            findings.unreadable(column, line, text, complaint)
    return [names.SAMPLE_TYPES.get(words[text], SampleType.SPECIMEN) for text in texts]


def _numbers(column: Column | None, lines: Sequence[int], decimal: str, findings: Findings) -> list[float | None]:
    numbers: list[float | None] = [None] * len(lines)
    if column is None:
        return numbers
    is_dilution = column.role == "dilution"
    for position, cell in enumerate(column.cells):
        if (text := text_of(cell)).casefold() in GAPS:
            continue
        if is_dilution:
            text = re.sub(r"^1\s*(?:[:/]|in)\s*|\s*[x×]$", "", "1" if text.casefold() == "neat" else text)
        try:
            numbers[position] = number = parse_number(text, decimal) if isinstance(cell, str) else cell
            sound = number > 0 or not is_dilution
        except ValueError:
            sound = False
        if not sound:
            wanted = "a dilution such as 10 or 1:10" if is_dilution else "a number"
            findings.unreadable(column, lines[position], cell, f"is not {wanted}. Correct the cell, or empty it.")
    return numbers


def _check_agreement(rows: list[Row], special: dict[str, Column], findings: Findings) -> None:
    if not (id_column := special.get("id") or special.get("subject")):
        return
    by_sample: dict[str, Row] = {}
    by_subject: dict[str, Row] = {}
    readings: dict[tuple[str, str, str, str], Row] = {}
    for row in rows:
        if not row.sample:
            findings.at(id_column, row.line, "the sample id is empty. Fill it in, or delete the row.")
            continue
        if row.subject == "":
            findings.at(special["subject"], row.line, "the subject is missing. Fill it in, or delete the row.")
        first = by_sample.setdefault(row.sample, row)
        if first is not row:
            readings.setdefault((first.sample, first.replicate, first.plate, first.well), first)
            twin = readings.setdefault((row.sample, row.replicate, row.plate, row.well), row)
            if twin is not row and row.sample_type is SampleType.SPECIMEN:
                complaint = (
                    f"sample {quote(row.sample)} is on both line {twin.line} and line {row.line}. Correct the id, "
                    "or number the rows in a replicate column if they are technical repeats. "
                    "If this column does not hold sample ids, set id_column or subject_column."
                )
                findings.at(id_column, row.line, complaint)
            else:
                _check_replicate(row, first, special, findings)
        elif row.subject and "cohort" in special:
            other = by_subject.setdefault(row.subject, row)
            if other.cohort != row.cohort:
                complaint = (
                    f"subject {quote(row.subject)} is in cohort {quote(row.cohort)} here but in {quote(other.cohort)} "
                    f"on line {other.line}. A subject has one cohort."
                )
                findings.at(special["cohort"], row.line, complaint)


def _check_replicate(row: Row, first: Row, special: dict[str, Column], findings: Findings) -> None:
    for role, attribute in _SHARED_BY_REPLICATES.items():
        here, there = getattr(row, attribute), getattr(first, attribute)
        if here != there and role in special and (row.subject or role == "sample_type"):
            complaint = (
                f"sample {quote(row.sample)} has {quote(str(here or ''))} here but {quote(str(there or ''))} on line "
                f"{first.line}. Rows of one sample must agree: correct the cell, or give each sample its own id."
            )
            findings.at(special[role], row.line, complaint)
            return
