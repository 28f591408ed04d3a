"""Redraw the pictures of plots.md: ``python docs/gallery.py``."""

import io
import shutil
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

import lassopath as lp

FOLDER = Path(__file__).parent / "images"
CORNER = [[1, 0, 2 / 3], [0, 1, 2 / 3]]
GRAZED = [[1, 0, 1 / 2], [0, 1, 1 / 2]]
HEXAGON = [[1, 1, 2], [1, -1, 0]], [0.6, 1.2]
CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-lcd-text",
]
STANDARD = {"fit_intercept": True, "normalize": True}


def store(name, png):
    """Keep a picture, with a palette of colours that makes the file small."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        FOLDER / f"{name}.png", optimize=True
    )
    print(FOLDER / f"{name}.png")


def picture(name, *panels, solid=(), size=(11, 4)):
    """Draw panels side by side; those whose index is in `solid` are in space."""
    figure = Figure(figsize=size, layout=ConstrainedLayoutEngine(wspace=0.07))
    for k, draw in enumerate(panels):
        projection = "3d" if k in solid else None
        draw(ax=figure.add_subplot(1, len(panels), k + 1, projection=projection))
    figure.savefig(png := io.BytesIO(), dpi=110, bbox_inches="tight")
    store(name, png.getvalue())


def titled(title, path):
    return lambda ax: path.plot(ax, highlight=["s3", "s1", "s4"]).set_title(title)


def simulated(n, p):
    rng = np.random.default_rng(1)
    X = rng.standard_normal((n, p))
    return X, X[:, :6] @ [3, -2.5, 2, -2, 1.5, 1.5] + rng.standard_normal(n)


def along_the_path(path, X, y):
    sparse = lp.lasso_path(*simulated(60, 1000), **STANDARD)
    tied = lp.lasso_path(GRAZED, [2, 3])
    picture("path", path.plot, size=(7.5, 4.4))
    picture("board", lp.lasso_path(*HEXAGON).plot, partial(path.plot, lam=100))
    options = {"feature_names": path.feature_names, **STANDARD}
    picture(
        "lar",
        titled("Lasso", path),
        titled("Least angle regression", lp.lasso_path(X, y, method="lar", **options)),
    )
    picture(
        "axes",
        partial(path.plot, x="fraction", highlight=["bmi", "s5", "s3"]),
        sparse.plot,
    )
    picture(
        "ranges",
        partial(tied.plot, ranges=(GRAZED, [2, 3])),
        partial(lp.plot.l1_norm, sparse),
    )
    picture(
        "correlations",
        partial(lp.plot.correlations, path, X, y),
        partial(lp.plot.fitted, path, X, y),
    )


def selection(path, X, y):
    cv = lp.cross_validate(X, y, feature_names=path.feature_names, **STANDARD)
    both = {"min": cv.lambda_best, "1 s.e.": cv.lambda_1se}
    picture("paper", partial(cv.path.plot, lam=both), cv.plot, size=(6.8, 2.8))
    picture("choosing", cv.plot, lp.information_criterion(path, "bic").plot)
    rule = lp.active_set_rule(X, feature_names=path.feature_names)
    library = lp.nmr.simulated_library()
    spectrum = library.mixture(dict(zip(library.names, [1.0, 0.5, 0.3], strict=False)))
    found = lp.nmr.quantify(
        library.ppm,
        spectrum,
        library.spectra,
        names=library.names,
        protons=library.protons,
    )
    picture("selection", rule.select(y).plot, found.plot)
    picture(
        "inference",
        lp.stability_selection(*simulated(100, 300)).plot,
        lp.debiased(X, y, feature_names=path.feature_names).plot,
    )


def generalized():
    rng = np.random.default_rng(0)
    steps = np.repeat([0, 8, 3], 40) + rng.standard_normal(120)
    x = rng.uniform(0, 10, 150)
    bent = np.interp(x, [0, 3, 7, 10], [0, 5, 1, 3]) + 0.5 * rng.standard_normal(150)
    image = np.pad(np.full((10, 10), 4.0), 5) + rng.standard_normal((20, 20))
    picture(
        "generalized",
        partial(lp.fused_lasso(steps).plot, lam=30),
        partial(lp.trend_filter(bent, x=x).plot, lam=10),
        partial(lp.fused_lasso(image).plot, lam=1),
        size=(13, 3.8),
    )


def geometry():
    plot, row = lp.plot, (12, 4.2)
    picture("objective", plot.objective, plot.soft_threshold)
    picture(
        "ball",
        partial(plot.l1_ball, [[1, 0.5], [0, 0.9]], [2.3, 0.55], 1.4),
        partial(
            plot.l1_ball,
            [[1, 0.3, 0.2], [0, 1, 0.3], [0, 0, 1.2]],
            [2.2, 1.2, 0.5],
            1.1,
        ),
        solid=[1],
    )
    cut_cube = np.column_stack([np.eye(3), [0.5, 0.5, 0.5]])
    picture(
        "polytope",
        partial(plot.null_polytope, [[2, 1]], [1], 1),
        partial(plot.null_polytope, CORNER, [2, 2], 1),
        partial(plot.null_polytope, cut_cube, [1.8, 1.6, 1.9], 1),
        solid=[2],
        size=row,
    )
    picture(
        "regions",
        partial(plot.null_polytope, [[1, 2], [0.5, 1]], [1, 1.5], 1),
        partial(plot.sign_regions, CORNER, 1),
        partial(plot.sign_regions, GRAZED, 1),
        size=row,
    )
    cuts = (partial(plot.row_space, X) for X in ([[2, 1]], CORNER, GRAZED))
    picture("cube", *cuts, solid=[1, 2], size=row)
    shrinking = partial(plot.null_polytope, *HEXAGON)
    lambdas, file = np.linspace(2, 0.2, 19), FOLDER / "polytope.gif"
    plot.animate(shrinking, lambdas, file, fps=4, figsize=(4, 4.6), dpi=80)


def explorer(path, X, y):
    if (program := shutil.which("chromium")) is None:
        print("The explorer's pictures stay as they are: Chromium is not on the PATH")
        return
    from playwright.sync_api import sync_playwright

    lam = lp.cross_validate(X, y, **STANDARD).lambda_best
    how = "10-fold cross-validation"
    pages = {
        "explorer": path.explore(X, y, lam=lam, chosen_by=how, title="Diabetes"),
        "dragging": lp.lasso_path(*HEXAGON).explore(*HEXAGON),
    }
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=CHROMIUM)
        for name, explorer in pages.items():
            page = browser.new_page(viewport={"width": 1100, "height": 720})
            page.set_content(explorer.html)
            page.wait_for_selector("#correlations .main-svg")
            store(name, page.screenshot())


def main():
    FOLDER.mkdir(exist_ok=True)
    X, y, names = lp.load_diabetes()
    path = lp.lasso_path(X, y, feature_names=names, **STANDARD)
    along_the_path(path, X, y)
    selection(path, X, y)
    generalized()
    geometry()
    explorer(path, X, y)


if __name__ == "__main__":
    main()
