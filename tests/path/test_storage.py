import io
import json
import struct
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

import lassopath as lp

VERSION_1 = Path(__file__).with_name("version_1.npz")
VERSION_2 = VERSION_1.with_name("version_2.npz")


def rewrite(file, source=VERSION_1, **changes):
    with np.load(source) as archive:
        arrays = dict(archive) | changes
    np.savez(file, **{name: a for name, a in arrays.items() if a is not None})


def test_a_round_trip_loses_nothing(path, tmp_path):
    from_gram = lp.lasso_path_gram(
        [[1, 1], [1, 1]], [2, 2], penalty_weights=[1, np.inf]
    )
    least_angle = lp.lasso_path([[2, 1], [1, 1]], [1, 2], method="lar")
    for original in path, from_gram, least_angle, *map(lp.load, (VERSION_1, VERSION_2)):
        original.save(tmp_path / "no suffix")
        loaded = lp.load(tmp_path / "no suffix")
        assert_equal(loaded.__getstate__(), original.__getstate__())
        assert loaded.events == original.events


def test_version_1_opens():
    path = lp.load(VERSION_1)
    assert path.feature_names == ("dose", "copy", "città=b")
    assert path.may_not_be_unique.any()
    assert path.options.sample_weight.tolist() == [1, 1, 2, 1]
    assert path.options.penalty_weights.tolist() == [1, 1, 2]
    rows = {"dose": [1.0], "copy": [1.0], "città": ["b"]}
    frame = pytest.importorskip("pandas").DataFrame(rows)
    assert_allclose(path.predict(frame, 0), [6])


def test_a_positive_path_of_version_1_gets_bounds_to_match():
    path = lp.load(VERSION_1.with_name("version_1_positive.npz"))
    today = lp.lasso_path([[1, 0], [0, 1]], [3, -1], lower=0)
    assert_equal(path.options, today.options)
    assert lp.refit([[1, 0], [0, 1]], [3, -1], 1, path=path).coef.tolist() == [3, 0]


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_with_diagnoses_of_ties_and_outliers_opens(version, tmp_path):
    source = VERSION_1.with_name("version_2_diagnosed.npz")
    with np.load(source) as archive:
        header, lambdas = json.loads(archive["header"].tobytes()), archive["lambdas"]
    assert (header["ties_abound"], header["trusted_knots"]) == (True, 2)
    rewrite(tmp_path / "old.npz", source, format_version=version)
    path = lp.load(tmp_path / "old.npz")
    assert_equal(path.lambdas, lambdas)
    assert lp.information_criterion(path, "bic", 0.01).lambda_best < lambdas[2]


def test_version_2_opens():
    path = lp.load(VERSION_2)
    assert path.options.lower.tolist() == [-np.inf, -0.5, -np.inf, -np.inf]
    assert path.options.upper.tolist() == [0.25, np.inf, np.inf, np.inf]
    assert path.events[2][2:] == ("dose", "hold", 1)
    assert path.df.tolist() == [0, 1, 1, 1, 2]
    frame = pytest.importorskip("pandas").DataFrame({"dose": [np.nan], "città": ["c"]})
    assert_allclose(path.predict(frame, 0), [3.15])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"upper": None}, "only one of lower and upper"),
        ({"upper": None, "lower": None, "method": "other"}, "method"),
        ({"upper": np.full(4, 0.1)}, "outside their bounds"),
        ({"upper": np.full(4, np.nan)}, "NaN"),
        ({"upper": np.full(3, 9.0)}, "upper"),
        ({"upper": np.full(4, "9")}, "damaged"),
        ({"lower": np.full(4, 0.1)}, "excludes 0"),
        ({"method": "lar"}, "neither positive nor bounds"),
    ],
)
def test_spoiled_bounds_are_refused(tmp_path, changes, message):
    with np.load(VERSION_2) as archive:
        header = json.loads(archive["header"].tobytes())
    header["method"] = changes.get("method", "lasso")
    text = np.frombuffer(json.dumps(header).encode(), np.uint8)
    rewrite(tmp_path / "bad.npz", VERSION_2, header=text, **changes)
    with pytest.raises(ValueError, match=message):
        lp.load(tmp_path / "bad.npz")


