"""The package's layers, what importing it loads, and its public docstrings."""

import ast
import inspect
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import lassopath as lp
from lassopath import estimators

ROOT = Path(lp.__file__).parent
LAYERS = [
    "__main__",
    "cli",
    "estimators nmr tables",
    "plot",
    "inference",
    "tuning",
    "theory generalized",
    "engine",
    "path datasets",
    "frames",
    "inputs",
    "_many",
    "_core",
    "_kernel errors files text",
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
NAMESPACES = lp, lp.plot, lp.nmr, estimators
PUBLIC = [getattr(space, name) for space in NAMESPACES for name in space.__all__]
FUNCTIONS = [each for each in PUBLIC if inspect.isfunction(each)]
CLASSES = [each for each in PUBLIC if inspect.isclass(each)]


def imported(node, inside=None, for_types=False):
    """Yield each name that is imported, with the function that does it."""
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        yield from ((f"{node.module}.{alias.name}", inside) for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from ((alias.name, inside) for alias in node.names)
    elif for_types or not (
        isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    ):
        inside = node.name if isinstance(node, ast.FunctionDef) else inside
        for child in ast.iter_child_nodes(node):
            yield from imported(child, inside, for_types)


def imports_of(file):
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".py":
        return list(imported(ast.parse(text)))
    found = re.findall(r"(?m)^\s*(?:from (\S+) )?c?import \(?\s*([\w.]+)", text)
    return [(".".join(filter(None, parts)), None) for parts in found]


def test_imports_go_downward():
    """The one exception: a result's `plot` or `explore` method imports the plots."""
    files = {file for end in ("py", "pyx", "pxd") for file in ROOT.rglob(f"*.{end}")}
    for file in files - {ROOT / "__init__.py"}:
        own = file.relative_to(ROOT).parts[0].split(".")[0]
        for name, inside in imports_of(file):
            package, other, *_ = *name.split("."), None
            if package != "lassopath" or other in (own, "__version__"):
                continue
            if other == "plot" and inside in ("plot", "explore"):
                continue
            # The public names themselves are just below the command.
            depth = DEPTH.get(other, DEPTH["cli"] + 0.5)
            assert depth > DEPTH[own], (file, name)


def test_no_imports_form_a_circle():
    """Those inside functions and those for types count too, with the same exception."""
    files = {
        ".".join(file.relative_to(ROOT.parent).with_suffix("").parts): file
        for file in ROOT.rglob("*.py")
    }
    files = {name.removesuffix(".__init__"): file for name, file in files.items()}
    graph = TopologicalSorter()
    for module, file in files.items():
        tree = ast.parse(file.read_text(encoding="utf-8"))
        for name, inside in imported(tree, for_types=True):
            if not (
                name.startswith("lassopath.plot") and inside in ("plot", "explore")
            ):
                graph.add(module, name if name in files else name.rpartition(".")[0])
    graph.prepare()  # its error lists the circle


def test_no_folder_is_crowded():
    modules = [*ROOT.rglob("*.py"), *ROOT.rglob("*.pyx")]
    sizes = Counter(file.parent for file in modules if file.stem != "__init__")
    assert max(sizes.values()) <= 15, sizes.most_common(1)


def members(cls):
    """Yield the public methods and properties that we wrote, as functions."""
    for name, member in inspect.getmembers_static(cls):
        member = getattr(member, "fget", None) or getattr(member, "func", member)
        ours = inspect.isfunction(member) and member.__module__.startswith("lassopath")
        if ours and (name == "__init__" or not name.startswith("_")):
            yield member


def test_every_option_is_spelled_out():
    for function in FUNCTIONS + [member for cls in CLASSES for member in members(cls)]:
        if function is estimators.LarsCV.fit:
            continue  # scikit-learn routes metadata of any name to the splitter
        kinds = [each.kind for each in inspect.signature(function).parameters.values()]
        assert inspect.Parameter.VAR_KEYWORD not in kinds, function.__qualname__


def test_every_type_that_a_user_can_receive_is_exported():
    sources = [file.read_text(encoding="utf-8") for file in ROOT.rglob("*.py")]
    classes = set(re.findall(r"(?m)^class (\w+)", "\n".join(sources)))
    received = {name: name for name in classes if name.endswith(("Error", "Warning"))}
    for function in FUNCTIONS + [member for cls in CLASSES for member in members(cls)]:
        received[function.__qualname__] = function.__annotations__.get("return")
    for cls in CLASSES:
        for name, kind in inspect.get_annotations(cls).items():
            if not name.startswith("_"):
                received[f"{cls.__name__}.{name}"] = kind
    hidden = classes - {cls.__name__ for cls in CLASSES}
    assert not {
        (where, word)
        for where, kind in received.items()
        for word in hidden.intersection(re.findall(r"\w+", str(kind)))
    }


def test_a_plain_path_loads_nothing_heavy():
    code = "import sys, lassopath as lp; str(lp.lasso_path([[1]], [1]).table()); "
    command = [sys.executable, "-c", code + "print(*sys.modules)"]
    loaded = subprocess.check_output(command, text=True, cwd=ROOT.parent).split()
    assert not HEAVY.intersection(loaded)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_docstring_has_every_parameter_and_an_example(function):
    text = inspect.getdoc(function)
    headings = " ".join(line.split(" : ")[0] for line in re.findall(r"(?m)^\S.*", text))
    assert set(inspect.signature(function).parameters) <= set(
        re.findall(r"\w+", headings)
    )
    assert ">>>" in text
