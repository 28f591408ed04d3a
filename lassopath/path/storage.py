"""The path's file: a NumPy ``.npz`` archive with no pickle. See docs/saving.md."""

from __future__ import annotations

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from lassopath.files import replacing
from lassopath.frames import Encoding
from lassopath.inputs.names import as_names
from lassopath.inputs.options import as_options
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath

FORMAT_VERSION = 1

_SCALARS = "stop_reason", "backward_error", "stage", "n_samples", "total_ss", "y_mean"
_FLAGS = "fit_intercept", "normalize", "positive", "l2"
_WEIGHTS = "penalty_weights", "sample_weight"
_KNOT_TYPES = "f8", "i8", "i4", "f8", "f8", "?"
_DAMAGE = (
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def save(path: LassoPath, file: str | os.PathLike[str]) -> None:
    """Write a path, replacing `file` only once the new one is whole."""
    header = {
        **{name: getattr(path, name) for name in _SCALARS},
        **{name: getattr(path.options, name) for name in _FLAGS},
        "names": path.names,
        "encoding": path.encoding and path.encoding.to_json(),
    }
    arrays: dict[str, Any] = {
        "format": "lassopath",
        "format_version": FORMAT_VERSION,
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        **path.knots._asdict(),
        "column_norms": path.column_norms,
        "column_means": path.column_means,
        **{name: getattr(path.options, name) for name in _WEIGHTS},
    }
    with replacing(file) as scratch, scratch.open("wb") as stream:
        np.savez(stream, **{k: v for k, v in arrays.items() if v is not None})


def load(file: str | os.PathLike[str]) -> LassoPath:
    """Read a path that `LassoPath.save` wrote, in this release or an earlier one.

    Parameters
    ----------
    file : str or path

    Returns
    -------
    LassoPath

    Raises
    ------
    ValueError
        If the file is damaged, is not a saved path, or needs a newer release.

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.lasso_path([[2, 1]], [1]).save("path.npz")
    >>> lp.load("path.npz").coef(1)
    array([0.25, 0.  ])
    """
    with Path(file).open("rb") as stream:
        try:
            with np.lib.npyio.NpzFile(stream, allow_pickle=False) as archive:
                ours = str(archive.get("format")) == "lassopath"
                version = int(archive["format_version"]) if ours else 0
                if version == FORMAT_VERSION:
                    return _restore(dict(archive))
        except _DAMAGE as error:
            raise ValueError(
                f"{file} is truncated, damaged or not a lassopath file ({error})"
            ) from error
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{file} has format version {version}, which is newer than this release's "
            f"{FORMAT_VERSION}; upgrade lassopath"
        )
    raise ValueError(f"{file} is not a lassopath file")


def _restore(arrays: dict[str, Any]) -> LassoPath:
    header = json.loads(arrays["header"].tobytes())
    types = zip(Knots._fields, _KNOT_TYPES, strict=True)
    knots = Knots(*(arrays[name].astype(t, casting="equiv") for name, t in types))
    p = len(arrays["column_norms"])
    _check_knots(knots, p)
    options = as_options(
        header["n_samples"],
        p,
        **{name: header[name] for name in _FLAGS},
        **{name: arrays.get(name) for name in _WEIGHTS},
    )
    means = arrays["column_means"].reshape(p) if options.fit_intercept else None
    return LassoPath(
        knots=knots.frozen(),
        column_norms=arrays["column_norms"],
        column_means=means,
        options=options,
        names=header["names"] and as_names(header["names"], p),
        encoding=header["encoding"]
        and Encoding.from_json(header["encoding"]).with_shares(means),
        **{name: header[name] for name in _SCALARS},
    )


def _check_knots(knots: Knots, p: int) -> None:
    count, entries = len(knots.lambdas), knots.starts[-1]
    lengths = count, count + 1, entries, entries, count, count
    if not (
        count
        and [array.shape for array in knots] == [(length,) for length in lengths]
        and (np.diff(knots.lambdas) < 0).all()
        and knots.starts[0] == 0
        and (np.diff(knots.starts) >= 0).all()
        and ((knots.features >= 0) & (knots.features < p)).all()
        and np.isfinite(knots.values).all()
    ):
        raise ValueError("its arrays do not describe a path")
