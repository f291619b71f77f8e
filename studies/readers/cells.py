"""What one cell means: a number, a result, a gap or a level."""

import math
import re
import unicodedata

from studies.readers.table import Qualifier

# A workbook's numbers stay floats, so that no decimal mark can alter them.
Cell = str | float

DASHES = frozenset({"-", "--", "---", "–", "—", "−"})
# "None" is not here: it can mean zero, not detected, or no treatment.
GAPS = DASHES | {"", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "null", "\\n", "missing", ".", "?"}
SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0_]+[!?]|#+|GETTING_DATA)")

_WORDS = {
    word: qualifier
    for qualifier, words in {
        Qualifier.NOT_DETECTED: "nd|n.d.|not detected|undetected|undetectable|undetermined|undet|undet.|no ct|no cq",
        Qualifier.BELOW_LIMIT: "blq|bql|bloq|blod|bdl|oor <|oor<",
        Qualifier.ABOVE_LIMIT: "alq|aql|aloq|oor >|oor>",
        Qualifier.FAILED: "failed|invalid|qns",
    }.items()
    for word in words.split("|")
} | dict.fromkeys(GAPS, Qualifier.MISSING)
# Not NFKC, which would also make m² into m2.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_BEYOND = re.compile(r"(?:(?P<below><=?|≤|below )|>=?|≥|above )\s*(?P<limit>.+)")
_NAMED_LIMIT = re.compile(r"[lu]?lo[bdq]|[lm]?dl|min|max|range|(detection )?limit( of (detection|quanti\w+))?")
_NUMBERS = {
    decimal: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}([{group} '’\xa0\u202f\u2009])\d{{3}}(?:\1\d{{3}})*)(?:[{decimal}]\d*)?"
        rf"|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    )
    for decimal, group in (".,", ",.")
}


def text_of(cell: Cell) -> str:
    """The cell as trimmed text. A workbook's 7.0 is "7"."""
    return cell.strip() if isinstance(cell, str) else repr(cell).removesuffix(".0")


def plain_number(text: str, decimal: str = ".") -> str:
    """The same digits, spelt as float() reads them. Thousands separators must be in their proper places."""
    text = text.strip().replace("−", "-")
    if not (match := _NUMBERS[decimal].fullmatch(text)):
        raise ValueError(f'"{text}" is not a number.')
    plain = (text.replace(match[1], "") if match[1] else text).replace(",", ".")
    if math.isinf(float(plain)):
        raise ValueError(f'"{text}" is too large a number.')
    return plain


def parse_number(text: str, decimal: str = ".") -> float:
    """A finite number at full precision, or ValueError."""
    return float(plain_number(text, decimal))


def parse_result(text: str, decimal: str = ".") -> tuple[float, Qualifier]:
    """A marker's result, or ValueError. The number is the limit for "<0.5", and NaN where the text gives none."""
    folded = text.strip().casefold()
    if folded in _WORDS:
        return math.nan, _WORDS[folded]
    if beyond := _BEYOND.fullmatch(folded):
        limit = math.nan if _NAMED_LIMIT.fullmatch(beyond["limit"]) else parse_number(beyond["limit"], decimal)
        return limit, Qualifier.BELOW_LIMIT if beyond["below"] else Qualifier.ABOVE_LIMIT
    return parse_number(text, decimal), Qualifier.MEASURED


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number under either decimal mark."""
    if not isinstance(cell, str):
        return True
    text = cell.strip().replace("−", "-")
    return bool(_NUMBERS["."].fullmatch(text) or _NUMBERS[","].fullmatch(text))


def is_result(text: str) -> bool:
    """Whether the text is a result or a gap under either decimal mark."""
    folded = text.strip().casefold()
    if beyond := _BEYOND.fullmatch(folded):
        return folded in _WORDS or bool(_NAMED_LIMIT.fullmatch(beyond["limit"])) or is_number(beyond["limit"])
    return folded in _WORDS or is_number(folded)


def level_key(text: str, ignore_case: bool) -> str:
    """Equal for two spellings of one level: spacing, Unicode form and the ".0" of "1.0" never count."""
    key = " ".join(unicodedata.normalize("NFC", text).translate(_FULL_WIDTH).split())
    if whole := re.fullmatch(r"(-?\d+)\.0+", key):
        return whole[1]
    return key.casefold() if ignore_case else key
