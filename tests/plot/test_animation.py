"""Films of the plots that take λ."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.animation import PillowWriter
from PIL import Image

import lassopath as lp
from tests.plot.drawn import points

X, Y = [[1, 1, 2], [1, -1, 0]], [0.6, 1.2]
PATH = lp.lasso_path(X, Y)
LAMBDAS = [0.3, 3]
SMALL = {"figsize": (4, 3), "dpi": 40}


def watch(plot, look, tmp_path):
    """Return what `look` finds in each frame, whose axes must all be alike."""
    views, found = [], []

    class Camera(PillowWriter):
        def grab_frame(self, **options):
            super().grab_frame(**options)
            (ax,) = self.fig.axes
            turn = ax.get_proj() if ax.name == "3d" else ax.viewLim.bounds
            views.append(np.append(turn, ax.bbox.bounds).tolist())
            found.append(look(ax))

    lp.plot.animate(plot, LAMBDAS, **SMALL).save(tmp_path / "film.gif", Camera())
    assert views == [views[0]] * len(LAMBDAS)
    return found


def test_the_path_stays_still_as_the_mark_moves(tmp_path):
    def look(ax):
        left, right = ax.get_xlim()
        assert left >= 3 > 0 >= right
        return points(ax, "chosen")[0, 0]

    assert watch(PATH.plot, look, tmp_path) == LAMBDAS


@pytest.mark.parametrize(("X", "y"), [(X, Y), (np.eye(3), [2, 0.1, -1])])
def test_the_polytope_grows_and_stays_in_view(X, y, tmp_path):
    def look(ax):
        corners = points(ax, "vertices")
        (dots,) = (line for line in ax.lines if line.get_gid() == "vertices")
        assert all(ax.bbox.contains(*xy) for xy in dots.get_window_extent().corners())
        return abs(corners).max()

    plot = partial(lp.plot.null_polytope, X, y)
    assert watch(plot, look, tmp_path) == pytest.approx(LAMBDAS)


def test_regions_fill_every_frame(tmp_path):
    def look(ax):
        corners = np.vstack([patch.get_xy() for patch in ax.patches])
        return corners.max() / ax.get_xlim()[1]

    plot = partial(lp.plot.sign_regions, X)
    assert watch(plot, look, tmp_path) == pytest.approx([1, 1])


def test_a_gif_is_written_and_leaves_no_figure_open(tmp_path):
    lp.plot.animate(lp.plot.objective, LAMBDAS, tmp_path / "a.gif", fps=4, **SMALL)
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.size, gif.info["duration"]) == (2, (160, 120), 250)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lambdas": []}, "1 to 1,000 values"),
        ({"lambdas": 30}, "one for each frame"),
        ({"lambdas": [1, -1]}, "lambdas is negative"),
        ({"lambdas": [1], "fps": 0}, "fps must be above 0"),
        ({"lambdas": [1], "file": "a.mp4"}, "must end in .gif"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        lp.plot.animate(PATH.plot, **options)
    assert not plt.get_fignums()
