"""The knots for any X and D, each checked in the user's coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components

from lassopath._kernel.tolerances import EPS, NOISE
from lassopath.errors import CertificationError
from lassopath.generalized.forms import ILL_CONDITIONED, dual, follow, knot_blocks
from lassopath.generalized.result import Knot
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits

MOST_FACTORED = 500  # columns of a D whose rows are factored anew at each knot
_DEPENDENT = 1e-13  # a unit vector this near the span of others is in it


def matrix_knots(X: Any, y: Floats, D: Any, limits: Limits) -> Iterator[Knot]:
    """Choose the form that suits X and D, which has no row of zeros."""
    m, p = D.shape
    is_graph = (np.diff(D.indptr) == 1) | (np.diff(D.indptr) == 2) & (D.sum(1) == 0)
    if X is None and m and is_graph.all():
        return _by_dual(X, y, D, limits.lambda_min, True)
    if m <= p and _rank(D.toarray().T) == m:
        return _by_primal(X, y, D, limits)
    if X is not None and (rank := _rank(X)) < p:
        raise ValueError(
            "D has dependent rows, as a graph with a cycle or a repeated edge does, so "
            f"X must have full column rank; its rank is {rank} of {p} columns"
        )
    if p > MOST_FACTORED and not is_graph.all():
        raise ValueError(
            f"D has dependent rows and is not a graph's, so it may have at most "
            f"{MOST_FACTORED} columns; it has {p:,}"
        )
    return _by_dual(X, y, D, limits.lambda_min, is_graph.all())


def _rank(A: Floats) -> int:
    """Return the rank of A, whatever the units of its columns."""
    lengths = linalg.norm(A, axis=0)
    R, _ = linalg.qr(A / np.where(lengths, lengths, 1), mode="r", pivoting=True)
    return int((abs(R.diagonal()) > _DEPENDENT).sum())


def _by_primal(X: Any, y: Floats, D: Any, limits: Limits) -> Iterator[Knot]:
    """Change variables to Db, and to enough entries of b to determine the rest."""
    m, p = D.shape
    free = linalg.qr(D.toarray(), mode="r", pivoting=True)[1][m:]
    inverse = np.linalg.inv(np.vstack([D.toarray(), np.eye(p)[free]]))
    design = inverse if X is None else X @ inverse
    if X is not None:  # the engine would fit y with a column that is only rounding
        terms = linalg.norm(X, axis=0) @ abs(inverse)
        design[:, linalg.norm(design, axis=0) <= _DEPENDENT * terms] = 0
    limits = Limits(limits.lambda_min, min(limits.max_active + p - m, p))
    lambdas, coefs, finished = follow(
        design, y, limits, penalty_weights=np.arange(p) < m
    )
    signs = coefs[:, :m].sign().astype(np.int8).toarray()
    unpenalised = _rank(design[:, m:])
    for rows in knot_blocks(len(lambdas), max(design.shape)):
        B = coefs[rows] @ inverse.T
        U = (y - (B if X is None else B @ X.T)) @ design[:, :m]
        df = unpenalised + np.count_nonzero(signs[rows], axis=1)
        yield from _checked(X, y, D, lambdas, signs, rows, B, U, df)
    if not finished:
        raise CertificationError(ILL_CONDITIONED)


def _by_dual(X: Any, y: Floats, D: Any, end: float, is_graph: bool) -> Iterator[Knot]:
    """Reduce X to the identity, and follow the dual."""
    start, reduced, back = y, D, sparse.eye_array(D.shape[1], format="csr")
    if X is None:
        rounding = EPS * abs(D) @ abs(y)
    else:
        Q, R = linalg.qr(X, mode="economic")
        back = linalg.solve_triangular(R, np.eye(len(R)))
        start, reduced = y @ Q, D @ back
        rounding = NOISE * linalg.norm(y) * abs(D) @ linalg.norm(back, axis=1)
    lambdas, duals, signs = dual(reduced, start, rounding)
    first = np.append(signs[1:].any(axis=1), True).argmax()
    last = max(first, (lambdas <= end).argmax())
    if last > first and lambdas[last] < end:
        share = (end - lambdas[last]) / (lambdas[last - 1] - lambdas[last])
        duals[last] += share * (duals[last - 1] - duals[last])
        lambdas[last], signs[last] = end, signs[last] | signs[last - 1]
    lambdas, duals, signs = (a[first : last + 1] for a in (lambdas, duals, signs))
    project = _average if is_graph else _project
    for rows in knot_blocks(len(lambdas), max(len(y), D.shape[0])):
        B, df = project(D, (start - duals[rows] @ reduced) @ back.T, signs[rows] == 0)
        yield from _checked(X, y, D, lambdas, signs, rows, B, duals[rows], df)


def _average(D: Any, B: Floats, fused: Any) -> tuple[Floats, Any]:
    """Make each row of B constant on its fused groups, and count those.

    A row of D with one entry joins its node to a last one, whose value is zero.
    """
    count, nodes = len(B), D.shape[1] + 1
    tails, heads = D.indices[D.indptr[:-1]], D.indices[D.indptr[1:] - 1]
    knot, edge = np.nonzero(fused)
    ends = tails, np.where(heads == tails, nodes - 1, heads)
    links = np.ones(len(edge)), tuple(nodes * knot + end[edge] for end in ends)
    graph = sparse.csr_array(links, shape=(count * nodes, count * nodes))
    groups = connected_components(graph, directed=False)[1]
    means = np.bincount(groups, np.c_[B, np.zeros(count)].ravel()) / np.bincount(groups)
    groups = groups.reshape(count, nodes)
    means[groups[:, -1]] = 0
    return means[groups[:, :-1]], np.ptp(groups, axis=1)


def _project(D: Any, B: Floats, fused: Any) -> tuple[Floats, Any]:
    """Move each row of B to the null space of its fused rows; give the dimensions."""
    unit, df = D.toarray() / abs(D).sum(axis=1)[:, None], []
    for b, rows in zip(B, fused, strict=True):
        A = unit[rows]
        step, _, rank, _ = linalg.lstsq(A, A @ b, _DEPENDENT, lapack_driver="gelsy")
        b -= step
        df.append(len(b) - rank)
    return B, df


def _checked(
    X: Any,
    y: Floats,
    D: Any,
    lambdas: Floats,
    signs: Any,
    rows: slice,
    B: Floats,
    U: Floats,
    df: Any,
) -> Iterator[Knot]:
    """Measure some knots' distance from optimality, in the units of y.

    b is optimal if Xᵀ(y − Xb) = Dᵀu, with |u| ≤ λ and u = λ·sign(Db) wherever Db ≠ 0.
    A knot that meets this for its neighbours' signs too proves the segments between.
    """
    lam, own = lambdas[rows, None], signs[rows]
    near = signs.take(np.arange(rows.start, rows.stop) + np.c_[-1:2], 0, mode="clip")
    least, most = near.min(axis=0), near.max(axis=0)
    U = np.where(least | most, lam * (least | most), U.clip(-lam, lam))
    length = 1.0 if X is None else linalg.norm(X, axis=0).max() or 1.0
    pulls = y - B if X is None else (y - B @ X.T) @ X
    theta = B @ D.T
    wrong = (abs(theta) - own * theta) / abs(D).sum(axis=1)
    errors = abs(pulls - U @ D).max(axis=1) / length
    errors += wrong.max(axis=1, initial=0) * length
    errors[(least * most < 0).any(axis=1)] = np.inf
    return map(Knot, lambdas[rows], B, own, df, errors)
