"""The plots along the path."""

import io
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp
from lassopath.plot.abscissa import Abscissa
from lassopath.plot.along.bands import find_bands
from lassopath.plot.explorer.content import describe
from lassopath.plot.labels import spread
from tests import families
from tests.plot.drawn import (
    AWKWARD,
    NAMES,
    PATH,
    X,
    Y,
    assert_labels_apart,
    awkward_problem,
    label_boxes,
    legend_of,
    named_lines,
    parts,
    points,
)


def wide_path():
    rng = np.random.default_rng(1)
    return lp.lasso_path(rng.standard_normal((40, 400)), rng.standard_normal(40))


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        ("lambda", PATH.lambdas),
        ("l1_norm", PATH.l1_norms),
        ("fraction", PATH.l1_norms / PATH.l1_norms[-1]),
        ("step", np.arange(13)),
    ],
)
def test_lines_are_the_coefficients_per_standard_deviation(x, expected):
    ax = PATH.plot(x=x)
    lines = named_lines(ax)
    assert "standard deviation" in ax.get_ylabel()
    for name, coefs, deviation in zip(NAMES, PATH.coefs, X.std(axis=0), strict=True):
        assert_allclose(lines[name].get_xdata(), expected)
        assert_allclose(lines[name].get_ydata(), coefs * deviation)


def test_a_textbook_path_is_drawn_as_on_the_board():
    ax = lp.lasso_path([[2, 1]], [1]).plot()
    assert ax.get_xscale() == "linear"
    assert_allclose(named_lines(ax)["x0"].get_xydata(), [[2, 0], [0, 0.5]])


@pytest.mark.parametrize(
    ("y", "scale"),
    [([3, 1], "linear"), ([3, 0.01], "log"), (np.arange(1, 50), "log")],
)
def test_the_axis_is_linear_if_few_knots_stand_apart_on_it(y, scale):
    assert lp.lasso_path(np.eye(len(y)), y).plot().get_xscale() == scale


@pytest.mark.parametrize("draw", ["coefficients", "correlations"])
def test_the_names_at_a_lambda_are_the_largest_effects_of_its_model(draw):
    rng = np.random.default_rng(1)
    X, y = rng.standard_normal((40, 99)) * np.logspace(-3, 3, 99), rng.normal(size=40)
    path = lp.lasso_path(X, y, fit_intercept=True, normalize=True)
    data = (X, y) if draw == "correlations" else ()
    for lam in path.lambdas[[0, 3, 30]]:
        effects = abs(path.coef(lam)) * X.std(axis=0)
        largest = [f"x{j}" for j in np.argsort(-effects)[:8] if effects[j]]
        ax = getattr(lp.plot, draw)(path, *data, lam=lam)
        assert list(named_lines(ax)) == largest
        shades = {line.get_color() for line in named_lines(ax).values()}
        assert len(shades) == len(largest)


def test_a_variable_keeps_its_colour_at_any_lambda():
    whole, some = (named_lines(PATH.plot(lam=lam)) for lam in (None, 100))
    assert set(some) == {"bmi", "s5", "bp", "s3", "sex"}
    assert all(some[name].get_color() == whole[name].get_color() for name in some)


def test_a_log_axis_shows_true_curves():
    ax = PATH.plot(scale="original")
    assert ax.get_xscale() == "log"
    for name, line in named_lines(ax).items():
        lambdas, values = line.get_data()
        assert set(PATH.lambdas[:-1]) <= set(lambdas)
        # The screen joins points by straight lines in log λ: look between them.
        middles, row = np.sqrt(lambdas[1:] * lambdas[:-1]), NAMES.index(name)
        height = abs(PATH.coefs[row]).max()
        assert_allclose(
            (values[1:] + values[:-1]) / 2, PATH.coef(middles)[row], atol=2e-3 * height
        )
        assert abs(values[-1] - PATH.coefs[row, -1]) * X[:, row].std() < 0.01 * 38


def test_the_picture_does_not_depend_on_units():
    units = 10.0 ** np.arange(-5, 5)
    other = lp.lasso_path(
        X * units, Y, fit_intercept=True, normalize=True, feature_names=NAMES
    )
    first, second = (named_lines(path.plot(highlight=4)) for path in (PATH, other))
    assert list(first) == list(second)
    assert next(iter(first)) == "bmi"
    for name in first:
        assert_allclose(first[name].get_xydata(), second[name].get_xydata(), atol=1e-7)


