"""What a method assumes of the noise, and the sentences that say so."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.inputs.arrays import Floats, Indices, as_positive, check_choice
from lassopath.inputs.groups import number_groups
from lassopath.text import list_names

FEW_DF = 10  # with fewer degrees of freedom, an estimate is far from normal


class Noise(NamedTuple):
    """`errors` is "robust", "equal" or "given". The last has a known `sigma`."""

    errors: str
    groups: Indices
    sigma: float | None = None

    @property
    def n_groups(self) -> int:
        """The number of groups, which is that of the rows if each stands alone."""
        return int(self.groups.max()) + 1

    @property
    def assumption(self) -> str:
        """The clause of a promise that is about the noise."""
        if self.errors != "robust":
            variance = "the given" if self.errors == "given" else "one"
            return f"the noise is independent and Gaussian, with {variance} variance"
        if self.n_groups == len(self.groups):
            return "the rows are independent; their variances may differ"
        return (
            f"the {self.n_groups:,} groups of rows (as labelled, or else replicates) "
            "are independent; the rows of a group may share their noise"
        )

    def caveats(self, names: Sequence[str], df: Floats) -> str:
        """Name the estimates that rest on too few rows to be tested, or tested well."""
        text, rows = "", "rows" if self.n_groups == len(self.groups) else "groups"
        if untested := list_names(compress(names, np.isnan(df))):
            text += f" Too few {rows} to be tested: {untested}."
        if weak := list_names(compress(names, df < FEW_DF)):
            text += f" So few {rows} that only a large effect can show: {weak}."
        remedy = ' If all rows have independent noise of one size, use errors="equal".'
        return text + remedy if text and self.errors == "robust" else ""


def as_noise(problem: Problem, errors: Any, variance: Any = None) -> Noise:
    """Validate `errors`, and decide which of a problem's rows belong together."""
    check_choice(errors, "errors", ("robust", "equal"))
    rows = np.arange(len(problem.y))
    if errors == "robust" and variance is None:
        return Noise(errors, number_groups(problem.X, problem.groups, rows))
    if problem.groups is not None:
        cause = 'errors="equal"' if variance is None else "a given variance"
        raise ValueError(f"groups has no effect with {cause}; pass only one")
    if variance is None:
        return Noise(errors, rows)
    return Noise("given", rows, as_positive(variance, "noise_variance") ** 0.5)
