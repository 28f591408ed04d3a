"""The compounds found in spectra."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from lassopath.errors import import_extra
from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats, Indices
from lassopath.nmr.arguments import points_between, position_of
from lassopath.path.result import Result
from lassopath.text import align, preview

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHARED_FIELDS = ("ppm", "names", "samples", "alpha", "fdr", "relative_to")


class Row(NamedTuple):
    """One compound in one spectrum."""

    sample: str
    name: str
    concentration: float
    detection_limit: float
    shift: float
    guaranteed: bool
    qvalue: float


@dataclass(frozen=True, eq=False)
class Multiplets:
    """Every multiplet as it lies in one spectrum, for the plots.

    Column k of `shapes` belongs to compound `owners[k]`, and the fit has it times that
    compound's entry of `amounts`.
    """

    shapes: sparse.csc_array
    owners: Indices
    amounts: Floats

    def of(self, compound: int) -> Floats:
        """Return a compound's columns."""
        return np.asarray(self.shapes[:, self.owners == compound].toarray())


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
    alpha, fdr : float
        The levels asked for. `alpha` applies if `guaranteed`, and otherwise `fdr`.
    relative_to : str or None
        The compound whose concentration is 1, if any.
    present : ndarray of bool, shape (p,)
        Which compounds pass at that level.
    qvalues : ndarray of shape (p,)
        The least `fdr` at which each compound is present; 1 if it is not in the fit.
        If `guaranteed`, those present have `alpha`.
    offset : float
        The ppm by which the spectrum was moved, to put its reference peak at 0.
    concentrations : ndarray of shape (p,)
        Each compound's area per proton, over the spectrum's area or over that of
        `relative_to`. It is 0 for a compound that is neither present nor tentative.
    detection_limits : ndarray of shape (p,)
        On the same scale. Infinite for a compound that has no peak in view.
    coef : ndarray of shape (p,)
        The multiple of each library column, in the units given.
    shifts : ndarray of shape (p,)
        The largest shift among each fitted compound's multiplets, in ppm.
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
    fdr: float
    relative_to: str | None
    present: Flags
    qvalues: Floats
    offset: Any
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
    _multiplets: Any

    @property
    def tentative(self) -> Flags:
        """Which other compounds the fit uses. They have amounts, but no promise."""
        return (self.coef > 0) & ~self.present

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
        """How far the result can be trusted, in words; one text per spectrum."""
        if self.present.ndim == 2:
            return tuple(one.verdict for one in self)
        text = self._promise()
        if self.offset:
            text += f" The reference peak was moved to 0 from {-self.offset:.3f} ppm."
        if (unit := self.relative_to) and not self.present[j := self.names.index(unit)]:
            state = "only tentative" if self.coef[j] else "not found"
            text += f" Amounts are relative to {unit}, which is {state}."
        return text

    def _promise(self) -> str:
        if self.guaranteed:
            return (
                "The model fits: the chance of any false compound is at most "
                f"{self.alpha:g}."
            )
        promise = f"Decoys put the false discovery rate at {self.fdr:g} or less."
        if self.fits:
            return f"The model fits only after aligning peaks. {promise}"
        worst = np.where(self.unexplained, np.abs(self.residuals), -1.0).argmax()
        return f"The model does not fit, worst at {self.ppm[worst]:.3f} ppm. {promise}"

    def __len__(self) -> int:
        return len(self.samples)

    def __iter__(self) -> Iterator[Quantification]:
        return (self[k] for k in range(len(self)))

    def __getitem__(self, sample: int | str) -> Quantification:
        if isinstance(sample, str):
            if sample not in self.samples:
                raise KeyError(f"no spectrum is named {sample!r}")
            sample = self.samples.index(sample)
        if not -len(self) <= (k := operator.index(sample)) < len(self):
            raise IndexError(f"no spectrum {k} among {len(self)}")
        if self.present.ndim == 1:
            return self
        own = (field.name for field in fields(self) if field.name not in _SHARED_FIELDS)
        parts = {name: _plain(getattr(self, name)[..., k]) for name in own}
        return replace(self, samples=(self.samples[k],), **parts)

    def table(self, *, tentative: bool = False) -> list[Row]:
        """Return the compounds present in each spectrum, the most abundant first.

        Parameters
        ----------
        tentative : bool
            Return the tentative compounds instead.

        Returns
        -------
        list of Row
        """
        rows = []
        for one in self:
            listed = one.tentative if tentative else one.present
            values = np.c_[
                one.concentrations, one.detection_limits, one.shifts, one.qvalues
            ]
            sample, guaranteed = one.samples[0], one.guaranteed
            order = np.argsort(-one.concentrations, kind="stable")
            for j in order[listed[order]]:
                amount, limit, shift, q = values[j].tolist()
                rows.append(
                    Row(sample, self.names[j], amount, limit, shift, guaranteed, q)
                )
        return rows

    def to_frame(self, *, tentative: bool = False) -> Any:
        """Return `table` as a pandas DataFrame."""
        pandas = import_extra("pandas", "tables")
        return pandas.DataFrame(self.table(tentative=tentative), columns=Row._fields)

    def plot(
        self,
        ax: Axes | None = None,
        *,
        sample: int | str = 0,
        compound: str | None = None,
        ppm: tuple[float, float] | None = None,
    ) -> Axes:
        """Draw a spectrum with its fit and its residual, or check one compound.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default a new figure.
        sample : int or str
            Which spectrum to show.
        compound : str, optional
            Show this compound's multiplets, a panel for each: the spectrum, its own
            curve, and the rest of the fit. The panels share the place of `ax`.
        ppm : (float, float), optional
            Show only this range.

        Returns
        -------
        matplotlib.axes.Axes
            The first panel, if there are several.
        """
        from lassopath.plot.spectrum import Curves, plot_compound, plot_spectrum

        one = self[sample]
        rows = points_between(ppm, one.ppm, np.isfinite(one.fitted))
        curves = Curves(one.ppm[rows], one.fitted[rows], one.residuals[rows])
        multiplets: Multiplets = one._multiplets
        if compound is None:
            own = {
                self.names[j]: multiplets.of(j)[rows].sum(axis=1)
                * multiplets.amounts[j]
                for j in np.flatnonzero(one.present).tolist()
            }
            return plot_spectrum(curves, one.unexplained[rows], own, one.verdict, ax)
        j = position_of(compound, self.names)
        status = "not in the fit"
        if one.coef[j]:
            status = "present" if one.present[j] else "tentative"
            status += f", q = {one.qvalues[j]:.2g}"
        shapes, amount = multiplets.of(j)[rows], multiplets.amounts[j]
        return plot_compound(curves, shapes, amount, compound, status, ax)

    def __repr__(self) -> str:
        if self.present.ndim == 2:
            rows = [
                (
                    one.samples[0],
                    str(one.present.sum()),
                    str(one.tentative.sum()),
                    f"{one.r2:.3f}",
                    one.verdict,
                )
                for one in self
            ]
            return preview(("sample", "present", "tentative", "R²", ""), rows, "lrrrl")
        text = (
            f"{self.present.sum()} of {len(self.names)} compounds present; "
            f"R² = {self.r2:.3f}\n{self.verdict}\n{self._listing(self.table())}"
        )
        if doubtful := self.table(tentative=True):
            text += (
                f"\n\nTentative: the fit uses {len(doubtful)} more, which may well be "
                f"false.\n{self._listing(doubtful)}"
            )
        return text

    def _listing(self, rows: list[Row]) -> str:
        amount = f"ratio to {self.relative_to}" if self.relative_to else "concentration"
        lines = [("compound", amount, "detection limit", "shift (ppm)", "q")]
        lines += [
            (
                row.name,
                f"{row.concentration:.3g}",
                f"{row.detection_limit:.2g}",
                f"{row.shift:z.4f}",
                f"{row.qvalue:.3f}",
            )
            for row in rows
        ]
        shown = 4 if self.guaranteed else 5
        return align([line[:shown] for line in lines], "lrrrr"[:shown])


def _plain(values: Any) -> Any:
    """Turn a NumPy scalar into Python's."""
    return values if np.ndim(values) else values.item()
