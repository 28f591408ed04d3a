"""The base of this package's results."""

from lassopath.theory.result import Result

__all__ = ["Result"]
