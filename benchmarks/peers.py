"""The other solvers, each set up to do its best.

Each takes a problem and our knot count, and returns a call to time, with a function
that turns its result into knots and coefficients.
"""

import importlib
import os
import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
import scipy.linalg
from threadpoolctl import threadpool_info


def share_our_kernel():
    """Older copies of OpenBLAS do not know new processors, so name ours for them."""
    for info in threadpool_info():
        if info["internal_api"] == "openblas":
            os.environ["OPENBLAS_CORETYPE"] = info["architecture"]


def load():
    """Import SPAMS, on our BLAS kernel, so that its threads can be limited too."""
    share_our_kernel()
    importlib.import_module("spams")


def _room(knots):
    # Both peers allocate by their step limit, so a generous one would slow them.
    return knots + knots // 20 + 10


def scikit_learn(X, y, lambda_min, knots, method="lasso"):
    from sklearn.linear_model import lars_path

    n, p = X.shape

    def call():
        with warnings.catch_warnings(action="ignore"):
            return lars_path(
                X,
                y,
                Gram="auto" if n > p else None,
                method=method,
                alpha_min=lambda_min / n,
                max_iter=_room(knots),
            )

    return call, lambda result: (result[0] * n, result[2])


def spams(X, y, lambda_min, knots):
    import spams

    n, p = X.shape
    response = np.asfortranarray(y[:, None])
    settings = {"lambda1": lambda_min, "lambda2": 0, "mode": 2, "numThreads": 1}
    settings |= {"return_reg_path": True, "max_length_path": _room(knots)}

    def call():
        if n <= p:
            return spams.lasso(response, D=X, **settings)
        gram = (X.T @ X).T
        return spams.lasso(response, Q=gram, q=(response.T @ X).T, **settings)

    def as_path(result):
        coefs = result[1][:, : np.flatnonzero(result[1].any(axis=0))[-1] + 1]
        if coefs[:, 0].any():
            coefs = np.column_stack([np.zeros(p), coefs])
        # It does not return λ, which is each knot's largest correlation.
        correlations = scipy.linalg.blas.dgemm(1, X, response - X @ coefs, trans_a=True)
        return abs(correlations).max(axis=0), coefs

    return call, as_path


EXACT = {"scikit-learn": scikit_learn, "SPAMS": spams}


def spams_codes(X, Y, lam, positive):
    """Return SPAMS's sparse solutions for every column of Y."""
    import spams

    return spams.lasso(Y, D=X, lambda1=lam, mode=2, pos=positive, numThreads=1)


def descent(X, y, lambdas):
    """Return scikit-learn's coefficients on a grid, by coordinate descent."""
    from sklearn.linear_model import lasso_path

    with warnings.catch_warnings(action="ignore"):
        return lasso_path(X, y, alphas=lambdas / len(y))[1]


def adelie(X, y, lambdas):
    """Return adelie's coefficients on a grid, as a sparse matrix."""
    import adelie

    settings = {"intercept": False, "early_exit": False, "progress_bar": False}
    fit = adelie.grpnet(
        X, adelie.glm.gaussian(y), lmda_path=lambdas / len(y), **settings
    )
    return fit.betas.T


def run_r(package, X, y, steps):
    """Return seconds, megabytes, λ and coefficients, or None without R's package."""
    if not (rscript := shutil.which("Rscript")):
        return None
    script = Path(__file__).with_name("peers.R")
    with tempfile.TemporaryDirectory() as folder:
        np.append(X.ravel(order="F"), y).tofile(Path(folder, "problem"))
        arguments = [rscript, script, package, folder, *map(str, (*X.shape, steps))]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(arguments, env=environment, check=True)
        if not Path(folder, "answer").exists():
            return None
        answer = np.fromfile(Path(folder, "answer"))
    count = int(answer[2])
    coefs = answer[3 + count :].reshape(count, -1).T
    return answer[0], answer[1], answer[3 : 3 + count], coefs
