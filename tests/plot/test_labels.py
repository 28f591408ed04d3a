"""Legends that hide nothing, several marked λ, and the notation of names."""

import io
from functools import cache, partial

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.testing import assert_allclose

import lassopath as lp
from lassopath.plot.explorer.content import describe
from tests.plot.drawn import PATH, STANDARD, X, Y, legend_of, named_lines, parts

COLUMN = 3.4, 2.6  # of a journal, in inches
BOTH = {"least error": 20, "one standard error": 150}
PLANE = [[1, 1, 2], [1, -1, 0]], [0.6, 1.2]


@cache
def cross_validated(**options):
    return lp.cross_validate(X, Y, **STANDARD, **options)


def blown_up(ax):
    X = [[1, 0, 0], [0, 1, 1], [0, 0, 1e-4]]
    return lp.lasso_path(X, [3, 2, 0.01]).plot(ax, lam={"a long name for it": 1})


def long_names(ax):
    names = [f"{k}: how satisfied were you with the service?" for k in range(10)]
    return lp.lasso_path(X, Y, feature_names=names, **STANDARD).plot(ax, lam=20)


PLOTS = {
    "path": partial(PATH.plot, lam=BOTH),
    "far left": partial(PATH.plot, lam=5000),
    "far right": partial(PATH.plot, lam=1e-4),
    "blown up": blown_up,
    "long names": long_names,
    "correlations": partial(lp.plot.correlations, PATH, X, Y, lam=100),
    "norm": partial(lp.plot.l1_norm, PATH, lam=100),
    "fitted": partial(lp.plot.fitted, PATH, X, Y, lam=100),
    "objective": partial(lp.plot.objective, 1),
    "cross-validation": lambda ax: cross_validated().plot(ax),
    "ridge terms": lambda ax: cross_validated(l2=(0, 0.1, 1)).plot(ax),
    "criterion": lambda ax: lp.information_criterion(PATH, "bic").plot(ax),
    "intervals": lambda ax: lp.debiased(X, Y).plot(ax),
    "thresholds": lambda ax: lp.active_set_rule(X).select(Y).plot(ax),
    "frequencies": lambda ax: lp.stability_selection(X, Y).plot(ax),
}


def axes(size=COLUMN):
    figure = Figure(size, layout="constrained")
    FigureCanvasAgg(figure)
    return figure.subplots()


def assert_legend_hides_nothing(ax):
    """Paint the data alone, and look at the pixels where the legend is."""
    canvas = ax.figure.canvas
    canvas.draw()
    box = ax.get_legend().get_window_extent().frozen()
    assert ax.bbox.contains(*box.min)
    assert ax.bbox.contains(*box.max)
    renderer = canvas.get_renderer()
    renderer.clear()
    for each in (*ax.lines, *ax.collections, *ax.patches):
        if each.get_transform() is not ax.get_xaxis_transform():
            each.draw(renderer)
    painted = np.asarray(renderer.buffer_rgba())[::-1, :, 3]
    left, bottom, right, top = box.extents.round().astype(int)
    assert painted.any()
    assert not painted[bottom:top, left:right].any()


@pytest.mark.parametrize("size", [COLUMN, (7, 4)])
@pytest.mark.parametrize("plot", PLOTS)
def test_no_label_hides_data_or_is_cut_off(plot, size):
    ax = PLOTS[plot](axes(size))
    assert_legend_hides_nothing(ax)
    texts = ax.xaxis.label, ax.yaxis.label, ax.title, *ax.texts
    for text in filter(Text.get_text, texts):
        box = text.get_window_extent()
        assert ax.figure.bbox.padded(1).contains(*box.min), text
        assert ax.figure.bbox.padded(1).contains(*box.max), text


def test_the_room_follows_the_size_of_the_figure():
    ax = PATH.plot(axes((9, 7)), lam=BOTH)
    ax.figure.canvas.draw()
    roomy = ax.get_ylim()
    ax.figure.set_size_inches(COLUMN)
    assert_legend_hides_nothing(ax)
    ax.figure.set_size_inches(9, 7)
    ax.figure.canvas.draw()
    assert_allclose(ax.get_ylim(), roomy, rtol=0.01)


def test_limits_that_the_user_sets_are_kept():
    ax = PATH.plot(axes(), lam=BOTH)
    ax.set_ylim(-5, 5)
    ax.figure.canvas.draw()
    assert ax.get_ylim() == (-5, 5)


