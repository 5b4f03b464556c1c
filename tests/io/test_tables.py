import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from argxai.io.tables.reader import TableOptions, open_table
from argxai.schema.case import Upload
from argxai.schema.errors import CaseError, LimitError

CANONICAL_CSV = "id,age,dose,pain\na,63,2.3,None\nb,,1250.5,NA\n"
EXPECTED_CELLS = [
    {"id": "a", "age": "63", "dose": "2.3", "pain": "None"},
    {"id": "b", "age": "", "dose": "1250.5", "pain": "NA"},
]


def read_rows(content, file_name="t.csv", is_expected_column=None, **options):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    with open_table(Upload(file_name, stream), TableOptions(**options), is_expected_column=is_expected_column) as table:
        rows = list(table)
    assert not stream.closed
    return rows


def read_cells(*arguments, **options):
    return [
        {column_name: row.get_cell(column_name) for column_name in row.cells}
        for row in read_rows(*arguments, **options)
    ]


def build_workbook_bytes(**sheets):
    workbook_file = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook_file.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook_file.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        CANONICAL_CSV,
        "\ufeff" + CANONICAL_CSV.replace("\n", "\r\n"),
        CANONICAL_CSV.replace("\n", "\r"),
        CANONICAL_CSV.replace(",", "\t"),
        CANONICAL_CSV.replace(",", ", "),
        CANONICAL_CSV.replace("\n", ",\n"),
        CANONICAL_CSV.replace(",", ";").replace(".", ","),
        "id;age;dose;pain\na;63;2,3;None\nb;;1.250,5;NA",
        'id,age,dose,pain\na,63,"2,3",None\nb,,"1\u00a0250,5",NA',
        'id,age,dose,pain\na,63,2.3,None\nb,,"1,250.5",NA',
        "sep=;\n" + CANONICAL_CSV.replace(",", ";"),
        "Clinic export, March\n\n" + CANONICAL_CSV,
        "Exported by,admin,,\nDate,2024-01-01,,\n,,,\n" + CANONICAL_CSV,
        "Patient,,Findings,\n" + CANONICAL_CSV,
        CANONICAL_CSV.replace("\nb", "\n\n  \n,,,\nb") + ",,,\n\n",
        CANONICAL_CSV + "Total,63,1252.8,\n",
        CANONICAL_CSV + "Median,63,626.4,\n",
        CANONICAL_CSV + "\nMean,63,626.4,#DIV/0!\nSD,-,882.6,\nn,1,2,\n",
        CANONICAL_CSV + "Min,63,2.3,\nMax,63,1250.5,\n",
        CANONICAL_CSV + "Mittelwert (SD):,63,626.4 (882.6),50%\nStandardabweichung,,882.6,\n",
    ],
)
def test_delimited_variants_match_canonical_csv(text):
    assert read_cells(text) == EXPECTED_CELLS


def test_all_formats_yield_identical_cells():
    rows = [list(EXPECTED_CELLS[0]), ["a", 63.0, 2.3, "None"], [], ["b", None, 1250.5, "NA"]]
    assert read_cells(build_workbook_bytes(data=[["A title"], *rows]), "T.XLSX") == EXPECTED_CELLS
    columns = {
        "id": ["a", "b"],
        "age": [63, None],
        "dose": pa.array([2.3, 1250.5], pa.float32()),
        "pain": ["None", "NA"],
    }
    pq.write_table(pa.table(columns), stream := io.BytesIO())
    assert read_cells(stream.getvalue(), "t.parquet") == EXPECTED_CELLS
    lines = [
        {"id": "a", "age": 63, "dose": 2.3, "pain": "None"},
        {"id": "b", "findings": EXPECTED_CELLS[1] | {"age": None}},
    ]
    assert read_cells("\n".join(map(json.dumps, lines)), "t.jsonl") == EXPECTED_CELLS


def test_thousands_separator_requires_evidence_in_same_column():
    assert read_cells("a;b\n1.234;x\n2,5;y")[0]["a"] == "1234"
    assert read_cells("a;b\n1,234;2,5")[0]["a"] == "1.234"
    assert read_cells("a,b\n1.015,x")[0]["a"] == "1.015"
    for text in ("a;b\n1.234;2,5", "a;b\n1,234;x", 'a,b\n"1,234",x'):
        (row,) = read_rows(text)
        assert row.get_cell("b")
        with pytest.raises(CaseError, match=r"may mean 1\.234 or 1234.*--decimal"):
            row.get_cell("a")
    assert read_cells("a;b\n1,234;x", decimal=".")[0]["a"] == "1234"


def test_malformed_row_does_not_affect_valid_rows():
    rows = read_rows('a,b\n1,2\n\n1,2,5\n1\n"x"y,2\n3,4\n')
    assert [(row.number, row.line, bool(row.parse_error)) for row in rows] == [
        (1, 2, False), (2, 4, True), (3, 5, True), (4, 6, True), (5, 7, False),
    ]  # fmt: skip
    json_rows = read_rows('{"a": 1}\n{"a": \n[1]\n{"a": 1, "a": 2}\n{"b": 2}', "t.jsonl")
    assert [bool(row.parse_error) for row in json_rows] == [False, True, True, True, False]


