"""The package's layers, what importing it loads, and its public docstrings."""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lassopath as lp

ROOT = Path(lp.__file__).parent
LAYERS = [
    "__main__",
    "cli",
    "estimators nmr tables",
    "plot",
    "inference",
    "tuning",
    "theory",
    "engine",
    "path datasets",
    "frames",
    "inputs",
    "_core",
    "_kernel errors files text threads",
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}
HEAVY = {
    "matplotlib",
    "pandas",
    "polars",
    "sklearn",
    "dask",
    "plotly",
    "tqdm",
    "joblib",
}
PUBLIC = [getattr(lp, name) for name in lp.__all__]
PUBLIC += [getattr(lp.plot, name) for name in lp.plot.__all__] + [lp.nmr.quantify]


def test_imports_go_downward():
    for file in set(ROOT.rglob("*.py")) - {ROOT / "__init__.py"}:
        own = file.relative_to(ROOT).parts[0].removesuffix(".py")
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.module.startswith(
                "lassopath."
            ):
                other = node.module.split(".")[1]
                assert other == own or DEPTH[other] > DEPTH[own], (file, other)


def test_a_plain_path_loads_nothing_heavy():
    code = "import sys, lassopath as lp; str(lp.lasso_path([[1]], [1]).table()); "
    command = [sys.executable, "-c", code + "print(*sys.modules)"]
    loaded = subprocess.check_output(command, text=True, cwd=ROOT.parent).split()
    assert not HEAVY.intersection(loaded)


@pytest.mark.parametrize("function", [f for f in PUBLIC if inspect.isfunction(f)])
def test_docstring_has_every_parameter_and_an_example(function):
    text = inspect.getdoc(function)
    headings = " ".join(line.split(" : ")[0] for line in re.findall(r"(?m)^\S.*", text))
    assert set(inspect.signature(function).parameters) <= set(
        re.findall(r"\w+", headings)
    )
    assert ">>>" in text
