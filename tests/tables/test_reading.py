import csv
import datetime as dt
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lassopath.tables.reading import read_table
from lassopath.tables.regression import Roles, build_regression
from lassopath.tables.table import FileOptions

HEADER = ["name", "area", "town", "change", "sold", "price"]
ROWS = [
    ["Ash, The", 1200, "Zürich", -0.5, dt.date(1970, 1, 2), 1000.25],
    ["Birch", 950, "None", 1.25, dt.date(1970, 1, 14), 820.5],
    ["Cedar", 2100, "Zürich", -2.0, dt.date(1970, 2, 1), 1990.0],
    ["Dogwood", 1500, "Genève", 0.125, dt.date(1970, 2, 20), 1410.75],
    ["Elm", 700, "None", 3.5, dt.date(1970, 3, 1), 640.0],
]
NAMES = ("area", "town=Genève", "town=None", "town=Zürich", "change", "sold")
X = [
    [1200, 0, 0, 1, -0.5, 1],
    [950, 0, 1, 0, 1.25, 13],
    [2100, 0, 0, 1, -2, 31],
    [1500, 1, 0, 0, 0.125, 50],
    [700, 0, 1, 0, 3.5, 59],
]
Y = [row[-1] for row in ROWS]
TABLE = [HEADER, *ROWS]
TOTAL = ["Total", 6450, "", 2.375, "", sum(Y)]
GERMAN = str.maketrans(".,", ",.")


def spelled(spell, kind=(int, float)):
    return [[spell(c) if isinstance(c, kind) else c for c in row] for row in TABLE]


def with_cell(row, column, value):
    rows = [list(cells) for cells in TABLE]
    rows[row - 1][HEADER.index(column)] = value
    return rows