def test_separator_detection_handles_quoted_line_breaks():
    assert read_cells('id,a,b\n1,"x; y\nz",2\n2,"x; y\nz",3\n')[1] == {"id": "2", "a": "x; y\nz", "b": "3"}


def test_lone_surrogate_fails_only_its_row():
    valid_row, invalid_row = read_rows('{"a": "\\ud83d\\ude00"}\n{"a": [{"source": "\\ud800"}]}', "t.jsonl")
    assert valid_row.get_cell("a") == "\U0001f600"
    assert "surrogate" in invalid_row.parse_error


def test_headerless_table_uses_explicit_or_numbered_columns():
    assert read_cells("63.0,1\n41.0,0", columns=("age", "sex"))[0] == {"age": "63.0", "sex": "1"}
    assert read_cells("63.0,1\n41.0,0", header=False)[0] == {"column_1": "63.0", "column_2": "1"}


def test_expected_columns_locate_header_below_full_width_row():
    assert read_cells("w,x,y,z\n" + CANONICAL_CSV, is_expected_column={"age", "dose"}.__contains__) == EXPECTED_CELLS


def test_expected_columns_select_worksheet():
    workbook_bytes = build_workbook_bytes(notes=[["Read me"]], data=[["age"], ["４１"]])
    assert read_cells(workbook_bytes, "t.xlsx", is_expected_column={"age"}.__contains__) == [{"age": "41"}]


def test_open_table_applies_sheet_and_encoding_options():
    assert read_cells(build_workbook_bytes(one=[["a"], [1]], two=[["b"], [2]]), "t.xlsx", sheet="Two") == [{"b": "2"}]
    assert read_cells("a,b\nÜbelkeit,x".encode("cp1252"), encoding="cp1252")[0]["a"] == "Übelkeit"


@pytest.mark.parametrize(
    ("content", "file_name", "expected_message"),
    [
        ("", "t.csv", "is empty"),
        ("63,1\n41,0", "t.csv", "no header.*--columns"),
        ("a,b,a,c,d\n1,2,3,4,5", "t.csv", "Two columns .* 'a'"),
        ('a,b\n"1,2\n3,4\n', "t.csv", "quotation mark on line 2"),
        ("a,b\nÜ,x".encode("cp1252"), "t.csv", "not UTF-8.*--encoding"),
        (CANONICAL_CSV, "t.xls", r"a \.xls file"),
        (CANONICAL_CSV, "t.xlsx", "cannot be read as an Excel workbook"),
        (CANONICAL_CSV, "t.parquet", "cannot be read as a Parquet file"),
        (build_workbook_bytes(one=[["a"], ["=1+1"]]), "t.xlsx", "formula in cell A2"),
        ("[{}]", "t.json", "one case to a line"),
        (build_workbook_bytes(one=[["a"]], two=[["b"]]), "t.xlsx", "several sheets: one, two"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_open_table_rejects_invalid_file(content, file_name, expected_message):
    with pytest.raises(CaseError, match=expected_message):
        read_rows(content, file_name)


def test_open_table_rejects_oversized_line():
    with pytest.raises(LimitError):
        read_rows("a" * 2**21)


def test_open_table_reads_rows_lazily():
    stream = io.BytesIO(b"a,b\n" + b"yes,no\n" * 200_000)
    with open_table(Upload("t.csv", stream)) as table:
        next(iter(table))
        assert stream.tell() < 50_000
        assert table.estimated_row_count == 200_000


@pytest.mark.parametrize(
    "first_cells",
    [
        ["Anna", "Max"],
        ["Anna", "SD"],
        ["average", "high", "average"],
        ["low", "average", "average"],
        ["F", "M"],
        ["Anna", "MW", "SD"],
        ["Anna", "Means"],
        ["Anna", "MD", "SE"],
    ],
)
def test_names_and_states_are_not_dropped_as_summary_rows(first_cells):
    rows = read_cells("a,b\n" + "".join(f"{cell},1\n" for cell in first_cells))
    assert [row["a"] for row in rows] == list(first_cells)


@pytest.mark.parametrize("last_label", ["Min", "m"])
def test_data_row_above_summary_row_is_retained(last_label):
    assert [row["a"] for row in read_cells(f"a,b\nf,1\n{last_label},2\nTotal,3\nSD,0.7\n")] == ["f", last_label]


@pytest.mark.parametrize(
    ("file_name", "content"),
    [
        ("t.csv", b"1,2\n3,4\n"),
        ("t.csv", "a,b\nü,1\n".encode("cp1252")),
        ("t.csv", b'a,b\n"1,234",x\n'),
        ("t.xlsx", build_workbook_bytes(one=[["a"], [1]], two=[["a"], [2]])),
    ],
    ids=["columns", "encoding", "decimal", "sheet"],
)
def test_error_hint_recommends_only_available_options(file_name, content, tmp_path):
    (tmp_path / file_name).write_bytes(content)
    for options in (TableOptions(), None):
        with pytest.raises(CaseError) as exc_info, open_table(tmp_path / file_name, options) as table:
            [row.get_cell("a") for row in table]
        assert exc_info.value.cure
        assert ("--" in exc_info.value.cure) == (options is not None)
