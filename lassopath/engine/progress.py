"""The progress bar, for anything that takes a while."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Any, TypeVar

from lassopath.inputs.arrays import as_flag

T = TypeVar("T")

PATIENCE = 2.0  # seconds


class Progress:
    """A bar that counts up to `total`, for use in a ``with`` block.

    `progress` is the user's argument. If it is None, the bar appears once the work has
    taken a while, in a terminal or a notebook but never in a pipe.
    """

    bar: Any = None

    def __init__(
        self, progress: bool | None, title: str, total: int, unit: str = "done"
    ) -> None:
        self.forced = progress is not None and as_flag(progress, "progress")
        self.wanted = self.forced or progress is None
        self.title, self.total, self.unit = title, total, unit
        self.started = monotonic()

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()

    def show(self, done: int, note: str = "") -> None:
        """Open the bar if it is due, and bring it up to date."""
        seconds = monotonic() - self.started
        if not (self.forced or (self.wanted and seconds >= PATIENCE)):
            return
        if self.bar is None:
            from tqdm import tqdm

            in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
            self.bar = tqdm(
                total=self.total,
                desc=self.title,
                unit=self.unit,
                bar_format="{desc} |{bar}| {n}/{total} {unit}{postfix}",
                disable=False if self.forced or in_notebook else None,  # None: if piped
                leave=False,
                miniters=0,
            )
        self.bar.set_postfix_str(f"{note}{seconds:.0f} s", refresh=False)
        self.bar.update(done - self.bar.n)

    def track(self, items: Iterable[T]) -> Iterator[T]:
        """Yield the items, and count each once it has been dealt with."""
        for done, item in enumerate(items, 1):
            yield item
            self.show(done)