def text_of(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return stream.getvalue()


def write_workbook(file, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(file)
    return file


def load(file, options=None, target="price", **roles):
    text = roles.get("categorical", ())
    table = read_table(file, [target], options or FileOptions(), text)
    return build_regression(table, Roles(target, **roles))


def assert_clean(problem):
    assert problem.encoding.names == NAMES
    assert_allclose(problem.X, X, rtol=1e-15)
    assert_allclose(problem.y, Y, rtol=1e-15)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="houses.csv"):
        content = text_of(content) if isinstance(content, list) else content
        file = tmp_path / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    return save


@pytest.fixture(params=["csv", "xlsx"])
def either(request, saved, tmp_path):
    if request.param == "csv":
        return saved
    return lambda rows: write_workbook(tmp_path / "houses.xlsx", Data=rows)


SHAPES = {
    "clean": TABLE,
    "title": [["House price list"], [], *TABLE],
    "title is the target": [["Price", *[""] * 5], ["Target", "price"], *TABLE],
    "title of two lines": [["Houses\nsold", *[""] * 5], *TABLE],
    "group names": [["About", "", "", "Sale", "", ""], *TABLE],
    "units row": [HEADER, ["", "m2", "", "-", "", "$"], *ROWS],
    "empty rows": [HEADER, [], *ROWS[:2], [""] * 6, [" "] * 6, *ROWS[2:], [], []],
    "footnote": [*TABLE, [], ["Source: the land registry"]],
    "total": [*TABLE, TOTAL],
    "total and mean": [*TABLE, TOTAL, ["Mean", 1290, "", "", "", round(np.mean(Y))]],
    "unlabelled total": [*TABLE, ["", *TOTAL[1:]]],
    "offset": [[], *(["", *row] for row in TABLE)],
    "trailing separator": [[*row, ""] for row in TABLE],
    "trailing separator in the rows": [HEADER, *([*row, ""] for row in ROWS)],
    "trailing separator in the header": [[*HEADER, ""], *ROWS],
    "index": [[number or "", *row] for number, row in enumerate(TABLE)],
    "empty column": [[*HEADER, "notes"], *([*row, ""] for row in ROWS)],
    "spaces": spelled(" {} ".format, object),
    "letter case": with_cell(1, "price", "PRICE"),
    "decomposed accent": with_cell(2, "town", "Zu\u0308rich\xa0"),
    "thousands": spelled("{:,}".format),
    "currency": spelled("${:,.3f}".format),
    "minus sign": spelled(lambda number: str(number).replace("-", "−")),
    "one number as text": with_cell(3, "change", "1.25"),
    "decimal commas": spelled(lambda number: str(number).translate(GERMAN)),
    "thousands points": spelled(lambda number: f"{number:,}".translate(GERMAN)),
    "day first": spelled("{:%d/%m/%Y}".format, dt.date),
    "month names": spelled("{:%b %d, %Y}".format, dt.date),
}
CLEAN = text_of(TABLE)
TEXTS = {
    **{e: CLEAN.encode(e) for e in ("utf-8-sig", "cp1252", "utf-16")},
    "mark before the target": text_of([r[-1:] + r[:-1] for r in TABLE]).encode(
        "utf-8-sig"
    ),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank lines above, crlf": ("Houses\n\n\n" + CLEAN).replace("\n", "\r\n"),
    "line of spaces": CLEAN.replace("Cedar", "   \nCedar"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "sep line": "sep=;\n" + text_of(TABLE, delimiter=";"),
    "tabs": text_of(TABLE, delimiter="\t"),
    "all quoted": text_of(TABLE, quoting=csv.QUOTE_ALL),
    "space before quotes": text_of(TABLE, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "line break in a cell": text_of(with_cell(3, "name", "Birch\nHouse")),
    "German": text_of(spelled(lambda n: f"{n:,}".translate(GERMAN)), delimiter=";"),
    "write.table": text_of(
        [HEADER, *([9 - n, *row] for n, row in enumerate(ROWS))], delimiter=" "
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_tables_as_people_lay_them_out(either, shape):
    assert_clean(load(either(SHAPES[shape])))


@pytest.mark.parametrize("form", TEXTS)
def test_text_as_programs_save_it(saved, form):
    assert_clean(load(saved(TEXTS[form])))


def test_compressed_text(saved):
    assert_clean(load(saved(gzip.compress(CLEAN.encode()), "houses.csv.gz")))


def test_parquet_index_is_not_a_predictor(tmp_path):
    frame = pd.DataFrame(
        ROWS, columns=HEADER, index=pd.Index([5, 3, 9, 1, 2], name="n")
    )
    frame.to_parquet(tmp_path / "houses.parquet")
    problem = load(tmp_path / "houses.parquet")
    assert_clean(problem)
    assert problem.left_out == {"n": "row names", "name": "identifies rows"}


def test_the_sheet_with_the_data_is_found(tmp_path):
    notes = [["column", "meaning"], ["price", "in francs"]]
    assert_clean(load(write_workbook(tmp_path / "a.xlsx", Notes=notes, Data=TABLE)))
    file = write_workbook(tmp_path / "b.xlsx", Old=TABLE[:4], New=TABLE)
    with pytest.raises(ValueError, match="'Old', 'New'; choose with --sheet"):
        load(file)
    assert_clean(load(file, FileOptions(sheet="new")))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (with_cell(4, "area", "big"), "column 'area', row 4: 'big' is not a number"),
        ([["Title"], [], *with_cell(4, "area", "big")], "row 6: 'big'"),
        ([HEADER, [], *with_cell(4, "area", "big")[1:]], "row 5: 'big'"),
        (with_cell(4, "price", "ask"), "column 'price', row 4: 'ask' is not a number"),
        (with_cell(4, "price", "inf"), "column 'price', row 4: .*inf"),
        (with_cell(3, "area", "?"), r"row 3 \('area' 1\); choose --missing drop"),
        (with_cell(3, "town", "NA"), r"row 3 \('town' 1\)"),
        (with_cell(1, "town", "area"), "several columns are named 'area'"),
        (with_cell(1, "price", "prices"), "did you mean 'prices'"),
        ([*TABLE, [*TOTAL[:-1], 1.0]], "row 7 is labelled 'Total'"),
        ([HEADER], "no rows below the header"),
        ([[row[0], row[-1]] for row in TABLE], "no column is left"),
    ],
)
def test_faults_are_located(either, rows, message):
    with pytest.raises(ValueError, match=message):
        load(either(rows))


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "the file is empty"),
        (CLEAN.replace("2100", "2,100"), "a.csv", "row 4 has 7 fields"),
        (CLEAN.replace("2100,", ""), "a.csv", "row 4 has 5 fields"),
        ("x,price\n5,1,5\n3,2,5\n4,3,5\n", "a.csv", "row 2 has 3 fields"),
        (CLEAN.replace("Birch", '"Birch').replace("Elm", 'Elm"'), "a.csv", "quote"),
        (CLEAN.replace("Cedar", '"Cedar'), "a.csv", "row 4.*quote"),
        ('price,x\n1,a\n2,"b\n3,a"\n4,b\n', "a.csv", "row 3: the cell runs on"),
        (CLEAN, "a.xlsx", "not a readable workbook"),
        (CLEAN, "a.parquet", "not a readable Parquet file"),
    ],
)
def test_damaged_files_are_refused(saved, content, name, message):
    with pytest.raises(ValueError, match=message):
        load(saved(content, name))


