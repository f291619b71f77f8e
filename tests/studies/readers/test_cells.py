import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studies.readers.cells import level_key, parse_number, parse_result
from studies.readers.table import Qualifier


@pytest.mark.parametrize(
    ("text", "decimal", "number"),
    [
        (" 1,382.6 ", ".", 1382.6),
        ("1.382,6", ",", 1382.6),
        ("1\xa0382,6", ",", 1382.6),
        ("1'382.6", ".", 1382.6),
        ("1.234", ",", 1234),
        ("−.5", ".", -0.5),
        ("8,57E-12", ",", 8.57e-12),
    ],
)
def test_numbers_are_read_in_their_usual_spellings(text, decimal, number):
    assert parse_number(text, decimal) == number


@pytest.mark.parametrize("text", ["1,5", "0,123", "12,34.5", "inf", "1e999", "1_000", "5 mg", "1 2", "<", "<x", "none"])
def test_other_text_is_no_result(text):
    with pytest.raises(ValueError, match="number"):
        parse_result(text)


@pytest.mark.parametrize(
    ("text", "number", "qualifier"),
    [
        ("< 0.8", 0.8, Qualifier.BELOW_LIMIT),
        ("< LOD", math.nan, Qualifier.BELOW_LIMIT),
        (">60", 60, Qualifier.ABOVE_LIMIT),
        (">ULOQ", math.nan, Qualifier.ABOVE_LIMIT),
        ("Undetermined", math.nan, Qualifier.NOT_DETECTED),
        ("ND", math.nan, Qualifier.NOT_DETECTED),
        ("failed", math.nan, Qualifier.FAILED),
        ("n/a", math.nan, Qualifier.MISSING),
        ("", math.nan, Qualifier.MISSING),
    ],
)
def test_a_result_keeps_its_limit_and_its_qualifier(text, number, qualifier):
    assert parse_result(text) == (pytest.approx(number, nan_ok=True), qualifier)


@settings(derandomize=True, database=None, deadline=None)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_double_survives_either_decimal_mark(number):
    assert parse_number(repr(number)) == parse_number(repr(number).replace(".", ","), ",") == number


def test_spellings_of_one_level_share_a_key():
    assert {level_key(text, True) for text in ("Stage I", " stage  i", "Ｓtage I")} == {"stage i"}
    assert level_key("1.0", False) == level_key("1", False) != level_key("01", False)
    assert level_key("Aa", False) != level_key("AA", False)
