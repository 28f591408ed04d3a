"""The compounds found in spectra."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lassopath.errors import import_extra
from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.path.result import Result, preview
from lassopath.text import align

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHARED_FIELDS = ("ppm", "names", "samples", "alpha")


class Row(NamedTuple):
    """One compound that is present in one spectrum."""

    sample: str
    name: str
    concentration: float
    detection_limit: float
    shift: float
    guaranteed: bool


@dataclass(frozen=True, eq=False, repr=False)
class Quantification(Result):
    """The result of `quantify`.

    For m spectra, the attributes from `present` on gain a last axis of length m,
    and ``result[k]`` is the result for one spectrum, by position or name.

    Attributes
    ----------
    ppm : ndarray of shape (n,)
        The axis.
    names, samples : tuple of str
        The names of the compounds and of the spectra.
    alpha : float
        The level of the selection.
    present : ndarray of bool, shape (p,)
        Which compounds were selected.
    concentrations : ndarray of shape (p,)
        Each compound's area per proton, relative to the area of the spectrum.
    detection_limits : ndarray of shape (p,)
        On the same scale. Infinite for a compound that has no peak in view.
    coef : ndarray of shape (p,)
        The multiple of each library column, in the units given.
    shifts : ndarray of shape (p,)
        The largest shift among each present compound's multiplets, in ppm.
    fitted, baseline, residuals : ndarray of shape (n,)
        The spectrum is `fitted` + `residuals`, and `fitted` includes `baseline`.
        All are NaN where the spectrum is masked.
    unexplained : ndarray of bool, shape (n,)
        Where the residuals are more than noise.
    r2 : float
        The share of the variance about the baseline that the compounds explain.
    autocorrelation : float
        That of the noise, at a lag of one point.
    aligned : bool
        Whether the library did not fit as it stood, and shifts were searched for.
    """

    ppm: Floats
    names: tuple[str, ...]
    samples: tuple[str, ...]
    alpha: float
    present: Flags
    concentrations: Floats
    detection_limits: Floats
    coef: Floats
    shifts: Floats
    fitted: Floats
    baseline: Floats
    residuals: Floats
    unexplained: Flags
    r2: Any
    autocorrelation: Any
    aligned: Any

    @property
    def fits(self) -> Any:
        """Whether the residuals pass for noise."""
        return _plain(~self.unexplained.any(axis=0))

    @property
    def guaranteed(self) -> Any:
        """Whether the levels α and η hold: the library fits, with no peak moved."""
        return _plain(np.logical_and(self.fits, np.logical_not(self.aligned)))

    @property
    def verdict(self) -> Any:
        """A sentence on how far the selection can be trusted, or one per spectrum."""
        if self.present.ndim == 2:
            return tuple(one.verdict for one in self)
        if self.guaranteed:
            return (
                "The model fits: the chance of any false compound is at most "
                f"{self.alpha:g}."
            )
        if self.fits:
            return "No error guarantee: the model fits only after aligning peaks."
        worst = np.where(self.unexplained, np.abs(self.residuals), -1.0).argmax()
        return (
            "No error guarantee: the model does not fit, worst at "
            f"{self.ppm[worst]:.3f} ppm."
        )

    def __len__(self) -> int:
        return len(self.samples)

    def __iter__(self) -> Iterator[Quantification]:
        return (self[k] for k in range(len(self)))

    def __getitem__(self, sample: int | str) -> Quantification:
        if isinstance(sample, str) and sample not in self.samples:
            raise KeyError(f"no spectrum is named {sample!r}")
        k = (
            self.samples.index(sample)
            if isinstance(sample, str)
            else operator.index(sample)
        )
        if not -len(self) <= k < len(self):
            raise IndexError(f"no spectrum {k} among {len(self)}")
        if self.present.ndim == 1:
            return self
        own = (field.name for field in fields(self) if field.name not in _SHARED_FIELDS)
        parts = {name: _plain(getattr(self, name)[..., k]) for name in own}
        return replace(self, samples=(self.samples[k],), **parts)

    def table(self) -> list[Row]:
        """Return the compounds present in each spectrum, the most abundant first."""
        rows = []
        for one in self:
            values = np.column_stack(
                [one.concentrations, one.detection_limits, one.shifts]
            )
            sample, guaranteed = one.samples[0], one.guaranteed
            for j in np.argsort(-one.concentrations, kind="stable")[
                : one.present.sum()
            ]:
                amount, limit, shift = values[j].tolist()
                rows.append(
                    Row(sample, self.names[j], amount, limit, shift, guaranteed)
                )
        return rows

    def to_frame(self) -> Any:
        """Return `table` as a pandas DataFrame."""
        pandas = import_extra("pandas", "tables")
        return pandas.DataFrame(self.table(), columns=Row._fields)

    def plot(self, ax: Axes | None = None, *, sample: int | str = 0) -> Axes:
        """Draw a spectrum, its fit and its residual.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default a new figure.
        sample : int or str
            Which spectrum to show.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from lassopath.plot.spectrum import plot_spectrum

        one = self[sample]
        curves = one.fitted, one.residuals, one.unexplained
        return plot_spectrum(one.ppm, *curves, one.verdict, ax)

    def __repr__(self) -> str:
        if self.present.ndim == 2:
            rows = [
                (one.samples[0], str(one.present.sum()), f"{one.r2:.3f}", one.verdict)
                for one in self
            ]
            return preview(("sample", "compounds", "R²", ""), rows, "lrrl")
        lines = [("compound", "concentration", "detection limit", "shift (ppm)")]
        lines += [
            (
                r.name,
                f"{r.concentration:.3g}",
                f"{r.detection_limit:.2g}",
                f"{r.shift:z.4f}",
            )
            for r in self.table()
        ]
        return (
            f"{len(lines) - 1} of {len(self.names)} compounds present; "
            f"R² = {self.r2:.3f}\n{self.verdict}\n{align(lines, 'lrrr')}"
        )


def _plain(values: Any) -> Any:
    """Turn a NumPy scalar into Python's."""
    return values if np.ndim(values) else values.item()
