from datetime import UTC, datetime

import pytest

from tests.studies.readers.tables import problems, read, roles, variables


def test_ids_are_trimmed_and_otherwise_unchanged():
    ids = ["007", "7", "1E5", "2.10", "2.1", "NA", "S#14", "900000000000000101"]
    assert [row.sample for row in read("id,crp\n" + "".join(f" {name} ,1.5\n" for name in ids)).rows] == ids


def test_without_ids_rows_are_named_by_line():
    assert [row.sample for row in read("status,crp\ncase,1.5\n\ncontrol,2.5\ncase,3\n").rows] == [
        "row 2",
        "row 4",
        "row 5",
    ]


def test_an_id_given_twice_is_refused_with_both_lines():
    (problem,) = problems("id,status,crp\nA,case,1.5\nB,case,2.5\nA,control,3.5\n")
    assert '"A" is on both line 2 and line 4' in problem.message


@pytest.mark.parametrize("column", ["replicate", "well", "plate"])
def test_replicates_are_kept_where_a_column_tells_them_apart(column):
    file = f"id,{column},status,crp\nA,1,case,1.5\nA,2,Case,1.6\nB,1,control,2.5\n"
    assert [(row.sample, getattr(row, column)) for row in read(file).rows] == [("A", "1"), ("A", "2"), ("B", "1")]
    assert "line 3 and line 5" in problems(file + "A,2,case,1.7\n")[0].message


@pytest.mark.parametrize("column", ["status", "subject", "cohort", "visit"])
def test_replicates_must_agree(column):
    (problem,) = problems(f"id,replicate,{column},crp\nA,1,x,1.5\nA,2,z,1.6\n")
    assert problem.cell == "C3"


def test_a_subject_has_one_cohort():
    assert "one cohort" in problems("id,subject,cohort,crp\nA,P1,x,1.5\nB,P1,y,2.5\n")[0].message


def test_a_patient_column_is_the_id_until_it_repeats():
    assert roles("patient_id,crp\nP1,1.5\nP2,2.5\n")["patient_id"] == "id"
    assert "line 2 and line 3" in problems("patient_id,crp\nP1,1.5\nP1,2.5\n")[0].message
    table = read("patient_id,visit,crp\nP1,1,1.5\nP1,2,2.5\n")
    assert [(row.sample, row.subject) for row in table.rows] == [("P1/1", "P1"), ("P1/2", "P1")]
    assert (table.subject_column, variables(table)["visit"].type) == ("patient_id", "nominal")


def test_a_variable_is_the_subjects_only_if_identical_in_all_their_samples():
    file = "id,subject,sex,age,status\nA,P1,F,60,case\nB,P1,F,61,\nC,P2,M,50,control\n"
    assert [variable.belongs_to for variable in read(file).variables] == ["subject", "sample", "sample"]
    assert problems(file, columns={"age": {"belongs_to": "subject"}})[0].cell == "D3"
    stated = variables(read(file, columns={"status": {"belongs_to": "subject"}}))["status"]
    assert stated.values == ["case", "case", "control"]


def test_blanks_and_calibrators_have_no_subject_and_may_repeat():
    rows = read("""
        id,sample type,nominal,dilution,od
        B,blank,,,0.01
        B,blank,,,0.02
        C1,Standard,2.5,,0.4
        Q,control,5,,0.8
        A,unknown,,1:10,0.6
        """).rows
    assert [(row.sample_type, row.subject, row.nominal, row.dilution) for row in rows[1:]] == [
        ("blank", None, None, None),
        ("calibrator", None, 2.5, None),
        ("quality_control", None, 5, None),
        ("specimen", "A", None, 10),
    ]


@pytest.mark.parametrize(("first", "second"), [("case", "control"), ("serum", "plasma"), ("sample", "control")])
def test_people_are_never_taken_for_quality_controls(first, second):
    table = read(f"id,sample_type,crp\nA,{first},1.5\nB,{second},2.5\n")
    assert [row.subject for row in table.rows] == ["A", "B"]
    assert variables(table)["sample_type"].values == [first, second]


def test_a_control_among_patients_is_questioned():
    assert problems("id,sample_type,crp\nA,patient,1.5\nB,control,2.5\nC,blank,0\n")[0].cell == "B3"


@pytest.mark.parametrize("text", ["2024-02-13", "13/02/2024", "2/13/24", "13-Feb-2024", "2024-02-13T01:00+01:00"])
def test_dates_are_read_in_their_usual_spellings(text):
    assert read(f"id,collected,crp\nA,{text},1.5\n").rows[0].collected_at == datetime(2024, 2, 13, tzinfo=UTC)


def test_a_date_that_could_be_either_needs_the_mapping():
    file = "id,collected,crp\nA,01/02/2024,1.5\n"
    assert [problem.field for problem in problems(file)] == ["date_order"]
    assert [read(file, date_order=order).rows[0].collected_at.month for order in ("dmy", "mdy")] == [2, 1]


def test_replicates_without_ids_are_not_taken_for_samples():
    assert problems("tube,replicate,crp\n4,1,1.5\n4,2,1.6\n9,1,2.5\n9,2,2.6\n")[0].field == "id_column"


def test_missing_subjects_are_not_one_subject():
    assert [problem.cell for problem in problems("id,subject,crp\nA,NA,1.5\nB,NA,2.5\nC,P1,3.5\n")] == ["B2", "B3"]