def test_the_rest_are_grey_and_complete():
    path = wide_path()
    ax = path.plot(x="step", scale="original")
    named = [int(name[1:]) for name in named_lines(ax)]
    others = np.setdiff1d(np.flatnonzero(path.coefs.any(axis=1)), named)
    assert len(named) == 8
    assert path.events[0].feature in named
    for j, curve in zip(others, parts(ax, "others")[0].get_segments(), strict=True):
        drawn = np.interp(np.arange(len(path.lambdas)), *curve.T)
        assert_allclose(drawn, path.coefs[j], atol=1e-15)


def test_knots_are_marked_while_few_and_a_chosen_lambda_always():
    ax = PATH.plot(x="l1_norm", lam=100)
    assert_allclose(
        [s[0, 0] for s in parts(ax, "knots")[0].get_segments()], PATH.l1_norms
    )
    assert_allclose(points(ax, "chosen")[:, 0], PATH.l1_norm(100))
    assert not parts(wide_path().plot(), "knots")
    for lam in 1e-4, 5000:
        high, low = PATH.plot(lam=lam).get_xlim()
        assert low <= lam <= high


@pytest.mark.parametrize("size", [(3, 2), (6.4, 4.8)])
@pytest.mark.parametrize("layout", [None, "constrained"])
def test_names_stay_apart_and_inside_the_figure(size, layout):
    names = [f"measurement {j}" for j in range(12)]
    path = lp.lasso_path(
        np.eye(12), [50, *np.linspace(1, 1.01, 11)], feature_names=names
    )
    figure, ax = plt.subplots(figsize=size, layout=layout)
    assert path.plot(ax) is ax
    assert_labels_apart(ax)
    for box in label_boxes(ax):
        assert figure.bbox.contains(*box.min)
        assert figure.bbox.contains(*box.max)
    figure.set(size_inches=(size[0], 0.8 * size[1]), dpi=170)
    assert_labels_apart(ax)


def test_names_point_at_their_lines_after_a_zoom():
    ax = PATH.plot(x="lambda", scale="original")
    ax.set_xlim(1000, 100)
    assert_labels_apart(ax)
    ends = {text.get_text(): text.xy[1] for text in ax.texts}
    assert_allclose([ends[name] for name in NAMES], PATH.coef(100), atol=1e-12)


def test_spread_moves_only_what_it_must():
    assert_allclose(spread(np.array([9, 5, 5, 0.0]), 1, 0.5, 10), [9, 4.5, 5.5, 0.5])


@pytest.mark.parametrize("name", ["diabetes", "gasoline", "riboflavin", "ames_onehot"])
def test_names_stay_apart_on_real_data(data_dir, name):
    with np.load(data_dir / f"{name}.npz") as data:
        path = lp.lasso_path(
            data["X"],
            data["y"],
            fit_intercept=True,
            normalize=True,
            feature_names=data["feature_names"],
        )
    assert_labels_apart(path.plot())


@pytest.mark.parametrize(
    "plot", ["coefficients", "correlations", "sign_regions", "l1_ball"]
)
def test_names_appear_as_typed(plot):
    X, y = awkward_problem()
    path = lp.lasso_path(X, y, feature_names=AWKWARD)
    expected = AWKWARD
    if plot == "coefficients":
        ax = path.plot()
    elif plot == "correlations":
        ax = lp.plot.correlations(path, X, y)
    elif plot == "sign_regions":
        ax = lp.plot.sign_regions(X[:2, :4], 1, feature_names=(expected := AWKWARD[:4]))
    else:
        ax = lp.plot.l1_ball(X[:, :2], y, 1, feature_names=(expected := AWKWARD[::4]))
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg := io.StringIO(), format="svg")
    written = "".join(ElementTree.fromstring(svg.getvalue()).itertext())
    assert [name for name in expected if name not in written] == []


def test_names_appear_as_typed_in_latex():
    latex = lp.lasso_path(*awkward_problem(), feature_names=AWKWARD).table().to_latex()
    assert r"cost in \$ per \$" in latex
    assert r"\_hidden" in latex
    assert "Größe é" in latex
    assert r"\textless{}/script\textgreater{}" in latex


