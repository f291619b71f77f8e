import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.refusal import Refusal
from studies.readers import layout
from studies.readers.mapping import Mapping
from studies.readers.spreadsheet import read_table
from tests.studies.readers.tables import preview, problems, read, values

CLEAN = "id,status,IL6 (µg/l)\nA,case,1382.6\nB,control,931.8\nC,case,\n"
GERMAN = "id;status;IL6 (µg/l);;\r\nA;case;1.382,6;;\r\nB;control;931,8;;\r\nC;case;NA;;\r\n;;;;\r\n"


@pytest.mark.parametrize(
    "file",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        GERMAN.encode("windows-1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("1382.6", '"1,382.6"'),
        "Study 12,,\nExported:,2024-01-02,\n\n" + CLEAN,
        "# ELISA, plate one, final\n" + CLEAN,
        "sep=;\n" + GERMAN,
        "".join(f",{line}\n\n" for line in CLEAN.splitlines()),
        CLEAN + "* measured in duplicate,,\n",
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(file):
    table = read(file)
    assert [row.sample for row in table.rows] == ["A", "B", "C"]
    assert values(table) == {"IL6 (µg/l)": [1382.6, 931.8, None]}
    assert (table.markers[0].unit, table.outcome) == ("µg/l", "status")
    assert [variable.values for variable in table.variables] == [["case", "control", "case"]]


def test_lines_are_those_of_the_file():
    (problem,) = problems('Title\n\nid,note,crp\nA,"two\nlines",1.5\n\nB,,oops\nC,,2.5\n')
    assert (problem.line, problem.cell, problem.column) == (7, "C7", "crp")
    assert all(part in problem.message for part in ("Line 7", "C7", '"oops"'))


@pytest.mark.parametrize(
    ("row", "cell", "words"),
    [
        ("D,case,1,5", "D5", "4 cells"),
        ("D,case,1,", "D5", "4 cells"),
        ("D,case", "C5", "2 cells"),
        ("D; case; 1.5", "B5", "1 cell"),
        ("D,case,inf", "C5", "not a number"),
        ("D,case,1_0", "C5", "not a number"),
        ("D,case,#DIV/0!", "C5", "spreadsheet error"),
        ('D,case,"1,5"', "C5", "decimal"),
        ("D,case,-999", "C5", "missing value"),
        ("Mean,,1157.2", "A5", "summaries"),
        (",,1157.2", "A5", "id is empty"),
        ('D,"case,1.5', None, "quotation mark"),
        ('D,",1.5\nE,",2.5', None, "quotation mark"),
        ("D,ca\0se,1.5", None, "NUL"),
        ("D" * 201 + ",case,1.5", "A5", "200 characters"),
        ("D," + "x" * 2001 + ",1.5", "B5", "2,000 characters"),
    ],
)
def test_a_faulty_row_is_refused_at_its_cell(row, cell, words):
    (problem,) = problems(f"{CLEAN}{row}\n")
    assert (problem.line, problem.cell) == (5, cell)
    assert words in problem.message


def test_a_mark_that_could_be_either_needs_the_mapping():
    file = "id;crp\nA;1.234\nB;2.500\n"
    assert [problem.field for problem in problems(file)] == ["decimal"]
    assert values(read(file, decimal=".")) == {"crp": [1.234, 2.5]}
    assert values(read(file, decimal=",")) == {"crp": [1234, 2500]}


def test_a_slip_of_the_decimal_mark_is_not_a_thousandfold_result():
    (problem,) = problems("id\tcrp\nA\t0.912\nB\t1,234\nC\t2.5\n")
    assert (problem.cell, problem.field) == ("B3", "decimal")


def test_ids_have_no_say_in_the_decimal_mark():
    assert values(read("id;crp\n2.1;1,5\n2.2;2\n2.3;3\n")) == {"crp": [1.5, 2, 3]}


@pytest.mark.parametrize("file", ["", "\n\n", "id,crp\n", b"%PDF-1.7\n", b"PK\x03\x04junk", b"\xd0\xcf\x11\xe0junk"])
def test_even_a_preview_is_refused_where_there_is_no_table(file):
    with pytest.raises(Refusal):
        preview(file)


def test_a_file_without_a_header_is_refused():
    assert problems("A,case,1.5\nB,control,2.5\nC,case,3.5\n")[0].field == "header_line"


def test_a_header_with_a_gap_is_still_the_header():
    file = "id,,crp\nA,7.5,1.5\nB,8.5,2.5\n"
    assert [problem.cell for problem in problems(file)] == ["B1"]
    assert values(read(file, columns={"Column B": {"role": "skip"}})) == {"crp": [1.5, 2.5]}


def test_only_the_first_hundred_problems_are_listed():
    rows = "".join(f"S{number},{number if number % 2 else 'x'}\n" for number in range(300))
    with pytest.raises(Refusal, match="149 more problems") as refusal:
        read("id,crp\n" + rows)
    assert len(refusal.value.problems) == 100


def test_rows_beyond_the_first_block_count_as_much_as_the_first(monkeypatch):
    monkeypatch.setattr(layout, "BLOCK_CELLS", 30)
    rows = "".join(f"S{number};{number};{number % 2};\n" for number in range(150))
    file, shares = f"id;crp;count;late\n{rows}Z;0,5;7;2,5\n", []
    table = read_table(file.encode(), Mapping(), progress=shares.append)
    assert values(table) == {"crp": [*range(150), 0.5], "count": [0, 1] * 75 + [7], "late": [None] * 150 + [2.5]}
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert (preview(file).partial, preview(file).n_rows, preview(CLEAN).partial) == (True, 100, False)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(
    st.lists(st.floats(0, 1e300), min_size=1, max_size=8),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), ("|", ".")]),
)
def test_values_come_back_exactly_in_any_dialect(numbers, dialect):
    delimiter, decimal = dialect
    rows = [["id", "crp"], *([f"S{n}", repr(x).replace(".", decimal)] for n, x in enumerate([0.25, *numbers]))]
    assert values(read("\n".join(map(delimiter.join, rows)))) == {"crp": [0.25, *numbers]}


NAMES = ["id", "patient", "visit", "status", "crp", "age", "replicate", "collected", "type", "unit", "dilution", ""]
CELLS = ["", "A", "1", "2", "0,5", "1.234", "<LOD", "NA", "Mean", "blank", "mg/L", "01/02/2024", '"', "²", "a b c"]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.data())
def test_any_table_is_read_or_refused_but_never_crashes(data):
    header = data.draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=5))
    row = st.lists(st.sampled_from(CELLS), min_size=len(header), max_size=len(header))
    file = "\n".join(map(";".join, [header, *data.draw(st.lists(row, max_size=5))]))
    with contextlib.suppress(Refusal):
        preview(file)
        table = read(file)
        assert all(len(column.values) == len(table.rows) for column in [*table.markers, *table.variables])


def test_a_header_set_apart_from_its_rows_is_not_a_title():
    assert [row.sample for row in read("id,stage\n\nA,IIa\nB,1\nC,2\n").rows] == ["A", "B", "C"]
