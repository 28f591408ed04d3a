"""Stability selection: the variables that enter early on most halves of the rows.

The method is that of Meinshausen and Bühlmann (2010), on the complementary halves of
Shah and Samworth (2013).
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lassopath.engine.workers import count_workers, run_all
from lassopath.errors import import_extra
from lassopath.inference.active_set.null import Flags
from lassopath.inference.data import FEWEST_ROWS, as_data, scaled_view
from lassopath.inference.halves import first_entries
from lassopath.inference.intervals import SHOWN
from lassopath.inputs.arrays import Floats, Indices, as_count, as_generator, as_positive
from lassopath.inputs.groups import number_groups
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.path.result import Result
from lassopath.text import list_names, summary
from lassopath.theory.scaled import ScaledProblem

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_AIMED_THRESHOLD = 0.75
# For one false selection. When few rows hold q down, the bound asks for little over ½,
# which the neighbours of relevant variables reach: they are likelier than the others.
_LEAST_MARGIN = 0.15
_FEWEST_GROUPS = 4


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Result):
    """How often each variable entered early; see `stability_selection`.

    Attributes
    ----------
    frequencies : ndarray of shape (p,)
        The share of the halves on which each column was among the first to enter.
        It is 1 for an unpenalised column.
    selected : ndarray of bool, shape (p,)
        Whether a penalised column's frequency reaches `threshold`.
    threshold, expected_false : float
        The frequency needed, and the bound that it puts on false selections.
    n_variables, n_pairs : int
        The variables noted on each half, and the pairs of halves.
    feature_names : tuple of str
    duplicates : tuple of tuple of str
        The sets of columns that are multiples of each other. Each set counts as one
        variable, whose frequency all its members have.
    """

    frequencies: Floats
    selected: Flags
    threshold: float
    expected_false: float
    n_variables: int
    n_pairs: int
    feature_names: tuple[str, ...]
    duplicates: tuple[tuple[str, ...], ...]
    _n_groups: int | None  # if some rows were kept together
    _gains: Any  # sparse, (p, n_variables): the frequency that each size of model adds

    @property
    def names(self) -> list[str]:
        """The names of the selected variables."""
        return [self.feature_names[j] for j in np.flatnonzero(self.selected)]

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each variable, in the order of X."""
        columns = {"frequency": self.frequencies, "selected": self.selected}
        pandas = import_extra("pandas", "tables")
        return pandas.DataFrame({"name": self.feature_names, **columns})

    def to_text(self, max_rows: int = SHOWN) -> str:
        """Return the promise, above a table of the highest frequencies."""
        order = self._leaders()
        shown = order[: as_count(max_rows, "max_rows")]
        text = (
            f"Stability selection keeps {self.selected.sum():,} of "
            f"{len(self.selected):,} variables: those among the first "
            f"{self.n_variables} to enter on at least {self.threshold:.1%} of "
            f"{2 * self.n_pairs:,} halves. On average at most {self.expected_false:g} "
            "of them is false, if the rows are independent, the irrelevant variables "
            "are all as likely to enter, and the Lasso does no worse than guessing."
        )
        if self._n_groups:
            text += (
                f" Each of {self._n_groups:,} groups of rows (as labelled, or else "
                "replicates) was kept in one half, so only those need be independent."
            )
        listed = {self.feature_names[j] for j in shown}
        if sets := [" = ".join(s) for s in self.duplicates if listed.intersection(s)]:
            text += f" Duplicates count as one: {list_names(sets)}."
        marks = np.where(self.selected, "yes", "")
        rows = [
            (self.feature_names[j], f"{self.frequencies[j]:.3f}", marks[j])
            for j in shown
        ]
        return summary(text, ("variable", "frequency", "selected"), rows, len(order))

    def plot(self, ax: Axes | None = None, *, max_names: int = 8) -> Axes:
        """Draw each variable's frequency as the model grows.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default a new figure.
        max_names : int, default 8
            How many of the most frequent variables to name.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from lassopath.plot.inference import plot_frequencies

        order = self._leaders()
        names = [
            self.feature_names[j] for j in order[: as_count(max_names, "max_names")]
        ]
        curves = self._gains[order].toarray().cumsum(axis=1)
        return plot_frequencies(ax, names, curves, self.threshold)

    def __repr__(self) -> str:
        return self.to_text()

    def _leaders(self) -> Indices:
        """Return the penalised columns that ever entered, the most frequent first."""
        entered = np.flatnonzero(np.diff(self._gains.indptr))
        return entered[np.argsort(-self.frequencies[entered], kind="stable")]


@lists_options
def stability_selection(
    X: Any,
    y: ArrayLike,
    n_variables: int | None = None,
    expected_false: float = 1.0,
    *,
    n_pairs: int = 250,
    groups: ArrayLike | None = None,
    fit_intercept: bool = True,
    penalty_weights: Any = None,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
    rng: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Stability:
    """Select the variables that enter early on most halves of the rows.

    If the irrelevant variables are all as likely to enter, and the Lasso does no worse
    than guessing, then on average at most `expected_false` of them are selected. The
    columns' units do not matter.

    Parameters
    ----------
    X, y
        As for `lasso_path`, in memory.
    n_variables : int, optional
        The number q of variables to note on each half. By default it is that which
        gives a threshold near 0.75, but at most a quarter of the rows.
    expected_false : float, default 1
        It sets the threshold to ½ + q²/(2·p·expected_false). With the default q,
        that is raised to ½ + 0.15/expected_false, or to 0.75 if that is less.
    n_pairs : int, default 250
        How often to split the rows in two. More give steadier frequencies.
    groups : array of shape (n,), optional
        Rows with the same label go to the same half. By default, replicates do.
    fit_intercept : bool, default True
    penalty_weights : array of shape (p,), or dict by name, optional
        Zero makes a column a covariate, which is in every model and is not a candidate.
    feature_names, missing, progress
        As for `debiased`.
    rng : int, Generator or None, default 0
        Seeds the splits.
    n_jobs : int, optional
        Halves to run at once, as in joblib: -1 is one for each core.

    Returns
    -------
    Stability

    Examples
    --------
    >>> import numpy as np, lassopath as lp
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(60, 100))
    >>> lp.stability_selection(X, 2 * X[:, 3] - X[:, 7] + rng.normal(size=60)).names
    ['x3', 'x7']
    """
    options = given_options(locals())
    expected_false = as_positive(expected_false, "expected_false")
    n_pairs, generator = as_count(n_pairs, "n_pairs", 1), as_generator(rng)
    count_workers(n_jobs)
    scaled = scaled_view(as_data(X, y, groups, normalize=True, **options))
    units = _units(scaled, groups)
    penalised = (scaled.weights > 0) & (scaled.weights < np.inf)
    if not len(candidates := np.flatnonzero(penalised & (scaled.norms > 0))):
        raise ValueError("penalty_weights leaves no column to select among")
    # A duplicate with another penalty does not tie.
    firsts = candidates[scaled.copies(candidates, scaled.weights[candidates])[0]]
    distinct = int((firsts == candidates).sum())
    count = _as_size(n_variables, scaled, distinct, expected_false)
    threshold = 0.5 + count**2 / (2 * distinct * expected_false)
    if n_variables is None:
        least = min(0.5 + _LEAST_MARGIN / expected_false, _AIMED_THRESHOLD)
        threshold = max(threshold, least)

    shared = _without(scaled, candidates[firsts != candidates]), count, units
    seeds = generator.integers(2**63, size=n_pairs).tolist()
    pairs = run_all(_pair, shared, seeds, n_jobs, progress, "Pairs of halves")
    halves = chain.from_iterable(pairs)
    columns, sizes = map(np.concatenate, zip(*halves, strict=True))
    # A duplicate's row is that of the first of its set.
    members = sparse.csr_array(
        (np.ones(len(firsts)), (candidates, firsts)), shape=(scaled.p, scaled.p)
    )
    counts = members @ sparse.csr_array(
        (np.ones(len(sizes)), (columns, sizes - 1)), (scaled.p, count)
    )
    frequencies = counts.sum(axis=1) / (2 * n_pairs)
    names = scaled.names_of(range(scaled.p))
    return Stability(
        frequencies=np.where(scaled.weights == 0, 1.0, frequencies),
        selected=frequencies >= threshold,
        threshold=threshold,
        expected_false=expected_false,
        n_variables=count,
        n_pairs=n_pairs,
        feature_names=names,
        duplicates=_sets(candidates, firsts, names),
        _n_groups=int(units.max()) + 1 if units.max() + 1 < scaled.n else None,
        _gains=counts / (2 * n_pairs),
    )


def _units(scaled: ScaledProblem, groups: Any) -> Indices:
    """Number the rows, so that those which must share a half share a number."""
    if scaled.n < FEWEST_ROWS:
        raise ValueError(
            f"{scaled.n} rows are too few to split in halves: that takes {FEWEST_ROWS}"
        )
    units = number_groups(scaled.source.X, groups, np.arange(scaled.n))
    if (count := units.max() + 1) < _FEWEST_GROUPS:
        raise ValueError(
            f"{count} groups are too few to split: that takes {_FEWEST_GROUPS}"
        )
    return units


def _as_size(given: Any, scaled: ScaledProblem, p: int, expected_false: float) -> int:
    """Return q, for p candidates. The threshold must not pass 1, nor q reach p."""
    spare = scaled.n // 2 - scaled.options.fit_intercept - (scaled.weights == 0).sum()
    if spare < 1:
        raise ValueError(
            f"half of {scaled.n} rows is too few for the unpenalised columns"
        )
    if p < 2:
        raise ValueError(
            "X has only one distinct column to select, which would always enter"
        )
    most = min(math.isqrt(int(min(p * expected_false, p * p))), p - 1, spare)
    if not most:
        raise ValueError(f"expected_false must be at least 1/{p} for {p} columns")
    if given is None:
        aimed = math.sqrt((2 * _AIMED_THRESHOLD - 1) * p * expected_false)
        return int(max(min(aimed, (spare + 1) // 2, p // 2), 1))
    if as_count(given, "n_variables", 1) > most:
        raise ValueError(
            f"n_variables must be at most {most}, with {scaled.n} rows, {p} distinct "
            f"columns and expected_false = {expected_false:g}; got {given}"
        )
    return int(given)


def _without(scaled: ScaledProblem, columns: Indices) -> ScaledProblem:
    """Exclude some columns."""
    if not len(columns):
        return scaled
    weights = scaled.weights.copy()
    weights[columns] = np.inf
    options = scaled.options._replace(penalty_weights=weights)
    return ScaledProblem(scaled.source._replace(options=options))


def _pair(
    scaled: ScaledProblem, count: int, units: Indices, seed: int, stop: Any
) -> list[tuple[Indices, Indices]]:
    """Split the units at random; of an odd number, one is left out."""
    total, rng = int(units.max()) + 1, np.random.default_rng(seed)
    sides = rng.permutation(total)[units] // (total // 2)
    halves, probe = (np.flatnonzero(sides == k) for k in (0, 1)), rng.random(scaled.n)
    return [first_entries(scaled, count, rows, probe, stop) for rows in halves]


def _sets(
    candidates: Indices, firsts: Indices, names: Sequence[str]
) -> tuple[tuple[str, ...], ...]:
    sets: dict[int, list[str]] = {}
    for j, first in np.array([candidates, firsts]).T[candidates != firsts].tolist():
        sets.setdefault(first, [names[first]]).append(names[j])
    return tuple(map(tuple, sets.values()))
