import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lassopath as lp
from lassopath.frames import Encoding, check_aligned, encode, is_frame

PLAYERS = {
    "hits": [3, 1, 4, 1, 5, 9],
    "division": ["W", "E", " W ", "E", "E", "W"],
    "glove": ["None", "left", "right", "None", "left", "left"],
    "retired": [True, False, False, True, True, False],
    "born": [dt.date(1970, 1, day) for day in (1, 2, 3, 11, 21, 31)],
}
NAMES = (
    *("hits", "division=W", "glove=None", "glove=left", "glove=right"),
    *("retired", "born"),
)
DESIGN = [
    [3, 1, 1, 0, 0, 1, 0],
    [1, 0, 0, 1, 0, 0, 1],
    [4, 1, 0, 0, 1, 0, 2],
    [1, 0, 1, 0, 0, 1, 10],
    [5, 0, 0, 1, 0, 1, 20],
    [9, 1, 0, 1, 0, 0, 30],
]


@pytest.fixture(params=[pd.DataFrame, pl.DataFrame, pa.table], ids=["pd", "pl", "pa"])
def frame(request):
    return request.param


def test_every_library_gives_the_same_design(frame):
    X, encoding = encode(frame(PLAYERS))
    assert encoding.names == NAMES
    assert_array_equal(X, DESIGN)


def test_new_rows_are_matched_by_name_and_level(frame):
    _, encoding = encode(pd.DataFrame(PLAYERS))
    new = {name: PLAYERS[name][2:3] for name in reversed(PLAYERS)} | {"other": [0]}
    assert_array_equal(encoding.apply(frame(new)), DESIGN[2:3])


def test_numeric_frames_are_matched_by_name(frame):
    new = frame({"c": [9.0, 9.0], "b": [1, 2], "a": [True, False]})
    assert_array_equal(Encoding.numeric("ab").apply(new), [[1, 1], [0, 2]])


def test_absent_columns_and_unseen_levels_are_named(frame):
    _, encoding = encode(frame(PLAYERS))
    with pytest.raises(ValueError, match=r"lack.*'division', 'glove'"):
        encoding.apply(frame({"hits": [1]}))
    with pytest.raises(ValueError, match=r"'division' has 'N' .1 row., 'S'"):
        encoding.apply(frame(PLAYERS | {"division": list("WEWENS")}))


@pytest.mark.parametrize(
    "column", [[1.0, None, 2.0], [1, None, 2], ["a", None, "a"], [1.0, np.inf, 2.0]]
)
def test_a_gap_is_named(frame, column):
    with pytest.raises(ValueError, match="column 'b', row 1: the value"):
        encode(frame({"a": [1, 2, 3], "b": column}))


def test_encoding_survives_json_and_pickle():
    _, encoding = encode(pd.DataFrame(PLAYERS | {"mass": ["1 kg", "2 kg"] * 3}))
    assert Encoding.from_json(encoding.to_json()) == encoding
    assert pickle.loads(pickle.dumps(encoding)) == encoding
    with pytest.raises(ValueError, match="not an encoding"):
        Encoding.from_json('[{"colour": 1}]')


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", " 3e2 "], [1234.5, 12, 300]),
        (["1.234,5", "1.000", "0,5"], [1234.5, 1000, 0.5]),
        (["1\xa0234,5", "1'000", "7"], [1234.5, 1000, 7]),
        (["1,23,456", "1,000", "7"], [123456, 1000, 7]),
        (["−1", "(2)", "3-"], [-1, -2, -3]),
        (["$1.50", "-$2", "($3)"], [1.5, -2, -3]),
        (["12%", "50 %", "0.5%"], [0.12, 0.5, 0.005]),
        (["3 m2", "4.5 m2", "6 m2"], [3, 4.5, 6]),
        (["TRUE", "false", "True"], [1, 0, 1]),
        (["１２", "3", "０．５"], [12, 3, 0.5]),
        (["kr 12", "kr 3", "kr 5"], [12, 3, 5]),
        (pd.Series([1.234, 2.345, "3"], dtype=object), [1.234, 2.345, 3]),
        (["1/13/70", "12/31/69", "1/1/55"], [12, -1, -5479]),
        (["007", "12", "3"], [7, 12, 3]),
        (["1970-01-02T12:00", "1970/1/3", "4 Jan 1970"], [1.5, 2, 3]),
        (["13/01/1970", "01/02/1970", "02/01/1970"], [12, 31, 1]),
        (["1/13/1970", "01/02/1970", "02/01/1970"], [12, 1, 31]),
        (["1970-01-01 14:00 GMT+2", "1970-01-01 6:30-0530"], [0.5, 0.5]),
        (["1970-01-01 18:00 UTC+6", "1970-01-01 17:30 +530"], [0.5, 0.5]),
        (["Jan 2, 1970 12:00 AM", "2 January 70 6:00:00.0 pm"], [1, 1.75]),
        (["9999-12-31", "1970-01-01T12:00:00Z"], [2932896, 0.5]),
        (["01.02.1970", "02.01.1970", "1970-01-01T06:00+06:00"], [31, 1, 0]),
    ],
)
def test_text_is_read_as_what_it_means(cells, values):
    X, encoding = encode(pd.DataFrame({"a": cells}))
    assert encoding.names == ("a",)
    assert_allclose(X[:, 0], values, rtol=1e-15)