@pytest.mark.parametrize(
    ("cells", "flag", "options", "values"),
    [
        (["1.234", "2.000"], "--decimal", FileOptions(decimal=","), [1234, 2000]),
        (["1.234", "2.000"], "--decimal", FileOptions(decimal="."), [1.234, 2]),
        (["1,234", "2,000"], "--decimal", FileOptions(decimal=","), [1.234, 2]),
        (["1/2/1970", "1/3/1970"], "--dates", FileOptions(day_first=True), [31, 59]),
        (["1/2/1970", "1/3/1970"], "--dates", FileOptions(day_first=False), [1, 2]),
    ],
)
def test_an_option_settles_each_doubt(saved, cells, flag, options, values):
    file = saved(f"x;price\n{cells[0]};1\n{cells[1]};2\n")
    with pytest.raises(ValueError, match=f"column 'x', row 2: .*{flag}"):
        load(file)
    assert_array_equal(load(file, options).X[:, 0], values)


def test_another_encoding_and_missing_word(saved):
    file = saved("край,цена\nNA,1\nюг,2\nNA,3\nюг,-9\n".encode("cp1251"))
    with pytest.raises(ValueError, match="--encoding"):
        load(file, target="цена")
    problem = load(file, FileOptions(encoding="cp1251", missing=["-9"]), "цена")
    assert problem.encoding.names == ("край=юг",)
    assert_array_equal(problem.y, [1, 2, 3])


def test_a_windows_byte_far_down_is_read(saved):
    text = "town,price\n" + f"{'a' * 500},1\n" * 21_000 + "Zürich,2\n"
    assert load(saved(text.encode("cp1252"))).encoding.columns[0].levels[0] == "Zürich"


def test_utf_16_without_a_mark_needs_its_encoding(saved):
    file = saved(CLEAN.encode("utf-16-le"))
    with pytest.raises(ValueError, match="--encoding"):
        load(file)
    assert_clean(load(file, FileOptions(encoding="utf-16-le")))


def test_a_padded_code_far_down_makes_a_factor(either):
    rows = [["zip", "n", "price"], *([f"1000{n % 2}", 10, n] for n in range(1200))]
    problem = load(either([*rows, ["02134", 9, 1]]))
    assert problem.encoding.names == ("zip=02134", "zip=10000", "zip=10001", "n")


@pytest.mark.parametrize("row", [0, 1500])
@pytest.mark.parametrize(
    ("usual", "stray", "outcome"),
    [
        ("{}", "0x1F", "'0x1F' is not a number"),
        ("{}.5", "0x1F", "'0x1F' is not a number"),
        ("2024-01-01 10:00", "2024-01-01 10:00 EST", "no clear time or zone"),
        ("1970-01-01T00:00Z", "1970-01-01 14:00 GMT+2", 0.5),
        ("1970-01-01", "9999-12-31", 2932896),
    ],
)
def test_how_a_cell_is_read_does_not_depend_on_its_row(
    saved, row, usual, stray, outcome
):
    rows = [[usual.format(n), n] for n in range(1501)]
    rows[row][0] = stray
    file = saved([["x", "price"], *rows])
    if isinstance(outcome, str):
        with pytest.raises(ValueError, match=f"row {row + 2}: .*{outcome}"):
            load(file)
    else:
        assert load(file).X[row, 0] == outcome


@pytest.mark.parametrize("row", [0, 1500])
def test_any_row_can_settle_the_decimal_mark(saved, row):
    rows = [["1.234", "7", n] for n in range(1501)]
    rows[row][1] = "1.000,5"
    file = saved(text_of([["x", "z", "price"], *rows], delimiter="\t"))
    assert set(load(file).X[:, 0]) == {1234}


def test_subtotals_are_not_observations(either):
    north = [["North", 1, 10], ["North", 2, 30], ["North total", 3, 40]]
    south = [["South", 5, 7], ["South", 3, 8], ["South total", 8, 15]]
    rows = [["zone", "x", "price"], *north, *south, ["Grand Total", 11, 55]]
    problem = load(either(rows))
    assert_array_equal(problem.y, [10, 30, 7, 8])
    assert problem.dropped_rows == {"of totals": 3}
    with pytest.raises(ValueError, match="row 11 is labelled a total"):
        load(either([*rows, *north[:2], ["Subtotal", 3, 4]]))
    knees = [["Partial", 1, 2], ["Partial", 2, 3], ["Total", 3, 9]] * 3
    assert len(load(either([rows[0], *knees])).y) == 9


def test_an_inch_mark_does_not_hide_the_quotes_after_it(saved):
    problem = load(saved('price,size\n1,5" x\n2, "b, ""c"""\n3,5" x\n4, "b, ""c"""\n'))
    assert problem.encoding.columns[0].levels == ('5" x', 'b, "c"')


def test_times_of_day_keep_their_spelling(saved):
    problem = load(saved("slot,price\n10:30,1\n11:00,2\n10:30,4\n"))
    assert problem.encoding.names == ("slot=11:00",)


