"""What each column is for: from the mapping, else from the study's existing columns, else from names and values."""

import re
from collections import Counter
from itertools import pairwise

from jobs.refusal import Problem
from studies.readers import names
from studies.readers.cells import GAPS, SPREADSHEET_ERROR, is_number, is_result, level_key, text_of
from studies.readers.findings import Column, Findings, listing, quote
from studies.readers.mapping import SPECIAL_ROLES, ColumnSettings, Mapping
from studies.readers.table import SampleType, VariableType

FEW_LEVELS = 6
NUMERIC_TYPES = (VariableType.CONTINUOUS, VariableType.DISCRETE)
# A number with a unit, a flag or quotes: it counts towards a column being numeric, and is then refused.
_ADORNED = re.compile(r"""[<>]?\s*-?\d[\d.,]*\s*(%|\*+|\(?[HL]\)?|[^\W\d]+/[^\W\d]+)|[~≈'"=]+-?\d[\d.,]*['"]?""")


def assign_roles(
    columns: list[Column], mapping: Mapping, known: dict[str, ColumnSettings], findings: Findings
) -> dict[str, Column]:
    """Settle what the first rows can settle, and return the special columns by role."""
    lookup = {column.name.casefold(): column for column in columns}

    def find(name: str, field: str) -> Column | None:
        if not (column := lookup.get(" ".join(name.split()).casefold())):
            there = listing((column.name for column in columns), most=40)
            findings.add(Problem(f"There is no column {quote(name)} for {field}. The columns are {there}.", field))
        return column

    for column in columns:
        column.settings = known.get(column.name.casefold(), column.settings)
    for name, settings in mapping.columns.items():
        if named := find(name, f"columns.{name}"):
            named.settings = named.settings.model_copy(update=settings.model_dump(exclude_none=True))
            named.role = settings.role or ""
    special: dict[str, Column] = {}
    for role in SPECIAL_ROLES:
        field = f"{role}_column"
        if (wanted := getattr(mapping, field)) is None or not (named := find(wanted, field)):
            continue
        if (named.role, role) == ("id", "subject"):
            special[role] = named
        elif not named.role or (named.role == "clinical" and role in ("outcome", "visit")):
            special[role], named.role = named, role
        else:
            message = f"Column {quote(named.name)} cannot be both {field} and {named.role}. Choose one."
            findings.add(Problem(message, field, column=named.name))
    _infer_special(columns, special, mapping, findings)
    for column in columns:
        column.role = column.role or column.settings.role or ("marker" if _is_marker(column) else "")
    return special


def settle_roles(columns: list[Column], special: dict[str, Column], mapping: Mapping, findings: Findings) -> None:
    """Decide the remaining columns, now that all their cells are known."""
    empty = []
    for column in columns:
        if column.role:
            continue
        if not column.header and not any(column.texts()):
            column.role = "skip"
            empty.append(column.letter)
        else:
            unfilled = not _counts(column) and not names.is_clinical(column.name) and not column.settings.type
            column.role = "marker" if unfilled or _is_marker(column) else "clinical"
    if empty:
        findings.notes.append(f"Empty columns are passed over: {listing(empty)}.")
    if "outcome" not in special and "outcome_column" not in mapping.model_fields_set:
        chosen = {name.casefold() for name, settings in mapping.columns.items() if settings.role}
        clinical = [column for column in columns if column.role == "clinical" and column.name.casefold() not in chosen]
        if outcome := _infer_outcome(clinical):
            special["outcome"], outcome.role = outcome, "outcome"


def _infer_special(columns: list[Column], special: dict[str, Column], mapping: Mapping, findings: Findings) -> None:
    free: dict[str, Column] = {}
    for column in columns:
        if column.role or column.settings.role in ("marker", "skip"):
            continue
        if not column.settings.role and _is_personal(column):
            column.role = "skip"
            findings.notes.append(f"Column {quote(column.name)} seems to identify people, so it is left out.")
        else:
            free.setdefault(names.squeeze(column.header), column)
    for role, usual_names in names.SPECIAL.items():
        if role == "outcome" or f"{role}_column" in mapping.model_fields_set:
            continue
        for column in (free[name] for name in usual_names if name in free):
            # A study knows its visit column as a clinical variable.
            if (role == "visit" or not column.settings.role) and _suits(column, role, findings):
                special[role], column.role = column, role
                break
    leading = next((column for column in columns if column.header or any(column.texts())), columns[0])
    if leading.role or leading.settings.role:
        return
    if not {"id", "subject"} & special.keys() and "id_column" not in mapping.model_fields_set:
        if _could_be_id(leading, repeats=bool({"replicate", "well"} & special.keys())):
            special["id"], leading.role = leading, "id"
    elif not leading.header and (texts := leading.texts()) and texts[0] in ("0", "1") and _is_rising(texts):
        leading.role = "skip"
        findings.notes.append(f"Column {leading.letter} only numbers the rows, so it is left out.")


def _suits(column: Column, role: str, findings: Findings) -> bool:
    """Whether the values bear out the name."""
    levels = {names.squeeze(text) for text in _counts(column)}
    if role == "sample_type":
        levels = {level.rstrip("0123456789") for level in levels}
        # "Control" alone proves nothing: it is usually a person.
        types = {names.SAMPLE_TYPES.get(level, SampleType.SPECIMEN) for level in levels - names.CONTROLS}
        if types <= {SampleType.SPECIMEN}:
            return False
        if others := sorted(levels - names.SAMPLE_TYPES.keys()):
            findings.notes.append(
                f"Column {quote(column.name)} is not taken for sample types, as it also holds {listing(others)}. "
                "Every row is read as a specimen."
            )
        return not others and (len(levels) > 1 or names.squeeze(column.name) != "type")
    if role == "cohort":
        return not levels & {"case", "cases", "control", "controls", "healthy"}
    if role == "subject":
        return not (levels <= {"yes", "no", "y", "n", "true", "false", "0", "1"} and len(levels) != 1)
    return role not in ("replicate", "plate", "well") or not _has_fractions(column)


