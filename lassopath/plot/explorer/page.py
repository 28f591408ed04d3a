"""`explore`, and the page that it returns."""

from __future__ import annotations

import html
import json
import os
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import Any

from numpy.typing import ArrayLike

from lassopath.errors import import_extra
from lassopath.files import replacing
from lassopath.path.lasso_path import LassoPath
from lassopath.plot.explorer.content import describe
from lassopath.text import printable

_SCRIPTS = (
    "model.js",
    "formulas.js",
    "drawing.js",
    "path.js",
    "variables.js",
    "lookup.js",
    "polytope.js",
    "controls.js",
)


@dataclass(frozen=True, repr=False)
class Explorer:
    """One self-contained HTML page. In Jupyter it shows inline.

    Attributes
    ----------
    html : str
    """

    html: str

    def __repr__(self) -> str:
        return f"<Explorer: a page of {len(self.html) / 1e6:.1f} MB; call save(file)>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's names and styles apart from the notebook's.
        return (
            f'<iframe srcdoc="{html.escape(self.html)}" title="Lasso path explorer" '
            'sandbox="allow-scripts" allow="fullscreen" '
            'style="width: 100%; height: 800px; border: 0"></iframe>'
        )

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the page. If that fails, an existing file stays whole.

        Parameters
        ----------
        file : str or path
        """
        with replacing(file) as scratch:
            scratch.write_text(self.html, encoding="utf-8")


def explore(
    path: LassoPath,
    X: Any,
    y: ArrayLike,
    *,
    lam: float | None = None,
    chosen_by: str | None = None,
    title: str | None = None,
) -> Explorer:
    """Make a page on which a λ slider moves the coefficients and the correlations.

    With two rows it moves the null polytope too, and y can be dragged; the page then
    holds X and y.
    The page needs neither Python nor a network. Making it needs the `explore` extra.

    Parameters
    ----------
    path : LassoPath
        With at most 5 million nonzero coefficients over all its knots.
    X, y
        The path's data.
    lam : float, optional
        The chosen λ. The page opens there, and marks it with a dashed line.
    chosen_by : str, optional
        How `lam` was chosen: the words after "chosen by", such as "BIC".
    title : str, optional
        The name of the data.

    Returns
    -------
    Explorer
        It has `save(file)` and `html`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y = [[1, 1, 2], [1, -1, 0]], [0.6, 1.2]
    >>> lp.plot.explore(lp.lasso_path(X, y), X, y).save("path.html")
    """
    plotly = import_extra("plotly.offline", "explore")
    if chosen_by is not None and lam is None:
        raise ValueError("chosen_by needs lam, the λ that was chosen")
    found = describe(path, X, y, lam)
    found["chosenBy"] = chosen_by and printable(str(chosen_by))
    # With no "<" in it, no name can close the script element.
    content = json.dumps(found, allow_nan=False).replace("<", r"\u003c")
    kind = "LAR path" if path.options.method == "lar" else "Lasso path"
    heading = kind if title is None else f"{title}: {kind}"
    return Explorer(
        Template(_read("page.html")).substitute(
            title=html.escape(printable(heading)),
            style=_read("page.css"),
            content=content,
            plotly=plotly.get_plotlyjs(),
            script="\n".join(map(_read, _SCRIPTS)),
        )
    )


def _read(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