def test_wider_limits_show_the_curves_that_were_cut_for_the_legend():
    ax = blown_up(axes())
    ax.figure.canvas.draw()
    assert ax.lines[1].get_clip_box().height < ax.bbox.height
    ax.set_ylim(-200, 200)
    ax.figure.canvas.draw()
    assert ax.lines[1].get_clip_box().height == ax.bbox.height


def test_a_legend_that_is_left_out_takes_no_room():
    cv = cross_validated()
    for draw in cv.plot, partial(PATH.plot, lam=BOTH):
        without, removed = draw(axes(), legend=False), draw(axes())
        removed.figure.canvas.draw()
        removed.get_legend().remove()
        removed.figure.canvas.draw()
        assert without.get_legend() is None
        assert removed.get_ylim() == without.get_ylim()


def test_several_lambdas_are_marked_and_the_first_gives_the_names():
    ax = PATH.plot(lam={"sparse": 100, "_low": 1e-4, "high": 5000})
    marks = parts(ax, "chosen")
    assert [mark.get_xdata()[0] for mark in marks] == [100, 1e-4, 5000]
    assert len({mark.get_linestyle() for mark in marks}) == 3
    assert legend_of(ax) == ["λ = 100 (sparse)", "λ = 0.0001 (_low)", "λ = 5000 (high)"]
    assert set(named_lines(ax)) == {"bmi", "s5", "bp", "s3", "sex"}
    with pytest.raises(ValueError, match="lam is negative"):
        PATH.plot(lam={"first": 1, "second": -1})


def test_a_search_that_stopped_past_its_minimum_is_drawn_to_its_end():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((500, 400))
    cv = lp.cross_validate(X, X[:, :5].sum(axis=1) + rng.standard_normal(500))
    assert cv.path.stop_reason == "minimum"
    ax = cv.plot(axes())
    assert_legend_hides_nothing(ax)
    lambdas, errors = parts(ax, "error")[0].get_data()
    assert_allclose(errors, cv.error(lambdas))
    assert cv.lambdas[-1] <= ax.get_xlim()[1] == lambdas.min() < cv.lambda_best
    ax = cv.path.plot(axes(), lam={"min": cv.lambda_best, "1 s.e.": cv.lambda_1se})
    assert_legend_hides_nothing(ax)
    assert ax.get_xlim()[1] == cv.path.lambdas[-1]


def test_names_are_mathematics_only_on_request():
    names = [r"$\beta_{\mathrm{first}} + \gamma_{\mathrm{second}}$", "$X_2$", "$X_3$"]
    path = lp.lasso_path(*PLANE, feature_names=names)

    def draw():
        ax = path.plot(axes(), lam={"$X_2$": 0})
        ax.figure.savefig(io.BytesIO())
        texts = *ax.get_legend().texts, *ax.texts
        return [text.get_parse_math() for text in texts], ax

    with lp.plot.notation(math=True):
        parsed, ax = draw()
        regions = lp.plot.sign_regions(PLANE[0], 1, feature_names=names)
    assert all(parsed)
    assert {text.get_text() for text in ax.texts} <= set(names)
    assert regions.title.get_parse_math()
    assert not any(draw()[0])


def test_rows_and_columns_count_from_one_on_request():
    X, y = PLANE
    path = lp.lasso_path(X, y)
    with lp.plot.notation(count_from=1):
        (line,) = named_lines(path.plot(highlight=["x1"])).values()
        assert line.get_label() == "x1"
        assert line.get_ydata()[-1] == path.coefs[0, -1]
        assert set(named_lines(lp.plot.fitted(path, X))) == {"row 1", "row 2"}
        assert "x0" not in named_lines(lp.plot.correlations(path, X, y))
        assert lp.plot.null_polytope(X, y, 1).get_ylabel() == "row 2"
        regions = lp.plot.sign_regions(X, 1)
        assert regions.get_xlabel() == "y, row 1"
        assert "(x1, x2, x3)" in regions.get_title()
        assert set(describe(path, X, y)["shortNames"].values()) == {"x1", "x2", "x3"}
        assert "bmi" in named_lines(PATH.plot())
    assert lp.plot.null_polytope(X, y, 1).get_ylabel() == "row 1"
