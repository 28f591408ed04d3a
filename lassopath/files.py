"""Writing a file whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(file: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `file` once it is written."""
    target = Path(file).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {file}: no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write {file}: it is not a regular file")
    with TemporaryDirectory(dir=target.parent, prefix=".lassopath-") as folder:
        scratch = Path(folder, target.name)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
