"""The data set that comes with lassopath."""

from __future__ import annotations

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray


def load_diabetes() -> tuple[NDArray[np.float64], NDArray[np.float64], list[str]]:
    """Load the diabetes data of Efron, Hastie, Johnstone and Tibshirani (2004).

    The values are in their raw units. They come from scikit-learn's BSD-licensed
    copy, whose notice is in ``lassopath/data/README.md``.

    Returns
    -------
    X : ndarray of shape (442, 10)
        Age, sex, body mass index, blood pressure and six blood serum measurements.
    y : ndarray of shape (442,)
        Progression of the disease one year later.
    names : list of str
        The names of the columns of `X`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, names = lp.load_diabetes()
    >>> X.shape, names[:4]
    ((442, 10), ['age', 'sex', 'bmi', 'bp'])
    """
    table = files("lassopath") / "data" / "diabetes.csv"
    header, *rows = table.read_text(encoding="utf-8").splitlines()
    values = np.loadtxt(rows, delimiter=",")
    return values[:, :-1].copy(), values[:, -1].copy(), header.split(",")[:-1]
