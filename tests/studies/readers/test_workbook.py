import io
import zipfile
from datetime import UTC, date, datetime

from tests.studies.readers.tables import preview, problems, read, values, variables, workbook

ROWS = [["id", "status", "crp"], [7, "case", 1.234], ["007", "control", "<0.5"], [2.1, "case", 1.5e-12]]


def test_numbers_keep_their_value_and_ids_their_spelling():
    table = read(workbook(ROWS))
    assert [row.sample for row in table.rows] == ["7", "007", "2.1"]
    assert values(table) == {"crp": [1.234, 0.5, 1.5e-12]}


def test_a_decimal_comma_in_text_leaves_true_numbers_alone():
    table = read(workbook([["id", "weight", "crp"], ["A", 70.125, 1.234], ["B", "80,5", "<0,5"]]))
    assert values(table) == {"crp": [1.234, 0.5]}
    assert variables(table)["weight"].values == ["70.125", "80.5"]


def test_cells_are_named_as_the_sheet_names_them():
    rows = [[], [], *([None, None, *row] for row in [*ROWS, ["X", "case", "#N/A"]])]
    (problem,) = problems(workbook(rows))
    assert (problem.line, problem.cell) == (7, "E7")
    assert "spreadsheet error" in problem.message


def test_genes_turned_into_dates_must_be_renamed_or_skipped():
    file = workbook([["id", "CXCL9", date(2026, 3, 1), date(2026, 3, 1)], ["A", 1.5, 2.5, 3.5], ["B", 4.5, 5.5, 6.5]])
    first, second = problems(file)
    assert (first.cell, second.cell) == ("C1", "D1")
    assert "gene" in first.message
    assert "same as that in C1" in second.message
    skipped = {column.name: {"role": "skip"} for column in preview(file).columns[2:]}
    assert values(read(file, columns=skipped)) == {"CXCL9": [1.5, 4.5]}


def test_the_first_sheet_with_a_table_is_read_unless_another_is_named():
    def add_sheets(cover):
        for name, value in (("First", 1.5), ("Second", 2.5)):
            sheet = cover.parent.create_sheet(name)
            sheet.append(["id", "collected", "crp"])
            sheet.append(["A", datetime(2024, 2, 1, 8, 30), value])

    file = workbook([["Read me"], ["Results follow"]], add_sheets)
    assert (preview(file).sheet, preview(file).sheets) == ("First", ["Sheet", "First", "Second"])
    assert values(read(file, sheet="second")) == {"crp": [2.5]}
    assert read(file).rows[0].collected_at == datetime(2024, 2, 1, 8, 30, tzinfo=UTC)
    assert problems(file, sheet="Third")[0].field == "sheet"


def test_a_cell_merged_downwards_holds_for_each_row():
    table = read(workbook(ROWS, lambda sheet: sheet.merge_cells("B3:B4")))
    assert variables(table)["status"].values == ["case", "control", "control"]


def test_a_formula_without_a_result_is_not_a_gap():
    assert problems(workbook([*ROWS, ["X", "case", "=1+1"]]))[0].cell == "C5"


def test_a_barcode_that_lost_digits_is_refused():
    assert "lost digits" in problems(workbook([*ROWS, [900000000000000101, "case", 1]]))[0].message


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_sheet_is_loaded():
    assert "stray cell" in problems(workbook(ROWS, lambda sheet: sheet.cell(1_048_576, 16_384, "x")))[0].message


def test_a_workbook_that_expands_enormously_is_refused():
    buffer = io.BytesIO(workbook(ROWS))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(30 * 1024**2))
    assert "unpacks" in problems(buffer.getvalue())[0].message


def test_an_opendocument_sheet_is_read():
    def row(*cells):
        xml = "".join(f'<table:table-cell office:value-type="{kind}" office:{cell}/>' for kind, cell in cells)
        return f"<table:table-row>{xml}</table:table-row>"

    rows = row(("string", 'string-value="id"'), ("string", 'string-value="crp"'))
    rows += row(("float", 'value="7"'), ("float", 'value="1.234"'))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<document><table:table table:name="S">{rows}</table:table></document>')
    table = read(buffer.getvalue())
    assert (table.rows[0].sample, values(table)) == ("7", {"crp": [1.234]})
