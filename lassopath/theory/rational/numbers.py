"""Reading numbers as typed, so that 0.6 is 3/5 and the float 2/3 is 2/3."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from math import isqrt
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lassopath.inputs.arrays import as_real, place

Exact: TypeAlias = NDArray[np.object_]

_MOST_EXPONENT = 300
# A fraction whose two parts multiply to under this has half the digits of a float, so
# it is no accident if the float is its rounding.
_SIMPLE = 10**8


def as_fraction(value: Any, name: str, index: tuple[int, ...] = ()) -> Fraction:
    """Read an integer, a fraction, a decimal, or text such as "2/3"."""
    if isinstance(value, float) and abs(value) < _SIMPLE:
        simple = Fraction(value).limit_denominator(isqrt(_SIMPLE))
        if float(simple) == value and abs(simple) * simple.denominator**2 < _SIMPLE:
            return simple
    if isinstance(value, Integral | np.bool_):
        value = int(value)
    elif isinstance(value, float | np.floating | Decimal):
        value = str(value)  # the shortest decimal that gives this float
    elif not isinstance(value, str | Fraction):
        raise TypeError(f"{name} must be rational, but has {value!r:.60}{place(index)}")
    try:
        if isinstance(value, str):
            value = value.replace("−", "-")
            if abs(int(value.lower().partition("e")[2] or 0)) > _MOST_EXPONENT:
                raise OverflowError
        fraction = Fraction(value)
        float(fraction)
    except (ValueError, ZeroDivisionError):
        raise ValueError(
            f"{name} has {value!r:.60}{place(index)}, which is not a rational number"
        ) from None
    except OverflowError:
        raise ValueError(
            f"{name} is beyond the range of floats{place(index)}"
        ) from None
    return fraction


def looks_rounded(number: Fraction) -> bool:
    """Tell whether a number is a decimal with about as many digits as a float holds."""
    is_decimal = number.denominator > 1 and not 10**_MOST_EXPONENT % number.denominator
    return is_decimal and len(Decimal(str(float(number))).as_tuple().digits) >= 15


def as_fractions(values: Any, name: str) -> Exact:
    """Read an array or nested lists of such numbers."""
    if isinstance(values, np.ma.MaskedArray):
        values = as_real(values, name)
    # An array keeps its type: as an object, the float32 0.6 would gain digits.
    array = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
    exact = np.empty(array.shape, dtype=object)
    for index, value in np.ndenumerate(array):
        if isinstance(value, list | tuple | np.ndarray):
            raise ValueError(f"{name} has rows of different lengths")
        exact[index] = as_fraction(value, name, index)
    return exact