@pytest.mark.parametrize(
    ("usual", "stray", "fault"),
    [
        ("{}.5", "about 3", "is not a number"),
        ("{}.5", "<0.1", "is not a number"),
        ("{}.5", "TRUE", "is among numbers that have no unit"),
        ("{}.5", "3 kg", "is among numbers that have no unit"),
        ("{} kg", "3 lb", "is among numbers that are in 'kg'"),
        ("{}.5", "1,5", "is among numbers whose decimal mark is '.'"),
        ("2024-01-{:02}", "soon", "is not a date"),
        ("2024-01-{:02} 10:00", "2024-01-21 10:00 EST", "has no clear time or zone"),
        ("{}/1/2024", "1/13/2024", "is not a date like the others"),
    ],
)
def test_a_stray_cell_is_named(frame, usual, stray, fault):
    cells = [usual.format(number) for number in range(1, 29)]
    cells[20] = stray
    with pytest.raises(ValueError, match=f"column 'a', row 20: '{stray}' {fault}"):
        encode(frame({"a": cells}))


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (["1,234", "5", "6"], "could be 1.234 or 1234"),
        (["1.234", "1,5", "2.345"], "could be 1.234 or 1234"),
        (["01/02/2024", "03/04/2024", "05/05/2024"], "day or month first"),
        ([f"{n % 30:05}" for n in range(90)], "a number or a code"),
        ([f"{n % 30}:15" for n in range(90)], "not a number"),
        ([f"{n % 3} ft {n % 11} in" for n in range(90)], "not a number"),
        ([f"pH 7.{n % 30}" for n in range(90)], "not a number"),
        ([f"<{n}" for n in range(90)], "not a number"),
    ],
)
def test_doubt_is_not_guessed_away(cells, fault):
    with pytest.raises(ValueError, match=f"row 0: .*{fault}"):
        encode(pd.DataFrame({"a": cells}))


def test_new_rows_must_keep_the_unit():
    _, encoding = encode(pd.DataFrame({"a": ["1 kg", "2 kg"]}))
    with pytest.raises(ValueError, match="is in 'lb', but the column has 'kg'"):
        encoding.apply(pd.DataFrame({"a": ["3 lb"]}))


@pytest.mark.parametrize(
    "levels",
    [["1Story", "2Story", "SLvl"], ["020", "060", "120"], ["30-60", "<30", ">60"]],
)
def test_a_few_labels_with_digits_are_levels(levels):
    _, encoding = encode(pd.DataFrame({"a": levels * 4}))
    assert encoding.names == tuple(f"a={level}" for level in levels)


def test_categorical_dtype_makes_a_factor_of_the_levels_in_use():
    size = pd.Categorical(["low", "high", "low"], ["low", "mid", "high"], ordered=True)
    X, encoding = encode(pd.DataFrame({"a": pd.Categorical([10.0, 2, 1]), "b": size}))
    assert encoding.names == ("a=1", "a=2", "a=10", "b=high")
    new = pl.DataFrame({"a": [2], "b": ["high"]})
    assert_array_equal(encoding.apply(new), X[1:2])