def test_the_users_style_is_kept_and_nothing_global_changes():
    with mpl.rc_context(
        {
            "axes.prop_cycle": "cycler(color=['#ff0000', '#0000ff'])",
            "lines.linewidth": 3,
        }
    ):
        before = dict(mpl.rcParams)
        ax = PATH.plot(Figure().add_subplot(), highlight=["s5", 2, "bp"])
        assert dict(mpl.rcParams) == before
    looks = [
        (k, v.get_color(), v.get_linestyle(), v.get_linewidth())
        for k, v in named_lines(ax).items()
    ]
    assert looks == [
        ("s5", "#ff0000", "-", 3),
        ("bmi", "#0000ff", "-", 3),
        ("bp", "#ff0000", "--", 3),
    ]
    assert not plt.get_fignums()


def test_drawing_on_given_axes_needs_no_pyplot():
    script = (
        "import sys, lassopath as lp; from matplotlib.figure import Figure;"
        "lp.lasso_path([[1]], [1]).plot(Figure().add_subplot());"
        "sys.exit('matplotlib.pyplot' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_figure_pickles():
    assert_labels_apart(pickle.loads(pickle.dumps(PATH.plot(lam=100))))


def test_bands_are_the_range_of_the_solutions():
    # With m = 2 − λ, the solutions are (m − t/2, m + 1 − t/2, t), t in [0, 2m].
    X, y = [[1, 0, 0.5], [0, 1, 0.5]], [2, 3]
    ax = lp.lasso_path(X, y).plot(x="lambda", scale="original", ranges=(X, y))
    assert set(named_lines(ax)) == {"x0", "x1", "x2"}
    for lam, names in (1, {"x0", "x1", "x2"}), (2.5, {"x1"}):
        assert (
            set(named_lines(lp.lasso_path(X, y).plot(lam=lam, ranges=(X, y)))) == names
        )
    for j, (low, high) in enumerate([(0, 1.5), (1, 2.5), (0, 3)]):
        (band,) = parts(ax, f"range {j}")[0].get_paths()
        heights = [low - 0.01, low + 0.01, high - 0.01, high + 0.01]
        assert [band.contains_point((0.5, h)) for h in heights] == [
            False,
            True,
            True,
            False,
        ]


def test_bands_bend_between_knots():
    # The last column is the mean of the first two, so the smaller of those limits it.
    X = np.array([[1, 0.5, 0.3], [0, 1, 0.6], [0, 0, 1.0]])
    X = np.column_stack([X, X[:, :2].mean(axis=1)])
    for y in np.random.default_rng(3).uniform(1, 3, (4, 3)):
        path = lp.lasso_path(X, y)
        ax = path.plot(x="lambda", scale="original", ranges=(X, y))
        for lam in np.linspace(0.02, 0.98, 9) * path.lambdas[0]:
            found, margin = lp.solution_set(X, y, lam), 0.01 * abs(path.coefs).max()
            for j in np.flatnonzero(found.upper - found.lower > margin):
                (band,) = parts(ax, f"range {j}")[0].get_paths()
                assert band.contains_point((lam, found.upper[j] - margin))
                assert not band.contains_point((lam, found.upper[j] + margin))


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_correlations_follow_the_options(container):
    rng = np.random.default_rng(2)
    weights, rows = (
        np.append([0, np.inf], rng.uniform(0.5, 2, 8)),
        rng.uniform(0, 2, len(Y)),
    )
    options = {"penalty_weights": weights, "sample_weight": rows, "l2": 0.3}
    path = lp.lasso_path(container(X), Y, fit_intercept=True, normalize=True, **options)
    ax = lp.plot.correlations(path, container(X), Y)
    residuals = rows[:, None] * (Y[:, None] - path.predict(X, path.lambdas))
    scales = path.scales[:, None]
    expected = X.T @ residuals / scales - 0.3 * path.coefs * scales
    lines = named_lines(ax)
    assert len(lines) == 8
    for j in range(2, 10):
        drawn = lines[path.name_of(j)].get_ydata()
        assert_allclose(drawn, expected[j] / weights[j], atol=1e-8)
        assert (abs(drawn) <= path.lambdas + 1e-8).all()
    assert_allclose(points(ax, "upper")[:, 1], path.lambdas)
    assert_allclose(points(ax, "lower")[:, 1], -path.lambdas)
    assert_labels_apart(ax)


def test_correlations_fit_a_figure_with_no_layout_engine():
    ax = lp.plot.correlations(PATH, X, Y, plt.subplot())
    ax.figure.canvas.draw()
    assert (
        0
        < ax.get_tightbbox().x0
        < ax.yaxis.label.get_window_extent().x1
        < ax.figure.bbox.x1
    )


def test_the_norm_rises_to_basis_pursuit_only_for_an_exact_fit():
    ax = lp.plot.l1_norm(lp.lasso_path([[1, 0, 2 / 3], [0, 1, 2 / 3]], [2, 2]))
    assert_allclose(points(ax, "norm"), [[8 / 3, 0], [0, 3]])
    assert legend_of(ax)[0] == "basis pursuit value, 3"
    assert legend_of(lp.plot.l1_norm(PATH)) == ["least-squares limit, 3460"]
    assert not parts(lp.plot.l1_norm(lp.lasso_path(X, Y, max_knots=3)), "limit")


def test_fitted_values_are_the_predictions():
    ax = lp.plot.fitted(PATH, X, Y)
    rows = [int(name.split()[1]) for name in named_lines(ax)]
    drawn = [line.get_ydata() for line in named_lines(ax).values()]
    assert_allclose(drawn, PATH.predict(X[rows], PATH.lambdas))
    assert_allclose([dot.get_ydata()[0] for dot in parts(ax, "y")], Y[rows])
    assert "200 of 442 rows" in ax.get_ylabel()


# Matplotlib 3.9 calls pyparsing by its old names.
@pytest.mark.filterwarnings("error", "ignore:'.* deprecated.* use '")
@pytest.mark.parametrize(
    "family", ["zero_response", "single_row", "tiny_scale", "huge_scale"]
)
def test_degenerate_paths_are_drawn(family):
    X, y = families.FAMILIES[family](np.random.default_rng(0))[:2]
    path = lp.lasso_path(X, y)
    axes = Figure().subplots(4)
    path.plot(axes[0])
    lp.plot.correlations(path, X, y, axes[1])
    lp.plot.l1_norm(path, axes[2], x="fraction")
    lp.plot.fitted(path, X, y, axes[3], x="log")
    axes[0].figure.draw_without_rendering()
    assert np.isfinite([ax.viewLim.bounds for ax in axes]).all()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"x": "alpha"}, ValueError, "x must be one of"),
        ({"scale": "raw"}, ValueError, "scale must be"),
        ({"lam": -1}, ValueError, "lam is negative"),
        ({"highlight": ["BMI"]}, ValueError, "highlight names no column"),
        ({"highlight": [10]}, ValueError, "highlight has column 10"),
        ({"highlight": 2.5}, TypeError, "highlight must be an integer"),
        ({"ax": "left"}, TypeError, "ax must be"),
        ({"ranges": True}, TypeError, "ranges must be"),
        ({"ranges": (X, Y[::-1])}, ValueError, "not computed from this X and y"),
    ],
)
def test_bad_arguments_are_named(options, error, message):
    with pytest.raises(error, match=message):
        PATH.plot(**options)
    assert not plt.get_fignums()


