"""Arrays and numbers, checked so that an error names the argument and the place."""

from __future__ import annotations

import operator
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

_BLOCK = 2**20  # entries handled at a time, so that a mapped file stays on disk


def is_sparse(X: object) -> bool:
    """Tell whether `X` is a SciPy sparse array or matrix, without importing SciPy."""
    module = sys.modules.get("scipy.sparse")
    return module is not None and bool(module.issparse(X))


def is_dask(X: object) -> bool:
    """Tell whether `X` is a lazy Dask collection."""
    return type(X).__module__.startswith("dask")


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Lock an array that we own."""
    array.setflags(write=False)
    return array


def place(index: tuple[int, ...]) -> str:
    """Describe a position in a scalar, vector or matrix."""
    if len(index) == 2:
        return f" at row {index[0]}, column {index[1]}"
    return f" at position {', '.join(map(str, index))}" if index else ""


def first_place(mask: NDArray[np.bool_]) -> str:
    """Describe the first position where `mask` holds."""
    return place(tuple(map(int, np.unravel_index(np.argmax(mask), mask.shape))))


def not_finite(name: str, value: float, where: str) -> ValueError:
    """Build the error for a NaN or an infinity."""
    return ValueError(f"{name} has {'NaN' if value != value else 'infinity'}{where}")


def as_real(values: Any, name: str) -> NDArray[Any]:
    """Return an array of booleans, integers or floats, copied only if need be."""
    if type(values) is not np.ndarray:
        if is_sparse(values):
            raise TypeError(f"{name} must be dense, not sparse")
        if isinstance(values, np.ma.MaskedArray) and values.mask.any():
            where = first_place(np.ma.getmaskarray(values))
            raise ValueError(f"{name} has a masked value{where}")
        typed = values if isinstance(values, list | tuple) else None
        try:
            values = np.asarray(values)
        except ValueError:
            raise ValueError(f"{name} has rows of different lengths") from None
        if typed and values.dtype.kind in "OU":  # one text turns every cell to text
            values = np.frompyfunc(_read_fraction, 1, 1)(np.array(typed, dtype=object))
    array: NDArray[Any] = values
    if array.dtype.kind in "fiub":
        return array
    if array.dtype.kind == "c":
        where = first_place(array.imag != 0) if array.imag.any() else ""
        raise TypeError(f"{name} must be real, but has a complex value{where}")
    if array.dtype.kind in "OUST":
        return _from_objects(array, name)
    raise TypeError(f"{name} must hold numbers, not {array.dtype}")


def _read_fraction(cell: Any) -> Any:
    """Read text such as "2/3", and leave any other cell as it is."""
    from fractions import Fraction  # slow to load, and seldom needed

    if isinstance(cell, str) and "/" in cell:
        with suppress(ValueError, ArithmeticError):
            return float(Fraction(cell.replace("−", "-")))
    return cell


def _from_objects(array: NDArray[Any], name: str) -> Floats:
    converted = np.empty(array.shape)
    for index, value in np.ndenumerate(array):
        try:
            if isinstance(value, str | bytes | complex):
                raise TypeError
            converted[index] = float(value)
        except (TypeError, ValueError):
            shown = value.item() if isinstance(value, np.generic) else value
            raise TypeError(
                f"{name} must hold real numbers, but has {shown!r:.60}{place(index)}"
            ) from None
        except OverflowError:
            raise ValueError(f"{name} overflows a float{place(index)}") from None
    return converted


def check_matrix_shape(shape: tuple[int, ...], name: str) -> None:
    """Refuse anything but a matrix with rows and columns."""
    if len(shape) != 2:
        hint = f"; for one column, use {name}[:, None]" if len(shape) == 1 else ""
        raise ValueError(f"{name} must be 2-dimensional, got shape {shape}{hint}")
    if 0 in shape:
        raise ValueError(f"{name} is empty: its shape is {shape}")


def check_finite(array: NDArray[Any], name: str, top: int = 0, left: int = 0) -> None:
    """Name the first NaN or infinity, counting from row `top` and column `left`."""
    if array.dtype.kind != "f" or array.size == 0:
        return
    array = np.atleast_1d(array)
    for rows in row_blocks(len(array), array[0].size):
        block = array[rows]
        if not np.isfinite(block).all():
            row, *rest = map(int, np.argwhere(~np.isfinite(block))[0])
            where = place((top + rows.start + row, *(left + j for j in rest)))
            raise not_finite(name, block[row, *rest], where)


def as_matrix(X: Any, name: str = "X") -> Floats:
    """Return a finite, dense, non-empty matrix of floats."""
    array = as_real(X, name)
    check_matrix_shape(array.shape, name)
    check_finite(array, name)
    return array.astype(np.float64, copy=False)


def as_vector(
    values: Any, name: str, length: int, per: str = "row of X", finite: bool = True
) -> Floats:
    """Return a contiguous vector of floats; a single column counts as one."""
    array = as_real(values, name)
    if array.shape != (length,):
        if array.shape != (length, 1):
            raise ValueError(
                f"{name} must have one value per {per}, that is shape ({length},), "
                f"but has shape {array.shape}"
            )
        array = array[:, 0]
    if finite:
        check_finite(array, name)
    vector = np.ascontiguousarray(array, dtype=np.float64)
    return vector if vector.flags.aligned else vector.copy()


def as_nonnegative(values: Any, name: str) -> Floats:
    """Return a number or an array of them, none negative or NaN."""
    array = as_real(values, name).astype(np.float64)
    if not (array >= 0).all():
        bad = ~(array >= 0)
        fault = (
            "is NaN" if np.isnan(array[bad][0]) else f"is negative ({array[bad][0]})"
        )
        raise ValueError(f"{name} {fault}{first_place(bad)}; it must be at least 0")
    return array


def as_number(value: Any, name: str, finite: bool = True) -> float:
    """Return one number that is at least zero, such as a λ."""
    if isinstance(value, float) and 0 <= value < np.inf:
        return float(value)
    array = as_nonnegative(value, name)
    if array.ndim:
        raise TypeError(f"{name} must be one number, got shape {array.shape}")
    if finite and array == np.inf:
        raise ValueError(f"{name} must be finite, not infinity")
    return float(array)


def as_positive(value: Any, name: str, below: float = np.inf) -> float:
    """Return a number above zero, such as a variance or, `below` 1, a chance."""
    if 0 < (number := as_number(value, name)) < below:
        return number
    span = "be positive" if below == np.inf else f"lie strictly between 0 and {below:g}"
    raise ValueError(f"{name} must {span}, got {number:g}")


def as_count(value: Any, name: str, least: int = 0) -> int:
    """Return an integer that is at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, got {value}")
    return operator.index(value)


def as_generator(rng: Any) -> np.random.Generator:
    """Return NumPy's generator for a seed, a generator or None."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(f"rng must be a seed or a Generator, got {rng!r}") from None


def check_choice(value: Any, name: str, choices: Collection[str]) -> None:
    """Refuse a value that is not one of the choices."""
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}, got {value!r}")


def row_blocks(rows: int, width: int, least: int = 1) -> Iterator[slice]:
    """Cut rows of `width` entries into runs of a few megabytes, or of `least` rows."""
    height = max(_BLOCK // max(width, 1), least, 1)
    return (slice(top, min(top + height, rows)) for top in range(0, rows, height))


def as_flag(value: Any, name: str) -> bool:
    """Return a boolean, refusing text such as "no" that would count as true."""
    if value is True or value is False:
        return value
    if isinstance(value, np.bool_ | int | np.integer) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, got {value!r}")