@pytest.mark.parametrize("rows", [6, 30_000])
def test_identifiers_are_left_out_with_a_warning(frame, rows):
    numbers = list(range(rows))
    columns = {"Unnamed: 0": numbers, "who": [f"id{n}" for n in numbers], "x": numbers}
    with pytest.warns(UserWarning, match="'Unnamed: 0', 'who'"):
        X, encoding = encode(frame(columns))
    assert encoding.names == ("x",)
    assert_array_equal(encoding.apply(frame({"x": numbers})), X)


def test_one_error_lists_every_new_level_and_gap(frame):
    _, encoding = encode(frame(PLAYERS))
    changes = {"division": list("NEWENS"), "glove": ["both"] * 6, "hits": [1, None] * 3}
    with pytest.raises(ValueError) as caught:
        encoding.apply(frame(PLAYERS | changes))
    for part in [
        "column 'division' has 'N' (2 rows), 'S' (1 row)",
        "column 'glove' has 'both' (6 rows)",
        'unseen="average"',
        "column 'hits', row 1: the value is missing (3 rows in all)",
    ]:
        assert part in str(caught.value)
    X = encoding.apply(frame(PLAYERS | changes), needed=[5, 6])
    assert_array_equal(X, np.array(DESIGN) * [0, 0, 0, 0, 0, 1, 1])


def test_a_new_level_can_take_the_weighted_means(frame):
    weights = [1, 2, 3, 0, 1, 1]
    _, encoding = encode(frame(PLAYERS), sample_weight=weights)
    new = frame(PLAYERS | {"division": ["N"] * 6, "glove": ["both"] * 6})
    means = np.average(DESIGN, axis=0, weights=weights)
    assert_allclose(encoding.apply(new, "average")[0], [3, *means[1:5], 1, 0])
    with pytest.raises(ValueError, match="unseen must be"):
        encoding.apply(new, "mean")


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(pd.Categorical(list("aaab"), list("abc"))),
        pd.Series(pd.Categorical(list("aaab"), list("abc"), ordered=True)),
        pl.Series(list("aaab"), dtype=pl.Enum(list("abc"))),
        pa.DictionaryArray.from_arrays([0, 0, 0, 1], list("abc")),
    ],
)
def test_a_declared_level_is_known(column):
    make = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}.get(
        type(column), pa.table
    )
    _, encoding = encode(make({"f": column}))
    assert encoding.apply(make({"f": list("cb")})).tolist() == [[0.25], [1]]
    with pytest.raises(ValueError, match="'d'"):
        encoding.apply(make({"f": ["d"]}))


def test_imputing_fills_every_column_of_new_rows(frame):
    columns = {"x": [1, None, 5, 0], "f": ["a", None, "a", "a"], "g": list("abbb")}
    with pytest.warns(UserWarning, match="since empty: 'e'"):
        X, encoding = encode(frame(columns | {"e": [None] * 4}), "impute")
    assert encoding.names == ("x", "f=(missing)", "g=b")
    assert X.tolist() == [[1, 0, 0], [2, 1, 1], [5, 0, 1], [0, 0, 1]]
    gaps = frame({name: [None] for name in columns})
    assert encoding.apply(gaps).tolist() == [[2, 1, 0.75]]
    _, complete = encode(frame({"x": [1, 3]}), "impute")
    assert complete.apply(gaps).tolist() == [[2]]


def test_an_encoding_of_version_1_gains_its_shares():
    factor = '{"name": "f", "kind": "factor", "levels": ["a", "b"]}'
    old = Encoding.from_json(f'{{"columns": [{{"name": "x", "fill": 2}}, {factor}]}}')
    new = pd.DataFrame({"x": [1, 1], "f": ["c", None]})
    X = old.with_shares(np.array([2, 0.25])).apply(new, "average")
    assert X.tolist() == [[1, 0.25], [1, 0.25]]
    with pytest.raises(ValueError, match="refit"):
        old.with_shares(None).apply(new[:1], "average")