def test_a_failed_write_leaves_the_old_file(path, tmp_path, monkeypatch):
    def fill_disk(stream, **arrays):
        stream.write(b"part")
        raise OSError("no space")

    file = tmp_path / "path.npz"
    file.write_bytes(b"old")
    monkeypatch.setattr(np, "savez", fill_disk)
    with pytest.raises(OSError, match="no space"):
        path.save(file)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_truncated_file_is_refused(tmp_path):
    whole = VERSION_1.read_bytes()
    for size in range(0, len(whole), 97):
        (tmp_path / "cut").write_bytes(whole[:size])
        with pytest.raises(ValueError, match="truncated"):
            lp.load(tmp_path / "cut")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 99}, "version 99, which is newer"),
        ({"format": "other"}, "not a lassopath file"),
        ({"starts": np.array([0, 99])}, "do not describe a path"),
        ({"values": np.array([{}])}, "damaged"),
    ],
)
def test_other_files_are_refused(tmp_path, changes, message):
    rewrite(tmp_path / "other.npz", **changes)
    with pytest.raises(ValueError, match=message):
        lp.load(tmp_path / "other.npz")


@pytest.mark.parametrize(
    "name",
    [
        "lambdas",
        "values",
        "rss",
        "column_norms",
        "column_means",
        "sample_weight",
        "penalty_weights",
    ],
)
@pytest.mark.parametrize(
    "spoil",
    [
        lambda a: a * np.nan,
        lambda a: a.astype(str),
        lambda a: a + 0j,
        lambda a: a[1:],
        lambda a: np.stack([a, a]),
    ],
)
def test_a_spoiled_array_is_refused(tmp_path, name, spoil):
    with np.load(VERSION_1) as archive:
        rewrite(tmp_path / "bad.npz", **{name: spoil(archive[name])})
    with pytest.raises(ValueError, match="damaged"):
        lp.load(tmp_path / "bad.npz")


def encoding(**column):
    return json.dumps(
        {"columns": [{"name": "a"}, {"name": "b"}, {"name": "c"} | column]}
    )


@pytest.mark.parametrize(
    "change",
    [
        {"y_mean": np.nan},
        {"y_mean": "1"},
        {"y_mean": 10**400},
        {"total_ss": -1.0},
        {"backward_error": None},
        {"stop_reason": 3},
        {"n_samples": 4.0},
        {"fit_intercept": "no"},
        {"names": [1, 2, 3]},
        {"names": []},
        {"encoding": 0},
        {"encoding": encoding(fill=np.inf)},
        {"encoding": encoding(kind="other")},
        {"encoding": encoding(kind="factor", levels=[1, 2])},
        {"encoding": encoding(kind="factor", levels=["a", "b", "c"])},
    ],
)
def test_a_spoiled_header_is_refused(tmp_path, change):
    with np.load(VERSION_1) as archive:
        header = json.loads(archive["header"].tobytes()) | {"encoding": encoding()}

    def load(header):
        text = np.frombuffer(json.dumps(header).encode(), np.uint8)
        rewrite(tmp_path / "file.npz", header=text)
        return lp.load(tmp_path / "file.npz")

    assert load(header).encoding.names == ("a", "b", "c")
    with pytest.raises(ValueError, match="damaged"):
        load(header | change)


@pytest.mark.parametrize("length", [10**8, 10**13])
@pytest.mark.parametrize("directory_agrees", [False, True])
def test_a_false_shape_is_not_allocated(tmp_path, length, directory_agrees):
    file, claim = tmp_path / "bad.npz", io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (length,)}
    np.lib.format.write_array_header_1_0(claim, header)
    with zipfile.ZipFile(VERSION_1) as source, zipfile.ZipFile(file, "w") as copy:
        for name in source.namelist():
            false = name == "values.npy"
            copy.writestr(name, claim.getvalue() if false else source.read(name))
    if directory_agrees:  # the two sizes stand 26 bytes before the name
        data = bytearray(file.read_bytes())
        struct.pack_into("<II", data, data.rindex(b"values.npy") - 26, *[8 * 10**8] * 2)
        file.write_bytes(data)
    tracemalloc.start()
    with pytest.raises(ValueError, match="damaged"):
        lp.load(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7
