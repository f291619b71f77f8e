"""Signs that a file is not the plain wide table that it would be read as."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from jobs.refusal import Problem
from studies.readers import names
from studies.readers.cells import GAPS, SPREADSHEET_ERROR, is_number
from studies.readers.findings import Column, Findings, listing, quote
from studies.readers.limits import MAX_NAME_LENGTH, MAX_UNIT_LENGTH
from studies.readers.mapping import Mapping
from studies.readers.results import unit_of


def check_header(columns: list[Column], line: int, mapping: Mapping, findings: Findings) -> None:
    kept = [column for column in columns if column.role != "skip"]
    namesakes = defaultdict(list)
    for column in kept:
        namesakes[column.header.casefold()].append(column)
    for column in kept:
        header, complaints = column.header, []
        if not header:
            if column.role != "id":
                findings.at(column, line, "the column has values but no name. Name it, or skip it.")
            continue
        if names.DATE_HEADER.fullmatch(header):
            complaints.append("is a date, probably a gene name that a spreadsheet changed")
        if SPREADSHEET_ERROR.fullmatch(header):
            complaints.append("is a spreadsheet error")
        if len(header) > MAX_NAME_LENGTH:
            complaints.append(f"is longer than {MAX_NAME_LENGTH} characters")
        if (first := namesakes[header.casefold()][0]) is not column:
            complaints.append(f"is the same as that in {first.letter}{line}")
        if complaints:
            findings.at(column, line, f"the name {quote(header)} {', and '.join(complaints)}. Rename or skip it.")
    numbered = [column for column in kept if is_number(column.header)]
    id_names = {*names.SPECIAL["id"], *names.SPECIAL["subject"], *names.SPECIAL["outcome"][:8]}
    has_named_id = any(names.squeeze(column.header) in id_names for column in kept)
    if numbered and not has_named_id and mapping.header_line is None and mapping.id_column is None:
        complaint = (
            f"{quote(numbered[0].header)} is a number, so this line seems to hold data and not column names. "
            "Add a line of names, or set header_line to the line that has them."
        )
        findings.at(numbered[0], line, complaint, field="header_line")
    if not kept or (len(kept) == 1 and kept[0].role != "marker"):
        message = (
            "The table needs a column of markers, or ids and a column of clinical values. "
            "Columns must be separated by commas, semicolons, tabs or bars."
        )
        findings.add(Problem(message, "file"))


def check_wide(columns: list[Column], line: int, mapping: Mapping, findings: Findings) -> None:
    """Refuse a table that names its markers down a column, unless the mapping gives that column a role."""
    chosen = {name.casefold() for name, settings in mapping.columns.items() if settings.role}
    markers = [column for column in columns if column.role == "marker"]
    value = next((c for c in columns if c.role != "skip" and "".join(names.words(c.name)) in names.VALUE_NAMES), None)
    for column in columns:
        name = names.squeeze(column.header)
        if column.role in ("marker", "skip") or column.name.casefold() in chosen:
            continue
        if name not in names.MARKER_NAMES | names.ASSAY_NAMES or column.name == mapping.outcome_column:
            continue
        levels = dict.fromkeys(text for text in column.texts() if text)
        if value and (len(levels) > 1 or name in names.MARKER_NAMES):
            shape = f"a long table, with markers ({listing(levels, 3)}) here and their values in {quote(value.name)}"
        elif column.role == "id" and mapping.id_column is None and markers:
            shape = "a table with markers in rows and samples in columns"
        else:
            continue
        complaint = (
            f"this seems to be {shape}, which cannot be read. Rearrange it to one row per sample and one column per "
            'marker. If this column does not name markers, give it the role "clinical".'
        )
        findings.at(column, line, complaint)


def units_from_columns(columns: list[Column], lines: Sequence[int], findings: Findings) -> dict[str, str]:
    """The units that columns such as "unit" or "crp_unit" give to markers, by marker name. Mixed units are refused."""
    markers = {names.squeeze(column.name): column for column in columns if column.role == "marker"}
    skipped = {names.squeeze(column.name) for column in columns if column.role == "skip"}
    units = {}
    for column in columns:
        parts = names.words(column.header)
        stem = "".join(part for part in parts if part not in ("unit", "units", "uom", "einheit"))
        if stem == "".join(parts) and not (stem.endswith(("unit", "units")) and stem.rpartition("unit")[0] in markers):
            continue
        stem = stem.rpartition("unit")[0] or stem
        if column.role == "marker" or not markers or stem in skipped:
            continue
        first: dict[str, tuple[int, str]] = {}
        for line, text in zip(lines, column.texts(), strict=True):
            if text.casefold() not in GAPS:
                first.setdefault(_unit_key(text), (line, text))
        found = list(first.values())
        if not found or (stem not in markers and not any(names.UNIT.fullmatch(text[:80]) for _, text in found)):
            continue  # a hospital has units too
        marker = markers.get(stem) or (next(iter(markers.values())) if len(markers) == 1 and not stem else None)
        first_line, unit = found[0]
        for line, text in found[1:]:
            complaint = (
                f"the unit is {quote(text)} here but {quote(unit)} on line {first_line}. "
                "Convert the values to one unit, or upload a file for each unit."
            )
            findings.at(column, line, complaint)
        if marker and len(unit) > MAX_UNIT_LENGTH:
            findings.unreadable(column, first_line, unit, f"is longer than {MAX_UNIT_LENGTH} characters. Shorten it.")
        elif marker and (stated := unit_of(marker)) and _unit_key(stated) != _unit_key(unit):
            complaint = f"is not the unit of {quote(marker.name)}, which is {quote(stated)}. Convert the values."
            findings.unreadable(column, first_line, unit, complaint)
        elif marker and not unit_of(marker):
            units[marker.name] = unit
    return units


def _unit_key(unit: str) -> str:
    """Case counts only in a leading prefix: mg/l is mg/L, but mU is not MU."""
    unit = re.sub(r"[µμ]", "u", "".join(unit.split()))
    return unit[:1] + unit[1:].lower()


def check_summaries(column: Column, lines: Sequence[int], findings: Findings) -> None:
    """Refuse rows such as "Mean" and repeated headers, by what they hold in the column that labels the rows."""
    # In a marker column such words are refused anyway.
    texts = column.texts()
    counts = Counter(texts)
    suspects = {text for text, count in counts.items() if count == 1 and names.SUMMARY.fullmatch(text)}
    if column.header and not is_number(column.header):
        suspects |= {column.header} & counts.keys()
    for position, text in enumerate(texts if suspects else ()):
        # Far from the foot of the table, "SD" or "Max" is more likely a code.
        if text in suspects and (len(text) > 3 or position >= len(lines) - 8):
            what = "repeats the column's name" if text == column.header else "seems to start a row of summaries"
            findings.unreadable(column, lines[position], text, f"{what}. Delete the row, or rename the sample.")