def test_levels_that_differ_in_spelling_are_named():
    zones = ["North", "north", "North", "Sao Paulo", "são-paulo", "A+", "A-", "A"]
    both = "'North' and 'north', 'Sao Paulo' and 'são-paulo'; they"
    with pytest.warns(UserWarning, match=both):
        assert encode(pd.DataFrame({"zone": zones}))[0].shape == (8, 7)


@pytest.mark.parametrize("wrap", [pa.table, pl.DataFrame, "pandas"])
@pytest.mark.parametrize(
    ("array", "value"),
    [
        (pa.array([dt.date(9999, 12, 31)]), 2932896),
        (pa.array([dt.date(9999, 12, 31)], pa.date64()), 2932896),
        (pa.array([43200], pa.timestamp("s", "Asia/Tokyo")), 0.5),
        (pa.array([864], pa.duration("ns")), 1e-11),
        (pa.array([Decimal("1.5")]), 1.5),
    ],
)
def test_arrow_types_keep_their_values(wrap, array, value):
    table = pa.table({"a": array})
    data = (
        table.to_pandas(types_mapper=pd.ArrowDtype) if wrap == "pandas" else wrap(table)
    )
    X, encoding = encode(data)
    assert_allclose([X[0, 0], encoding.apply(data)[0, 0]], value, rtol=1e-15)


def test_wide_number_types():
    wide = pa.table({"a": pa.array([Decimal("1.5"), None], pa.decimal256(40, 2))})
    assert encode(wide, "impute")[0].tolist() == [[1.5], [1.5]]
    huge = pl.DataFrame({"a": pl.Series([2**100, 1], dtype=pl.Int128), "b": [1, 2]})
    for missing in "error", "impute":
        assert encode(huge, missing)[0].tolist() == [[2.0**100, 1], [1, 2]]


def test_unusable_frames_are_refused():
    with pytest.raises(ValueError, match="more than one column named 'a'"):
        encode(pd.DataFrame([[1, 2]], columns=["a", "a"]))
    with pytest.raises(ValueError, match="2 predictors would be named 'a=y'"):
        encode(pd.DataFrame({"a": ["x", "y"], "a=y": [1, 2]}))
    with pytest.raises(ValueError, match="'a' has 30000 levels"):
        encode(pd.DataFrame({"a": pd.Categorical(range(30_000))}))
    for column in ([1j, 2j], [[1], [2]]):
        with pytest.raises(TypeError, match="column 'a'"):
            encode(pd.DataFrame({"a": column}))


def test_conflicting_indexes_are_refused():
    X = pd.DataFrame({"a": [1, 2, 3]})
    check_aligned(X=X, y=X["a"], sample_weight=np.ones(3))
    with pytest.raises(ValueError, match=r"X and y .*indexes \(row 0: 0 and 2\)"):
        check_aligned(X=X, y=X["a"][::-1], sample_weight=None)


def test_only_eager_frames_are_frames(frame):
    assert is_frame(frame(PLAYERS))
    assert not is_frame(pd.Series([1]))
    assert not is_frame(pl.LazyFrame(PLAYERS))


def test_lasso_path_encodes_and_predicts(frame, tmp_path):
    y = np.array([2.0, 7, 1, 8, 2, 8])
    path = lp.lasso_path(frame(PLAYERS), y, fit_intercept=True)
    plain = lp.lasso_path(np.array(DESIGN, dtype=float), y, fit_intercept=True)
    assert_allclose(path.lambdas, plain.lambdas)
    path.save(tmp_path / "path.npz")
    new = frame({name: PLAYERS[name] for name in reversed(PLAYERS)})
    fitted = lp.load(tmp_path / "path.npz").predict(new, 0.5)
    assert_allclose(fitted, plain.predict(np.array(DESIGN, dtype=float), 0.5))


