"""Loading a saved path, and refusing a damaged one."""

from __future__ import annotations

import io
import json
import math
import operator
import os
import zipfile
import zlib
from functools import cache
from pathlib import Path
from tokenize import TokenError
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from lassopath.frames import Encoding
from lassopath.inputs.arrays import as_count, as_number
from lassopath.inputs.names import as_names
from lassopath.inputs.options import Options, as_options
from lassopath.path.archive import FLAGS, FORMAT_VERSION, SCALARS, VECTORS
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath

_KNOT_TYPES = "f8", "i8", "i4", "f8", "f8", "?"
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
            with zipfile.ZipFile(stream) as archive:
                arrays = _read_arrays(archive, Path(file).stat().st_size)
            ours = str(arrays.get("format")) == "lassopath"
            version = operator.index(arrays["format_version"]) if ours else 0
            if 1 <= version <= FORMAT_VERSION:
                return _restore(arrays, version)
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


def _restore(arrays: dict[str, Any], version: int) -> LassoPath:
    header = json.loads(arrays["header"].tobytes())
    if version == 1:
        header["method"] = "lasso"
    elif ("lower" in arrays) != ("upper" in arrays):
        raise ValueError("it has only one of lower and upper")
    types = _annotations(LassoPath) | _annotations(Options)
    for name in *SCALARS, *FLAGS, "names":
        if not _conforms(header[name], types[name]):
            raise TypeError(f"{name} is {header[name]!r:.60}")
    pairs = zip(Knots._fields, _KNOT_TYPES, strict=True)
    knots = Knots(*(_vector(arrays, name, dtype) for name, dtype in pairs))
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


def _vector(arrays: dict[str, Any], name: str, dtype: str = "f8") -> NDArray[Any]:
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
    if not _conforms(encoding, Encoding) or len(encoding.names) != p:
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
    count, entries = len(knots.lambdas), knots.starts[-1]
    lengths = [np.size(array) for array in knots._asdict().values()]
    sizes = path.backward_error, path.total_ss or 0, knots.lambdas, path.column_norms
    return bool(
        count
        and lengths == [count, count + 1, entries, entries, count, count]
        and all(np.min(size) >= 0 for size in sizes)
        and (path.n_samples is None or path.n_samples > 0)
        and (np.diff(knots.lambdas) < 0).all()
        and knots.starts[0] == 0
        and (np.diff(knots.starts) >= 0).all()
        and ((knots.features >= 0) & (knots.features < path.n_features)).all()
    )
