"""``python -m lassopath`` is the ``lassopath`` command."""

from lassopath.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
