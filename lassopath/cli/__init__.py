"""The ``lassopath`` command.

`arguments` needs the standard library alone, which keeps ``--help`` quick. Each
command is the module of its name, and is imported only when it runs.
"""

from __future__ import annotations

import io
import os
import sys
import warnings
from argparse import ArgumentError
from collections.abc import Sequence
from importlib import import_module

from lassopath.cli.arguments import build_parser
from lassopath.errors import IncompletePathError
from lassopath.text import printable


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    args = build_parser().parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: tell(f"warning: {message}")
            import_module(f"lassopath.cli.{args.command}").run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except ArgumentError as error:
        tell(f"error: {error}")
        return 2
    except MemoryError:
        tell("error: there is not enough memory for this problem")
        return 1
    except (ValueError, TypeError, OSError, ImportError, IncompletePathError) as error:
        tell(f"error: {error}")
        return 1
    return 0


def tell(message: str) -> None:
    """Write one line to standard error."""
    print(f"lassopath: {printable(message)}", file=sys.stderr)
