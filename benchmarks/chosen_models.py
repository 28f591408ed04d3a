"""Do BIC and cross-validation choose models that predict no worse than the mean?

Run ``python -m benchmarks.chosen_models``. Each figure is a model's squared error on
new rows, over that of the training rows' mean. It exits with 1 if a cell is too high.
"""

import argparse
import sys
from itertools import product

import numpy as np

import lassopath as lp

OPTIONS = {"fit_intercept": True, "normalize": True}
RATIOS = 0.1, 0.5, 0.9, 0.98, 1, 1.1, 2, 10, 50
SIGNALS = "none", "sparse", "dense"
NEW_ROWS = 1000
MEDIAN_LIMIT, NOISE_LIMIT = 1.1, 1.25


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
    """Return X, y and the new rows' y. A signal has the variance of the noise."""
    design, response, share, gap = KINDS[kind]
    p, copies = new_X.shape[1], round(share * n)
    coef = np.zeros(p)
    if signal != "none":
        k = p if signal == "dense" else min(3, p)
        coef[:k] = rng.choice([-1, 1], k)
    new_signal = new_X @ coef
    centre, unit = new_signal.mean(), new_signal.std() or 1
    X = design(rng, (n, p))
    X[n - copies :] = X[:copies]
    y = response(rng, (X @ coef - centre) / unit)
    y[n - copies :] = gap * y[n - copies :] + (1 - gap) * y[:copies]
    return X, y, response(rng, (new_signal - centre) / unit)


def errors(rng, kind, signal, n, new_X, validate):
    """Return the relative errors of BIC's model and, if asked, cross-validation's."""
    X, y, new_y = draw(rng, kind, signal, n, new_X)
    cv = lp.cross_validate(X, y, **OPTIONS) if validate else None
    path = cv.path if cv else lp.lasso_path(X, y, **OPTIONS)
    lams = lp.information_criterion(path).lambda_best, cv.lambda_best if cv else 0
    misses = path.predict(new_X, lams) - new_y[:, None]
    bic, validated = np.mean(misses**2, axis=0) / np.mean((new_y - y.mean()) ** 2)
    return bic, validated if cv else np.nan


def cell(kind, n, ratio, runs):
    """Return the worst median over the signals, of each; and BIC's 95% on noise."""
    rng = np.random.default_rng(0)
    new_X = np.asfortranarray(KINDS[kind][0](rng, (NEW_ROWS, round(ratio * n))))
    found = {
        signal: np.array(
            [
                errors(rng, kind, signal, n, new_X, run < runs)
                for run in range(runs * (5 if signal == "none" else 1))
            ]
        )
        for signal in SIGNALS
    }
    medians = np.max([np.nanmedian(each, axis=0) for each in found.values()], axis=0)
    return *medians, np.quantile(found["none"][:, 0], 0.95)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100)
    parser.add_argument("--runs", type=int, default=40, help="and five times on noise")
    args = parser.parse_args()
    cells = [cell(k, args.rows, r, args.runs) for k, r in product(KINDS, RATIOS)]
    tables = np.reshape(cells, (len(KINDS), len(RATIOS), 3)).transpose(2, 0, 1)
    titles = "BIC, median", "Cross-validation, median", "BIC on noise, 95%"
    for title, table in zip(titles, tables, strict=True):
        print(f"\n| {title}; p/n = | " + " | ".join(map(str, RATIOS)) + " |")
        print("|---" * (len(RATIOS) + 1) + "|")
        for kind, row in zip(KINDS, table, strict=True):
            print(f"| {kind} | " + " | ".join(f"{value:.2f}" for value in row) + " |")
    sys.exit(int(tables[:2].max() > MEDIAN_LIMIT or tables[2].max() > NOISE_LIMIT))


if __name__ == "__main__":
    main()
