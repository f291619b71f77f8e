import pytest

from studies.readers.mapping import SPECIAL_ROLES, ColumnSettings, Mapping
from tests.studies.readers.tables import preview, problems, read, roles, values, variables

STUDY = """
    id,cohort,centre,age,sex,diagnosis,mutation,Last name,CRP (mg/L),PSA (free),gene_a
    S1,one,Leeds,61,F,Case,1,Smith,1.5,4,31.5
    S2,one,York,55,M,control,0,Jones,<0.5,5,Undetermined
    S3,two,Hull,,F,case,1,Brown,,6,28.5
    S4,two,York,70,M,Case,0,Evans,2.5,7,30.5
    """


def test_every_special_role_has_a_mapping_key():
    assert {f"{role}_column" for role in SPECIAL_ROLES} == {k for k in Mapping.model_fields if k.endswith("_column")}


def test_a_usual_table_needs_no_mapping():
    table = read(STUDY)
    assert (table.outcome, table.cohort_column, table.subject_column) == ("diagnosis", "cohort", None)
    assert {variable.name: variable.type for variable in table.variables} == {
        "centre": "nominal",
        "age": "continuous",
        "sex": "binary",
        "diagnosis": "binary",
        "mutation": "binary",
    }
    assert [(marker.name, marker.unit, marker.scale) for marker in table.markers] == [
        ("CRP (mg/L)", "mg/L", "linear"),
        ("PSA (free)", "", "linear"),
        ("gene_a", "", "cq"),
    ]


def test_a_preview_shows_what_would_apply():
    shown = preview(STUDY)
    columns = {column.name: column for column in shown.columns}
    assert columns["diagnosis"].levels == {"Case": 3, "control": 1}
    assert columns["diagnosis"].merged_spellings == [["Case", "case"]]
    assert (columns["CRP (mg/L)"].n_missing, columns["CRP (mg/L)"].n_beyond_limits) == (1, 1)
    assert columns["Last name"].role == "skip"
    assert (shown.n_rows, shown.problems, len(shown.notes)) == (4, [], 1)


def test_the_mapping_beats_the_study_which_beats_inference():
    known = {"age": ColumnSettings(role="marker", unit="years"), "diagnosis": ColumnSettings(role="clinical")}
    assert (read(STUDY, known).markers[0].unit, read(STUDY, known).outcome) == ("years", "diagnosis")
    assert roles(STUDY, known, columns={"AGE": {"role": "clinical"}})["age"] == "clinical"


def test_null_or_another_role_stops_a_column_from_being_inferred():
    assert read(STUDY, outcome_column=None).outcome is None
    assert read(STUDY, columns={"cohort": {"role": "clinical"}}).cohort_column is None


def test_a_column_that_is_not_there_is_refused_with_those_that_are():
    (problem,) = problems(STUDY, outcome_column="status")
    assert problem.field == "outcome_column"
    assert '"diagnosis"' in problem.message
    assert preview(STUDY, outcome_column="status").problems == [problem]


@pytest.mark.parametrize("name", ["crp", "age"])
@pytest.mark.parametrize("stray", ["unknown", "5 mg/L"])
def test_a_stray_word_never_makes_a_numeric_column_nominal(name, stray):
    assert [problem.cell for problem in problems(f"id,{name}\nA,41\nB,{stray}\nC,63\n")] == ["B3"]


def test_bands_and_signs_are_levels():
    found = variables(read("id,age_group,stage,er,drug\nA,<50,1,+,None\nB,50-60,2a,-,x\nC,>60,3,NA,None\n"))
    assert found["age_group"].type == found["stage"].type == "nominal"
    assert (found["er"].values, found["drug"].values) == (["+", "-", None], ["None", "x", "None"])


def test_a_coded_outcome_is_categorical():
    assert variables(read("id,group,crp\nA,1,1.5\nB,2,2.5\nC,3,3.5\n"))["group"].type == "nominal"


def test_an_unnamed_outcome_is_the_first_with_few_levels_but_not_sex():
    assert read("id,sex,cultivar\nA,F,red\nB,M,white\n").outcome == "cultivar"


def test_case_tells_genotypes_apart():
    genotype = variables(read("id,snp\nA,AA\nB,Aa\nC,aa\n"))["snp"]
    assert (genotype.ignore_case, genotype.type) == (False, "nominal")


@pytest.mark.parametrize(("name", "scale"), [("target_ct", "cq"), ("Cq", "cq"), ("CT-proAVP", "linear")])
def test_the_name_may_give_the_scale(name, scale):
    assert read(f"id,{name}\nA,31.5\n").markers[0].scale == scale


@pytest.mark.parametrize(
    ("cells", "role"), [("X1 X2 X3", "id"), ("1 2 3", "id"), ("007 012 003", "id"), ("41 12 97", "marker")]
)
def test_a_leading_column_is_the_id_only_if_it_looks_like_one(cells, role):
    assert roles("tube,crp\n" + "".join(f"{cell},1.5\n" for cell in cells.split()))["tube"] == role


def test_row_numbers_written_by_r_are_left_out():
    assert values(read('"","id","crp"\n"1","A",1.5\n"2","B",2.5\n')) == {"crp": [1.5, 2.5]}


def test_a_long_table_is_refused_and_its_units_are_named():
    shape, units = problems("id,marker,value,unit\nA,CRP,10.3,mg/L\nB,CRP,4.82,mg/dL\n")
    assert "long table" in shape.message
    assert '"mg/dL" here but "mg/L"' in units.message


def test_samples_in_columns_are_refused():
    assert "samples in columns" in problems("gene,S1,S2\nTP53,1.5,2.5\nEGFR,3.5,4.5\n")[0].message


def test_a_unit_column_gives_its_marker_one_unit():
    file = "id,crp,crp_unit,il6\nA,1.5,mg/L,3.5\nB,2.5,mg/l,4.5\n"
    assert [marker.unit for marker in read(file).markers] == ["mg/L", ""]
    assert problems(file + "C,0.3,mg/dL,5.5\n", columns={"crp_unit": {"role": "skip"}})[0].cell == "C4"
    assert problems(file, {"crp": ColumnSettings(unit="mg/dL")})[0].cell == "C2"
