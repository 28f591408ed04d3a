"""`check_optimality`: a judge of any solver's answer, which uses no solver of ours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.inputs.arrays import Floats, Indices, as_number
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.path.result import Result
from lassopath.text import preview, quote_names
from lassopath.theory.optimality.conditions import misalignment, violations
from lassopath.theory.optimality.duality import better_fit, duality_gap
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.tolerances import CANCELLED

_TOL, _FEW = 1e-9, 12


@dataclass(frozen=True, eq=False, repr=False)
class Optimality(Result):
    """The verdict on one vector of coefficients; true if they are optimal.

    Attributes
    ----------
    optimal : bool
        Whether `violation` is at most `tol`, and there is no `better`.
    violation : float
        The largest of the next three. None of them has a unit.
    bound_violation : float
        Of |cⱼ| ≤ λwⱼ, which both forms of the conditions ask.
    sign_violation : float
        Of cⱼ = λwⱼ·sign(bⱼ) on the support: the first form.
    alignment_violation : float
        Of bᵀc = λ Σ wⱼ|bⱼ|: the second form.
    objective, duality_gap : float
        The objective, and a bound on how far it is above the minimum.
    gap_is_small : bool
        Whether the gap is at most √tol·‖y‖². Near λ = 0, nearly dependent columns can
        leave it large although the conditions hold.
    better : array of shape (p,), or None
        In that case, least-squares coefficients, if their objective is clearly lower.
    columns, names
        The columns at fault, worst first.
    correlations, bounds : arrays of shape (p,)
        c and λw, on the scale that is penalised.
    coef : array of shape (p,)
    lam, tol : float
    """

    optimal: bool
    violation: float
    bound_violation: float
    sign_violation: float
    alignment_violation: float
    objective: float
    duality_gap: float
    gap_is_small: bool
    better: Floats | None
    columns: Indices
    names: tuple[str, ...]
    correlations: Floats
    bounds: Floats
    coef: Floats
    lam: float
    tol: float
    _few_names: tuple[str, ...]  # of every column, if they are few enough to print
    _held: int
    _forbidden: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.optimal

    def __repr__(self) -> str:
        conditions = [
            (name, "holds" if size <= self.tol else f"fails by {size:.1e}")
            for name, size in (
                ("|c| ≤ λ", self.bound_violation),
                ("c = λ·sign(b) on the support", self.sign_violation),
                ("bᵀc = λ‖b‖₁", self.alignment_violation),
            )
        ]
        lines = [
            f"{'Optimal' if self else 'Not optimal'} at λ = {self.lam:.6g}, "
            f"with tolerance {self.tol:g}.",
            preview(("condition", "verdict"), conditions, "ll"),
            f"Objective {self.objective:.6g}, duality gap {self.duality_gap:.3g}.",
        ]
        if self._held:
            lines.append(
                f"Coefficients held at a bound, where |c| may exceed λ: {self._held:,}."
            )
        if self._forbidden:
            lines.append(f"Outside the values allowed: {quote_names(self._forbidden)}.")
        if self.better is not None:
            lines.append(
                "The conditions hold only because the columns are nearly dependent: "
                "`better` has a\nclearly lower objective."
            )
        elif self.optimal and not self.gap_is_small:
            lines.append(
                "The gap is not small: at a λ this near 0, the conditions cannot rule "
                "out a better fit\nfrom huge coefficients on nearly dependent columns."
            )
        shown = dict(zip(self.columns.tolist(), self.names, strict=True))
        heading = "at fault" if shown else "variable"
        figures = self.coef, self.correlations, self.bounds
        if rows := [
            (name, *(f"{figure[j]:.6g}" for figure in figures))
            for j, name in (shown.items() or enumerate(self._few_names))
        ]:
            lines.append(preview((heading, "b", "c", "bound"), rows, "lrrr"))
        return "\n".join(lines)


@lists_options
def check_optimality(
    X: Any,
    y: ArrayLike,
    coef: ArrayLike,
    lam: float,
    *,
    tol: float = _TOL,
    fit_intercept: bool = False,
    normalize: bool = False,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    lower: Any = -np.inf,
    upper: Any = np.inf,
    l2: float = 0.0,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
) -> Optimality:
    """Judge whether `coef` solves the Lasso at `lam`, whichever solver gave it.

    With c = Xᵀ(y − Xb), a solution has |c| ≤ λ, and c = λ·sign(b) on its support;
    equivalently, |c| ≤ λ and bᵀc = λ‖b‖₁. Both forms are checked. A coefficient at
    one of its bounds may have a c that is beyond λ on that side.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    coef : array of shape (p,)
        In the units of X. With `fit_intercept`, the best b₀ for them is assumed.
    lam : float
        For scikit-learn's `alpha`, pass n·alpha.
    tol : float, default 1e-9
        The violation allowed in cⱼ, relative to ‖xⱼ‖(‖y‖ + ‖Xb‖ + 10⁻³Σ‖xᵢ‖|bᵢ|).
    fit_intercept, normalize, penalty_weights, sample_weight, positive, l2
        As for `lasso_path`.
    lower, upper, feature_names, missing
        As for `lasso_path`.

    Returns
    -------
    Optimality

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.check_optimality([[1, 0], [0, 1]], [1, 1], [0.9, 0.9], 0.1).optimal
    True
    >>> lp.check_optimality([[1, 0], [0, 1]], [1, 1], [1.9, 0.9], 0.1).names
    ('x0',)
    """
    problem = ScaledProblem.of(X, y, **given_options(locals()))
    b = problem.scaled(coef)
    return report_on(problem, b, as_number(lam, "lam"), as_number(tol, "tol"))


def report_on(
    problem: ScaledProblem, b: Floats, lam: float, tol: float = _TOL
) -> Optimality:
    """Judge the scaled coefficients b."""
    if not abs(b).max() < 1e150 / max(problem.norms.max(), 1):
        raise ValueError("coef is so large that the objective would overflow")
    c = problem.correlations(b)
    size, fit = problem.response.norm, float(np.linalg.norm(problem.fit(b)))
    scale = size + np.hypot(fit, np.linalg.norm(problem.options.l2**0.5 * b))
    scale += CANCELLED * problem.scale(b)
    outside, off_sign = violations(problem, b, c, lam, scale)
    shares, alignment = misalignment(problem, b, c, lam, max(size, fit))
    by_column = np.maximum(outside, off_sign)
    if alignment > tol >= by_column.max():
        by_column = shares * alignment * np.count_nonzero(b)
    at_fault = np.argsort(-by_column, kind="stable")[: np.sum(by_column > tol)]
    sizes = float(outside.max()), float(off_sign.max()), alignment
    objective = problem.objective(b, lam)
    gap = duality_gap(problem, b, lam) if objective < np.inf else np.inf
    holds, gap_is_small = max(sizes) <= tol, bool(gap <= tol**0.5 * size**2)
    better = better_fit(problem, b, lam) if holds and not gap_is_small else None
    return Optimality(
        holds and better is None,
        max(sizes),
        *sizes,
        objective,
        gap,
        gap_is_small,
        None if better is None else better / problem.scales,
        at_fault,
        problem.names_of(at_fault),
        c,
        problem.bounds(lam),
        b / problem.scales,
        lam,
        tol,
        problem.names_of(range(problem.p) if problem.p <= _FEW else ()),
        int(np.count_nonzero(b[(b == problem.lower) | (b == problem.upper)])),
        problem.names_of(np.flatnonzero(problem.forbidden(b))),
    )
