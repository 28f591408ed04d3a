"""Loading a saved path or model, and refusing a damaged one."""

from __future__ import annotations

import io
import json
import math
import operator
import os
import zipfile
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tokenize import TokenError
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from lassopath.frames import Encoding
from lassopath.inputs.arrays import as_count, as_nonnegative, as_number, check_choice
from lassopath.inputs.names import as_names
from lassopath.inputs.options import Options, as_options
from lassopath.path.archive import (
    FLAGS,
    FORMAT_VERSION,
    MODEL_SCALARS,
    SCALARS,
    VECTORS,
)
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath
from lassopath.path.model import Model

_TYPES = {"starts": "i8", "features": "i4", "left_out": "?"}  # the rest are floats
_DAMAGE = (
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TokenError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)


def load(file: str | os.PathLike[str]) -> LassoPath | Model:
    """Read what `LassoPath.save` or `Model.save` wrote, in this or an earlier release.

    Parameters
    ----------
    file : str or path

    Returns
    -------
    LassoPath or Model

    Raises
    ------
    ValueError
        If the file is damaged, is not one of ours, or needs a newer release.

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.lasso_path([[2, 1]], [1]).save("path.npz")
    >>> lp.load("path.npz").coef(1)
    array([0.25, 0.  ])
    """
    with Path(file).open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                arrays = _read_arrays(archive, Path(file).stat().st_size)
            ours = str(arrays.get("format")) == "lassopath"
            version = operator.index(arrays["format_version"]) if ours else 0
            if 1 <= version <= FORMAT_VERSION:
                header = json.loads(arrays["header"].tobytes())
                if version > 2 and header["kind"] != "path":
                    return _restore_model(arrays, header)
                return _restore_path(arrays, header, version)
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


def _read_arrays(archive: zipfile.ZipFile, size: int) -> dict[str, Any]:
    """Read each array from its bytes. `np.load` would allocate what a shape claims."""
    arrays = {}
    for member in archive.infolist() if "format.npy" in archive.namelist() else ():
        if member.compress_size > size:
            raise ValueError(f"{member.filename} is longer than the file")
        stream = io.BytesIO(data := archive.read(member))
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        array = np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape)
        arrays[member.filename.removesuffix(".npy")] = array
    return arrays


def _restore_model(arrays: dict[str, Any], header: Any) -> Model:
    _check_types(header, MODEL_SCALARS, Model)
    check_choice(header["kind"], "kind", ("path", "model"))
    check_choice(header["method"], "method", ("lasso", "lar"))
    starts, features, values = (_vector(arrays, name) for name in Knots._fields[1:4])
    lam = as_nonnegative(arrays["lam"], "lam")
    y_mean = _vector({"y_mean": np.atleast_1d(arrays["y_mean"])}, "y_mean")
    norms = _vector(arrays, "column_norms")
    p, means = len(norms), None
    if "column_means" in arrays:
        means = _vector(arrays, "column_means").reshape(p)
    sizes = [header[name] or 0 for name in ("backward_error", "total_weight", "relax")]
    if not (
        lam.ndim < 2
        and _are_columns(starts, features, values, lam.size, p)
        and min(*sizes, norms.min()) >= 0
    ):
        raise ValueError("its arrays do not describe a model")
    return Model(
        starts,
        features,
        values,
        lam if lam.ndim else lam.item(),
        column_norms=norms,
        column_means=means,
        y_mean=y_mean.reshape(lam.shape) if arrays["y_mean"].ndim else y_mean.item(),
        column_names=None if header["names"] is None else as_names(header["names"], p),
        encoding=_encoding(header["encoding"], p, means),
        **{name: header[name] for name in MODEL_SCALARS},
    )


def _check_types(header: Any, names: Iterable[str], owner: type) -> None:
    types = _annotations(LassoPath) | _annotations(owner)
    for name in *names, "names":
        if not _conforms(header[name], types[name]):
            raise TypeError(f"{name} is {header[name]!r:.60}")


def _restore_path(arrays: dict[str, Any], header: Any, version: int) -> LassoPath:
    if version == 1:
        header["method"] = "lasso"
    elif ("lower" in arrays) != ("upper" in arrays):
        raise ValueError("it has only one of lower and upper")
    _check_types(header, SCALARS + FLAGS, Options)
    knots = Knots(*(_vector(arrays, name) for name in Knots._fields))
    norms = _vector(arrays, "column_norms")
    n, p = header["n_samples"], len(norms)
    options = as_options(
        n,
        p,
        **{name: header[name] for name in FLAGS},
        **{name: arrays.get(name) for name in VECTORS},
    )
    means = (
        _vector(arrays, "column_means").reshape(p) if options.fit_intercept else None
    )
    path = LassoPath(
        knots=knots,
        column_norms=norms,
        column_means=means,
        options=options,
        names=None if header["names"] is None else as_names(header["names"], p),
        encoding=_encoding(header["encoding"], p, means),
        replicates=_replicates(*header.get("replicates", (0, 0.0))),
        **{name: header[name] for name in SCALARS},
    )
    if not _is_sound(path):
        raise ValueError("its arrays do not describe a path")
    lower, upper = options.bounds(p)
    bounded = options.lower is not None
    if bounded and knots.sums(lambda j, b: abs(b - b.clip(lower[j], upper[j]))).any():
        raise ValueError("its coefficients are outside their bounds")
    return path


def _vector(arrays: dict[str, Any], name: str) -> NDArray[Any]:
    dtype = _TYPES.get(name, "f8")
    vector: NDArray[Any] = arrays[name].astype(dtype, casting="equiv", copy=False)
    if vector.ndim != 1 or not np.isfinite(vector).all():
        raise ValueError(f"{name} is not a vector of finite numbers")
    return vector


def _replicates(count: Any, squares: Any) -> tuple[int, float]:
    return as_count(count, "replicates"), as_number(squares, "replicates")


def _encoding(text: str | None, p: int, means: Any) -> Encoding | None:
    if text is None:
        return None
    encoding = Encoding.from_json(text)
    if not _conforms(encoding, Encoding) or encoding.width != p:
        raise ValueError(f"its encoding does not describe {p} columns")
    return encoding.with_shares(means)


_annotations = cache(get_type_hints)


def _conforms(value: Any, kind: Any) -> bool:
    """Tell whether a value from JSON has an annotated type, and is finite."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return any(_conforms(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is tuple:
        listed = isinstance(value, tuple | list)
        return listed and all(_conforms(item, parts[0]) for item in value)
    if kind is float:
        return type(value) in (int, float) and math.isfinite(value)
    fields = _annotations(kind).items()
    return type(value) is kind and all(
        _conforms(getattr(value, f), k) for f, k in fields
    )


def _is_sound(path: LassoPath) -> bool:
    knots = path.knots
    count = len(knots.lambdas)
    sizes = path.backward_error, path.total_ss or 0, knots.lambdas, path.column_norms
    return bool(
        count
        and count == len(knots.rss) == len(knots.left_out)
        and all(np.min(size) >= 0 for size in sizes)
        and (path.n_samples is None or path.n_samples > 0)
        and (np.diff(knots.lambdas) < 0).all()
        and _are_columns(*knots[1:4], count, path.n_features)
    )


def _are_columns(starts: Any, features: Any, values: Any, count: int, p: int) -> bool:
    """Tell whether the arrays hold `count` compressed columns of length p."""
    return bool(
        len(starts) == count + 1
        and starts[0] == 0
        and starts[-1] == len(features) == len(values)
        and (np.diff(starts) >= 0).all()
        and ((features >= 0) & (features < p)).all()
    )