def test_whatever_fits_a_frame_can_impute(frame):
    rng = np.random.default_rng(0)
    a, b, y = rng.normal(size=(3, 30))
    gappy = frame({"a": [None, *a[1:]], "b": b})
    filled = frame({"a": [a[1:].mean(), *a[1:]], "b": b})
    for call in [
        lambda X, **k: lp.lasso_path(X, y, **k).predict(X, 0.1),
        lambda X, **k: lp.cross_validate(X, y, 3, **k).lambdas,
        lambda X, **k: lp.refit(X, y, 0.1, **k).coef,
        lambda X, **k: lp.project_null_polytope(X, y, 0.1, **k),
    ]:
        assert_allclose(call(gappy, missing="impute"), call(filled))
        with pytest.raises(ValueError, match='missing="impute"'):
            call(gappy)
    assert lp.uniqueness(gappy, y, missing="impute").unique
    assert lp.uniqueness(
        gappy, y, path=lp.lasso_path(gappy, y, missing="impute")
    ).unique
    with pytest.raises(TypeError, match="needs X as a pandas"):
        lp.lasso_path(np.eye(2), [1, 2], missing="impute")
    lazy = pytest.importorskip("dask.dataframe").from_dict({"a": [1.0, 2.0]}, 1)
    with pytest.raises(TypeError, match="not Dask data"):
        lp.lasso_path(lazy, [1, 2], missing="impute")


def test_diabetes_is_in_raw_units():
    X, y, names = lp.load_diabetes()
    first = dict(zip(names, X[0], strict=True))
    assert (first["age"], first["bmi"], first["s5"], y[0]) == (59, 32.1, 4.8598, 151)
    assert y.sum() == 67243


def test_sparse_columns_and_periods_beside_text():
    frame = pd.DataFrame(
        {
            "count": pd.arrays.SparseArray([0, 2, 0]),
            "month": pd.period_range("1970-01", periods=3, freq="M"),
            "side": ["a", "b", "a"],
        }
    )
    X = lp.lasso_path(frame, [1, 2, 3]).encoding.apply(frame)
    assert X.tolist() == [[0, 0, 0], [2, 31, 1], [0, 59, 0]]


@pytest.mark.parametrize("other", [[1.0, 0, 0, 1], list("abab")])
def test_new_rows_need_only_the_columns_in_the_model(other):
    frame = pd.DataFrame({"other": other, "dose": [1.0, 2, 3, 4]})
    model = lp.lasso(frame, [2, 4, 6, 8], 30)
    assert_allclose(model.predict(frame[["dose"]]), [1, 2, 3, 4])
    with pytest.raises(ValueError, match="lack columns of the fit: 'dose'"):
        model.predict(frame[["other"]])
    with pytest.raises(ValueError, match=r"for one row, use .*iloc"):
        model.predict(frame.iloc[0])
    with pytest.raises(ValueError, match=r"'much' is not a number; correct it$"):
        model.predict(pd.DataFrame({"dose": ["much"]}))


def test_numbered_columns_must_all_be_there():
    model = lp.lasso(pd.DataFrame(np.eye(3)), [0, 5, 0], 1)
    with pytest.raises(ValueError, match="lack columns of the fit: '2'"):
        model.predict(pd.DataFrame(np.eye(3)[:, 1:]))


def test_a_fit_on_booleans_reads_them_as_words_or_beside_gaps():
    frame = pd.DataFrame({"lift": [True, False]})
    model = lp.lasso(frame, [4, 0], 0, missing="impute")
    for cells in ["TRUE", "false", None], [True, False, None]:
        assert_allclose(model.predict(pd.DataFrame({"lift": cells})), [4, 0, 2])
    with pytest.raises(ValueError, match="'TRUE' is among numbers"):
        model.predict(pd.DataFrame({"lift": ["1", "0", "TRUE"]}))


@pytest.mark.parametrize(
    ("other", "alike"), [("Bern.", True), ("Ｂｅｒｎ", True), ("Bern2", False)]
)
def test_a_full_stop_or_wide_letters_are_another_spelling(other, alike, recwarn):
    lp.lasso_path(pd.DataFrame({"town": ["Bern", other] * 2}), [1, 2, 3, 4])
    assert any("only in spelling" in str(w.message) for w in recwarn) == alike
