"""A progress bar for paths that take a while."""

from __future__ import annotations

import sys
from typing import Any

from lassopath.inputs.arrays import as_flag

PATIENCE = 2.0  # seconds


class Progress:
    """Receives the kernel's reports; the bar fills as variables become active."""

    bar: Any = None

    def __init__(self, progress: bool | None, most_active: int) -> None:
        self.forced = progress is not None and as_flag(progress, "progress")
        self.wanted, self.most_active = self.forced or progress is None, most_active

    def __enter__(self) -> Progress | None:
        return self if self.wanted else None

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()

    def __call__(self, knots: int, active: int, lam: float, seconds: float) -> None:
        """Show the bar if it is due, and bring it up to date."""
        if self.bar is None:
            if not self.forced and seconds < PATIENCE:
                return
            from tqdm import tqdm

            in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
            self.bar = tqdm(
                total=self.most_active,
                desc="Lasso path",
                bar_format="{desc} |{bar}| {n}/{total} active{postfix}",
                disable=False
                if self.forced or in_notebook
                else None,  # None: not a pipe
                leave=False,
                miniters=0,
            )
        self.bar.set_postfix_str(
            f"{knots:,} knots, λ = {lam:.3g}, {seconds:.0f} s", False
        )
        self.bar.update(active - self.bar.n)