def _could_be_id(column: Column, *, repeats: bool) -> bool:
    texts = [text for text in column.texts() if text and not names.SUMMARY.fullmatch(text)]
    if not texts or names.squeeze(column.name) in names.SPECIAL["outcome"] or names.unit_in(column.name):
        return False
    if names.words(column.name)[-1:] in (["id"], ["barcode"]):
        return True
    if names.is_clinical(column.name):
        return False
    if all(text.isdecimal() for text in texts):
        # Whole-number results are often all different too. Ids count upwards, or look like barcodes.
        coded = any(re.match(r"0\d", text) for text in texts) or min(map(len, texts)) == max(map(len, texts)) > 5
        return coded or _is_rising(texts)
    # Nearly unique is enough, so that an id typed twice is refused instead of making this an ordinary column.
    n_distinct = len(set(texts))
    return not is_numeric(column) and (n_distinct >= 0.75 * len(texts) or (repeats and n_distinct > 2))


def _is_rising(texts: list[str]) -> bool:
    """Whether the texts are whole numbers that mostly count up by one."""
    if not all(text.isdecimal() and len(text) < 20 for text in texts):
        return False
    steps = [int(after) - int(before) for before, after in pairwise(texts)]
    return steps.count(1) > len(steps) / 2


def _infer_outcome(clinical: list[Column]) -> Column | None:
    by_name = {names.squeeze(column.header): column for column in reversed(clinical)}
    if named := next((by_name[name] for name in names.SPECIAL["outcome"] if name in by_name), None):
        return named
    # Sex or centre is never the likely outcome; a stage or a grade may be, where nothing else is.
    never = names.CLINICAL_LABELS | names.CLINICAL_MEASURES
    likely = (column for column in clinical if column.header and not names.is_among(column.name, never))
    for column in sorted(likely, key=lambda column: (is_numeric(column), names.is_clinical(column.name))):
        levels = {level_key(text, ignore_case=True) for text in _counts(column)}
        describes_assay = names.squeeze(column.name) in {*names.SPECIAL["sample_type"], *names.ASSAY_NAMES}
        if 2 <= len(levels) <= FEW_LEVELS and column.settings.type not in NUMERIC_TYPES and not describes_assay:
            return column
    return None


def _is_marker(column: Column) -> bool:
    settings = column.settings
    if settings.type or settings.belongs_to:
        return False
    if settings.scale:
        return True
    if names.is_among(column.name, names.CLINICAL_MEASURES):
        return False
    labels, is_outcome = names.is_clinical(column.name), names.squeeze(column.name) in names.SPECIAL["outcome"]
    if not (labels or is_outcome) and sum(map(is_number, set(column.cells[:12]))) > FEW_LEVELS:
        return True  # the usual case, settled quickly for thousands of columns
    counts = _counts(column)
    # SET and RACE are genes too, but no label has fractions.
    if labels and not (len(counts) > FEW_LEVELS and _has_fractions(column)):
        return False
    if is_outcome and len(counts) <= 12:
        return False
    return is_numeric(column, counts) and not is_code(set(counts))


def is_numeric(column: Column, counts: Counter[str] | None = None) -> bool:
    """Whether the column is meant to hold numbers, though some of its cells may not."""
    counts = _counts(column) if counts is None else counts
    others = [text for text in counts if not is_number(text) and not _ADORNED.fullmatch(text)]
    words = [text for text in others if not is_result(text) and not SPREADSHEET_ERROR.fullmatch(text)]
    if not words:
        return bool(counts)
    n_distinct = len(counts) - len(others)
    n_numbers = counts.total() - sum(counts[text] for text in others)
    return n_numbers >= sum(counts[text] for text in words) or n_distinct > max(2, len(words))


def could_hold_numbers(column: Column) -> bool:
    """Whether the column has a say in the decimal mark. Ids such as 2.10 and labels such as "1,2" have none."""
    if column.role in ("", "clinical"):
        return is_numeric(column) or not _counts(column)
    return column.role in ("marker", "dilution", "nominal")


def is_code(texts: set[str]) -> bool:
    """Whether the texts are a two-valued code."""
    return len(texts) <= 4 and {re.sub(r"[.,]0+$", "", text) for text in texts} in ({"0", "1"}, {"1", "2"}, {"-1", "1"})


def _counts(column: Column) -> Counter[str]:
    """How often each text occurs, gaps apart."""
    counts: Counter[str] = Counter()
    for cell, count in Counter(column.cells).items():
        if (text := text_of(cell)).casefold() not in GAPS:
            counts[text] += count
    return counts


def _has_fractions(column: Column) -> bool:
    return any(re.fullmatch(r"-?\d+[.,]\d*[1-9]0*", text) for text in column.texts())


def _is_personal(column: Column) -> bool:
    name = names.squeeze(column.header)
    if names.PERSONAL.fullmatch(name):
        return not _has_fractions(column)
    texts = [text for cell in column.cells[:10] if isinstance(cell, str) and (text := cell.strip())]
    pattern = names.FULL_NAME if name in ("name", "patient", "subject", "participant") else names.EMAIL
    return sum(bool(pattern.fullmatch(text[:200])) for text in texts) > len(texts) / 2
