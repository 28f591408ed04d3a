from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

import lassopath as lp

VERSION_1 = Path(__file__).with_name("version_1.npz")


def rewrite(file, **changes):
    with np.load(VERSION_1) as archive:
        np.savez(file, **dict(archive) | changes)


def test_a_round_trip_loses_nothing(path, tmp_path):
    from_gram = lp.lasso_path_gram(
        [[1, 1], [1, 1]], [2, 2], penalty_weights=[1, np.inf]
    )
    for original in path, from_gram, lp.load(VERSION_1):
        original.save(tmp_path / "no suffix")
        assert_equal(
            lp.load(tmp_path / "no suffix").__getstate__(), original.__getstate__()
        )


def test_version_1_opens():
    path = lp.load(VERSION_1)
    assert path.feature_names == ("dose", "copy", "città=b")
    assert path.may_not_be_unique.any()
    assert path.options.sample_weight.tolist() == [1, 1, 2, 1]
    assert path.options.penalty_weights.tolist() == [1, 1, 2]
    rows = {"dose": [1.0], "copy": [1.0], "città": ["b"]}
    frame = pytest.importorskip("pandas").DataFrame(rows)
    assert_allclose(path.predict(frame, 0), [6])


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
        ({"format_version": 2}, "version 2, which is newer"),
        ({"format": "other"}, "not a lassopath file"),
        ({"starts": np.array([0, 99])}, "do not describe a path"),
        ({"values": np.array([{}])}, "damaged"),
    ],
)
def test_other_files_are_refused(tmp_path, changes, message):
    rewrite(tmp_path / "other.npz", **changes)
    with pytest.raises(ValueError, match=message):
        lp.load(tmp_path / "other.npz")