def test_the_header_of_numpy_savetxt(tmp_path):
    np.savetxt(tmp_path / "a.txt", [[1, 2], [3, 5], [4, 4]], header="x price")
    assert_array_equal(load(tmp_path / "a.txt").X, [[1], [3], [4]])


def test_footnotes_are_noted_with_their_rows(saved):
    problem = load(saved(CLEAN + "\nSource: a survey\n\nRounded\n\n"))
    assert_clean(problem)
    assert problem.notes == (
        "row 8 holds only 'Source: a survey'",
        "row 10 holds only 'Rounded'",
    )


@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'.", "\xa0,"])
def test_a_long_column_with_thousands_separators(saved, marks):
    values = np.arange(-150, 150) * 9876.25
    cells = [f"{v:,}".translate(str.maketrans(",.", marks)) for v in values]
    text = "x;price\n" + "".join(f"{cell};1\n" for cell in cells)
    assert_array_equal(load(saved(text + "NA;1\n"), missing="drop").X[:, 0], values)
    with pytest.raises(ValueError, match="row 302"):
        load(saved(text + f"12{marks[0]}34{marks[1]}5;1\n"))


def test_a_stray_word_far_down_is_found(saved):
    rows = [["x", "price"], *([n + 0.5, n] for n in range(3000)), ["broken", 1]]
    with pytest.raises(ValueError, match="row 3002: 'broken' is not a number"):
        load(saved(rows))


def test_late_line_breaks_in_cells_lose_no_row(saved):
    notes = ["plain"] * 600 + ["a,b\n" * 400] * 1400
    problem = load(saved([["price", "note"], *enumerate(notes)]), categorical=["note"])
    assert_array_equal(problem.y, range(2000))


def test_units_row_above_a_row_without_a_target(either):
    rows = [["x", "z", "price"], ["-", "-", "$"], [1, 2, ""], [2, 1, 3], [5, 5, 4]]
    assert load(either(rows)).notes == ("row 2 holds units, not data",)


def test_a_level_named_like_a_summary_is_data(saved):
    problem = load(saved("q,price\nAverage,1\nGood,2\nGood,4\nGood,5\nAverage,3\n"))
    assert_array_equal(problem.y, [1, 2, 4, 5, 3])


def test_rows_without_a_target_are_counted(either):
    problem = load(either(with_cell(5, "price", "NA")))
    assert problem.dropped_rows == {"with no target": 1}
    assert problem.encoding.names == ("area", "town=Zürich", "change", "sold")


def test_a_row_of_missing_numbers_is_not_an_empty_row(either):
    problem = load(either([["x", "price"], [1, 2], ["NA", "NA"], [], [3, 5]]))
    assert problem.dropped_rows == {"with no target": 1}


def test_the_choices_for_missing_predictors(either):
    rows = with_cell(5, "area", "")
    rows[1][2] = ""
    file = either(rows)
    dropped = load(file, missing="drop")
    assert dropped.dropped_rows == {"with a missing predictor": 2}
    assert_array_equal(dropped.X[:, :2], [[950, 0], [2100, 1], [700, 0]])
    assert load(file, missing="drop-columns").encoding.names == ("change", "sold")
    imputed = load(file, missing="impute")
    assert imputed.filled == {"area": 1, "town": 1}
    assert imputed.X[3, 0] == (1200 + 950 + 2100 + 700) / 4
    gap = imputed.encoding.names.index("town=(missing)")
    assert_array_equal(imputed.X[:, gap], [1, 0, 0, 0, 0])


def test_declared_roles(saved):
    file = saved("zone,code,w,price\n1,01,1,5\n2,02,2,6\n10,02,0,7\n")
    problem = load(file, categorical=["ZONE"], numeric=["code"], weights="w")
    assert problem.encoding.names == ("zone=1", "zone=2", "zone=10", "code")
    assert_array_equal(problem.weights, [1, 2, 0])
    assert load(file, drop=["zone", "w"]).encoding.names == ("code=02",)


@pytest.mark.parametrize("separator", ",\t")
def test_one_mistyped_comma_does_not_make_thousands_of_a_column(saved, separator):
    rows = [["x", "price"], ["1.234", 1], ["2.345", 2], ["1,5", 3], ["3.456", 4]]
    file = saved(text_of(rows, delimiter=separator))
    with pytest.raises(ValueError, match=r"row 2: '1.234' could be 1.234 or 1234"):
        load(file)
    assert load(file, FileOptions(decimal=",")).X[:, 0].tolist() == [
        1234,
        2345,
        1.5,
        3456,
    ]


def test_columns_may_each_show_their_own_decimal_mark(saved):
    rows = [["a", "b", "price"], ["1.234", "1.234", 1], ["0.5", "1.234,5", 2]]
    assert load(saved(rows)).X.tolist() == [[1.234, 1234], [0.5, 1234.5]]