@pytest.mark.parametrize("draw", [lp.plot.coefficients, lp.plot.l1_norm])
@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_limits_follow_the_units(draw, unit):
    X, y = awkward_problem()
    plain, scaled = (
        draw(lp.lasso_path(X, y * u), Figure().subplots()).get_ylim() for u in (1, unit)
    )
    assert_allclose(scaled, np.multiply(plain, unit))


def test_a_path_of_zeros_says_so():
    path = lp.lasso_path(*awkward_problem(), max_knots=1)
    ax = path.plot(Figure().subplots())
    assert [text.get_text() for text in ax.texts] == ["every coefficient is 0"]
    assert ax.get_ylim()[0] < 0 < ax.get_ylim()[1]
    assert ax.get_xticks().tolist() == path.lambdas.tolist()


@pytest.mark.parametrize("end", [900, 400, 120, 30])
def test_ticks_of_a_short_log_axis_stay_apart(end):
    path = lp.lasso_path([[1.0]], [1000.0], lambda_min=end)
    ax = path.plot(Figure(figsize=(3.5, 3)).subplots())
    ax.figure.draw_without_rendering()
    labels = [t for t in ax.get_xticklabels(which="both") if t.get_text()]
    shown = [t for t in labels if end <= t.get_position()[0] <= 1000]
    boxes = [label.get_window_extent() for label in shown]
    assert len(boxes) >= 2
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_long_names_leave_room_and_stay_distinct():
    names = [f"{'how satisfied were you ' * 3}{k}{' last year' * 9}" for k in range(6)]
    ax = lp.lasso_path(*awkward_problem(), feature_names=names).plot(
        Figure(layout="constrained").subplots()
    )
    assert all(box.x1 <= ax.figure.bbox.x1 for box in label_boxes(ax))
    assert ax.get_position().width > 0.3
    assert len({text.get_text() for text in ax.texts}) == 6


