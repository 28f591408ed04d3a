"""Which rows each fold trains on, and which it is tested on."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.inputs.arrays import Floats, Indices, as_count, as_generator
from lassopath.inputs.groups import check_groups, number_groups


class Split(NamedTuple):
    """`train` is None for all the other rows, which keeps leave-one-out small.

    `test` holds rows of positive weight only. `whole` names the sets of rows that the
    folds were made to keep together, if there are any.
    """

    test: Indices
    train: Indices | None = None
    whole: str = ""

    def training_weights(self, weight: Floats) -> Floats:
        """Return the rows' weights in training; a row listed twice counts twice."""
        if self.train is not None:
            return weight * np.bincount(self.train, minlength=len(weight))
        weight = weight.copy()
        weight[self.test] = 0
        return weight


def row_weights(problem: Problem) -> Floats:
    """Return the sample weights, which are 1 unless given."""
    weight = problem.options.sample_weight
    return np.ones(len(problem.y)) if weight is None else weight


def as_splits(
    cv: Any, problem: Problem, groups: Any = None, rng: Any = 0, ordered: bool = False
) -> list[Split]:
    """Validate `cv`, and return its folds."""
    weight = row_weights(problem)
    check_groups(groups, len(weight))
    if isinstance(cv, str) and cv != "loo":
        raise ValueError(f"the only name that cv takes is 'loo', got {cv!r}")
    if isinstance(cv, str) or not (np.iterable(cv) or hasattr(cv, "split")):
        return _make_folds(cv, problem, groups, rng, ordered)
    if ordered:
        raise ValueError("ordered has no effect when cv makes the folds; pass only one")
    if hasattr(cv, "split"):
        cv = cv.split(problem.X, problem.y, *([] if groups is None else [groups]))
    elif groups is not None:
        raise ValueError("groups has no effect when cv lists the folds; pass only one")
    given = (_as_split(pair, weight, f"fold {k} of cv") for k, pair in enumerate(cv))
    if not (splits := [split for split in given if len(split.test)]):
        raise ValueError("cv gave no fold with a test row of positive weight")
    return splits


def is_partition(splits: list[Split], problem: Problem) -> bool:
    """Tell whether each row is tested in one fold, and trained on in all the others."""
    tested = np.sort(np.concatenate([split.test for split in splits]))
    rows = np.flatnonzero(row_weights(problem))
    return all(s.train is None for s in splits) and np.array_equal(tested, rows)


def count_repeats(splits: list[Split]) -> float:
    """Return in how many folds a tested row is tested, on average."""
    tests = np.concatenate([split.test for split in splits])
    return len(tests) / int(np.count_nonzero(np.bincount(tests)))


def _make_folds(
    cv: Any, problem: Problem, groups: Any, rng: Any, ordered: bool
) -> list[Split]:
    """Make a number of folds, or for "loo" one of each row or labelled group."""
    rows = np.flatnonzero(row_weights(problem))
    by_row = groups is None and (ordered or cv == "loo")
    units = np.arange(len(rows)) if by_row else number_groups(problem.X, groups, rows)
    count = int(units.max()) + 1
    if groups is None:
        folds, kind = _count_folds(cv, len(rows), "rows", ordered), "sets of replicates"
    else:
        folds, kind = _count_folds(cv, count, "groups", ordered), "groups"
    splits = _roll(folds, rows, units) if ordered else _deal(folds, rows, units, rng)
    whole = f"{count:,} {kind}" if count < len(rows) else ""
    return [split._replace(whole=whole) for split in splits]


def _count_folds(cv: Any, units: int, kind: str, ordered: bool) -> int:
    most = units - ordered  # the first unit has no past to train on
    folds = max(most, 2) if isinstance(cv, str) else as_count(cv, "cv", 2)
    if folds > most:
        raise ValueError(
            f"cv = {cv!r} needs at least {folds + ordered} {kind}, got {most + ordered}"
        )
    return folds


def _roll(folds: int, rows: Indices, units: Indices) -> list[Split]:
    """Test on each of the last blocks of rows or groups, and train on all before it."""
    ends = np.bincount(units).cumsum()
    ends = ends[:: -(len(ends) // (folds + 1))][folds::-1]
    rows = rows[units.argsort(kind="stable")]
    return [Split(rows[start:end], rows[:start]) for start, end in pairwise(ends)]


def _deal(folds: int, rows: Indices, units: Indices, rng: Any) -> list[Split]:
    """Share out the rows, or whole groups of them, evenly and at random.

    With no more units than folds, each unit is a fold.
    """
    count = int(units.max()) + 1
    if folds < count:
        units = as_generator(rng).permutation(count)[units] % folds
    ends = np.bincount(units).cumsum()[:-1]
    return list(map(Split, np.split(rows[units.argsort(kind="stable")], ends)))


def _as_split(pair: Any, weight: Floats, name: str) -> Split:
    try:
        train, test = pair
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair of training and test rows") from None
    train, test = (_as_rows(rows, len(weight), name) for rows in (train, test))
    if not weight[train].any():
        raise ValueError(f"{name} has no training row of positive weight")
    uses = np.bincount(np.concatenate([train, test]), minlength=len(weight))
    return Split(test[weight[test] > 0], None if (uses == 1).all() else train)


def _as_rows(given: Any, n: int, name: str) -> Indices:
    rows = np.asarray(given)
    if rows.dtype == bool and rows.shape == (n,):
        return np.flatnonzero(rows)
    if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu"):
        raise TypeError(f"{name} must give row numbers, or a mask of {n} booleans")
    for row in rows[(rows < 0) | (rows >= n)]:
        raise ValueError(f"{name} names row {row}, but X has rows 0 to {n - 1}")
    return rows.astype(np.intp)
