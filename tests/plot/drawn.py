"""Problems to draw, and reading back what a plot has drawn."""

from itertools import combinations

import numpy as np
from matplotlib.text import Text

import lassopath as lp

X, Y, NAMES = lp.load_diabetes()
STANDARD = {"fit_intercept": True, "normalize": True}
PATH = lp.lasso_path(X, Y, feature_names=NAMES, **STANDARD)
AWKWARD = [
    "cost in $ per $",
    "_hidden",
    "Größe é",
    "</script><b>x</b>",
    r"$\bad{",
    "a&amp;b %{x}",
]


def awkward_problem():
    rng = np.random.default_rng(0)
    return rng.standard_normal((12, len(AWKWARD))), rng.standard_normal(12)


def parts(ax, gid):
    return [child for child in ax.get_children() if child.get_gid() == gid]


def points(ax, gid):
    (line,) = parts(ax, gid)
    return np.transpose(line.get_data_3d() if ax.name == "3d" else line.get_data())


def named_lines(ax):
    names = {text.get_text() for text in ax.texts}
    return {line.get_label(): line for line in ax.lines if line.get_label() in names}


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().texts]


def label_boxes(ax):
    """The boxes of the texts alone, without their leader lines."""
    ax.figure.canvas.draw()
    return [Text.get_window_extent(text) for text in ax.texts]


def assert_labels_apart(ax):
    boxes = label_boxes(ax)
    assert boxes
    for (a, first), (b, second) in combinations(zip(ax.texts, boxes, strict=True), 2):
        assert not first.overlaps(second), (a.get_text(), b.get_text())


def assert_same_points(found, expected):
    found, expected = np.asarray(found), np.asarray(expected, dtype=float)
    assert found.shape == expected.shape
    gaps = abs(found[:, None] - expected).max(axis=2)
    assert (
        max(gaps.min(axis=0).max(), gaps.min(axis=1).max())
        <= 1e-9 * abs(expected).max()
    )