def test_a_blow_up_does_not_flatten_the_path():
    X = [[1, 0, 0], [0, 1, 1], [0, 0, 1e-4]]
    path = lp.lasso_path(X, [3, 2, 0.01])
    ax = path.plot(Figure().subplots())
    assert 3 < ax.get_ylim()[1] < 4
    assert describe(path, X, [3, 2, 0.01])["cut"] == ax.get_ylim()
    assert "cut" in ax.get_ylabel()
    assert path.plot(Figure().subplots(), highlight=3).get_ylim()[1] > 99
    assert path.plot(Figure().subplots(), lam=0).get_ylim()[1] > 99


def test_one_knot_shows_its_correlations_as_dots():
    X, y = awkward_problem()
    path = lp.lasso_path(X, y, max_knots=1)
    ax = lp.plot.correlations(path, X, y, Figure().subplots())
    assert_allclose(points(ax, "others")[:, 1], X.T @ y)


def test_a_lar_coefficient_crosses_zero_where_the_norm_bends():
    path = lp.lasso_path(X, Y, fit_intercept=True, normalize=True, method="lar")
    lambdas, norms = points(lp.plot.l1_norm(path), "norm").T
    middles = (lambdas[1:] + lambdas[:-1]) / 2
    assert_allclose(lambdas[-2], PATH.lambdas[10])  # where the Lasso drops s3
    assert_allclose((norms[1:] + norms[:-1]) / 2, path.scales @ abs(path.coef(middles)))
    x, values = named_lines(path.plot(x="l1_norm", scale="original"))["x6"].get_data()
    assert_allclose([x, values], [norms, path.coef(lambdas)[6]])


@pytest.mark.parametrize("options", [{"method": "lar"}, {"upper": 0.5}])
def test_only_the_plain_lasso_ends_at_basis_pursuit(options):
    ax = lp.plot.l1_norm(lp.lasso_path([[2, 1]], [1.2], **options))
    assert legend_of(ax)[0].startswith("limit at")


@pytest.mark.parametrize(
    ("options", "edges", "rule"),
    [
        ({"method": "lar"}, ["upper", "lower"], "±λ if active"),
        ({"positive": True}, ["upper"], "λ if active"),
        ({"upper": 0}, ["lower"], "−λ if active"),
        ({"upper": 1}, ["upper", "lower"], "±λ if active, or beyond at a bound"),
    ],
)
def test_the_envelope_has_the_sides_that_the_bounds_allow(options, edges, rule):
    path = lp.lasso_path(X, Y, fit_intercept=True, **options)
    ax = lp.plot.correlations(path, X, Y)
    assert [line.get_gid() for line in ax.lines if line.get_gid()] == edges
    assert ax.get_legend().texts[0].get_text() == rule
    centred = X - X.mean(axis=0)
    expected = centred.T @ (Y[:, None] - path.predict(X, path.lambdas))
    at_knots = np.isin(points(ax, edges[0])[:, 0], path.lambdas)
    for name, line in named_lines(ax).items():
        assert_allclose(line.get_ydata()[at_knots], expected[int(name[1])], atol=1e-5)


def test_a_short_log_axis_has_plain_numbers():
    ax = lp.lasso_path(np.eye(2), [900, 500], lambda_min=300).plot(x="log")
    ax.figure.draw_without_rendering()
    assert "600" in [label.get_text() for label in ax.get_xticklabels()]
    assert not any(label.get_text() for label in ax.get_xticklabels(minor=True))


def test_a_band_follows_a_range_that_bends_between_knots():
    X, y = [[1, 0, 0, 0.5, 0], [0, 1, 0, 0.5, 0.5], [0, 0, 1, 0, 0.5]], [3, 5, 4]
    path = lp.lasso_path(X, y)
    bands = find_bands(Abscissa(path, "lambda"), np.ones(5), (X, y))
    for lam in np.linspace(0.1, 2.9, 15):
        found = lp.solution_set(X, y, lam)
        for j, (lambdas, *ends) in bands.items():
            drawn = [np.interp(lam, lambdas, end) for end in ends]
            assert_allclose(drawn, [found.lower[j], found.upper[j]], atol=0.02)
