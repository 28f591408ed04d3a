"""Do BIC and cross-validation choose nearly the best model on the path?

Run ``python -m benchmarks.chosen_models``. Each figure is a model's squared error on
new rows over that of the path's best knot, as a geometric mean. Too large a model and
too small a one both raise it. It exits with 1 if a mean over all cells is too high.
"""

import argparse
import sys
from itertools import product

import numpy as np

import lassopath as lp
from lassopath.tuning.noise import hides_noise

OPTIONS = {"fit_intercept": True, "normalize": True}
RATIOS = 0.1, 0.9, 2, 10
# The number of relevant columns, or None for all; the signal's deviation over the
# noise's.
SIGNALS = {
    "none": (0, 0),
    "sparse": (3, 1),
    "sparse and strong": (3, 3),
    "dense": (None, 1),
}
METHODS = "BIC", "Cross-validation", "The empty model"
NEW_ROWS = 1000
LIMIT = 1.1


def normal(rng, shape):
    return rng.standard_normal(shape)


def words(rng, shape):
    """Counts of about eight words a row, a few of them common."""
    rates = 1 / (10 + np.arange(shape[1]))
    return rng.poisson(8 * rates / rates.sum(), shape).astype(float)


def lognormal(rng, shape):
    return np.exp(1.5 * rng.standard_normal(shape))


def continuous(rng, signal):
    return signal + rng.standard_normal(len(signal))


def tied(rng, signal):
    """Ratings from 1 to 5, of which half are 5."""
    return np.ceil(continuous(rng, signal) + 4).clip(1, 5)


def counts(rng, signal):
    return rng.poisson(np.exp(signal.clip(max=4) / 2 - 0.5)).astype(float)


def skewed(rng, signal):
    return np.exp(continuous(rng, signal).clip(max=5))


def events(rng, signal):
    """A response that is 1 on about a tenth of the rows."""
    return (continuous(rng, signal) > 1.3).astype(float)


# The design, the response, the share of rows that repeat another, and how far a
# replicate's y is from its original's: 0 is a copy, and 1 has noise of its own.
KINDS = {
    "normal": (normal, continuous, 0, 0),
    "tied y": (normal, tied, 0, 0),
    "count y": (normal, counts, 0, 0),
    "word counts, tied y": (words, tied, 0, 0),
    "word counts, count y": (words, counts, 0, 0),
    "word counts, rare events": (words, events, 0, 0),
    "word counts, lognormal y": (words, skewed, 0, 0),
    "lognormal X and y": (lognormal, skewed, 0, 0),
    "a tenth are close replicates": (normal, continuous, 0.1, 0.05),
    "every row measured twice": (normal, continuous, 0.5, 1),
    "every row copied": (normal, continuous, 0.5, 0),
}


def draw(rng, kind, signal, n, new_X):
    """Return X, y and the new rows' y."""
    design, response, share, gap = KINDS[kind]
    p, copies = new_X.shape[1], round(share * n)
    coef = np.zeros(p)
    relevant, strength = SIGNALS[signal]
    coef[:relevant] = rng.choice([-1, 1], p)[:relevant]
    new_signal = new_X @ coef
    centre, unit = new_signal.mean(), new_signal.std() / strength if strength else 1
    X = design(rng, (n, p))
    X[n - copies :] = X[:copies]
    y = response(rng, (X @ coef - centre) / unit)
    y[n - copies :] = gap * y[n - copies :] + (1 - gap) * y[:copies]
    return X, y, response(rng, (new_signal - centre) / unit)


def errors(rng, kind, signal, n, new_X):
    """Return each method's error over the best knot's; BIC's is NaN if it refuses."""
    X, y, new_y = draw(rng, kind, signal, n, new_X)
    cv = lp.cross_validate(X, y, **OPTIONS)
    path = cv.path

    def error(lams):
        return np.mean((path.predict(new_X, lams) - new_y[:, None]) ** 2, axis=0)

    at_knots, bic = error(path.lambdas), np.nan
    if not hides_noise(path):
        bic = error([lp.information_criterion(path).lambda_best])[0]
    return np.array([bic, error([cv.lambda_best])[0], at_knots[0]]) / at_knots.min()


def cell(kind, n, ratio, runs):
    """Return the errors by signal, run and method."""
    rng = np.random.default_rng(0)
    new_X = np.asfortranarray(KINDS[kind][0](rng, (NEW_ROWS, round(ratio * n))))
    return [[errors(rng, kind, s, n, new_X) for _ in range(runs)] for s in SIGNALS]


def geometric_mean(values, axis):
    """Average over the runs that were not refused."""
    return np.exp(np.ma.masked_invalid(np.log(values)).mean(axis)).filled(np.nan)


def show(title, columns, rows, table, form=".2f"):
    print(f"\n| {title} | " + " | ".join(map(str, columns)) + " |")
    print("|---" * (len(columns) + 1) + "|")
    for name, row in zip(rows, table, strict=True):
        print(f"| {name} | " + " | ".join(f"{value:{form}}" for value in row) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    # The axes are the kind, p/n, the signal, the run and the method.
    found = np.array(
        [[cell(kind, args.rows, r, args.runs) for r in RATIOS] for kind in KINDS]
    )
    means, bic = geometric_mean(found, (0, 1, 3)).T, found[..., 0]
    show("All cells; signal:", SIGNALS, METHODS, means, ".3f")
    show("BIC; signal:", SIGNALS, KINDS, geometric_mean(bic, (1, 3)))
    show("BIC refuses; p/n =", RATIOS, KINDS, np.isnan(bic).mean(axis=(2, 3)), ".0%")
    print(f"\nCells in which BIC is above {LIMIT}, with cross-validation's figure:")
    cells = geometric_mean(found, 3).reshape(-1, len(METHODS))
    for name, row in zip(product(KINDS, RATIOS, SIGNALS), cells, strict=True):
        if row[0] > LIMIT:
            print("- {}, p/n = {}, {}: {:.2f} ({:.2f})".format(*name, *row))
    sys.exit(int(not means[:2].max() <= LIMIT))


if __name__ == "__main__":
    main()
