"""The manual as a site: ``sphinx-build -W -c docs . build/site``.

The source folder is the repository, so that links between its Markdown files work
in both places. Pages, lessons and public names are found; none is listed here.
"""

import inspect
import re
import shutil
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import lassopath

ROOT = Path(__file__).parents[1]

project = html_title = "lassopath"
release = lassopath.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
extensions += ["sphinx-mathjax-offline"]  # formulas show without a network
root_doc = "README"
include_patterns = ["*.md", "docs/**", "notebooks/*", "lassopath/data/*.md"]
html_theme = "furo"
html_static_path, html_css_files = ["static"], ["lessons.css"]
html_show_copyright = html_copy_source = False
myst_enable_extensions = ["dollarmath"]
myst_dmath_allow_space = myst_dmath_allow_digits = False  # $5 and $6 are prices
myst_heading_anchors = 3
nb_execution_mode = "off"  # notebooks/refresh.py stores the outputs
default_role = "py:obj"
autodoc_typehints = "none"  # the docstrings say more
autodoc_member_order = "bysource"
# Types such as "list of names" are prose, and not to be looked up.
napoleon_use_param = napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]


def public_modules():
    """Return the package, the modules that it exports, and the optional estimators."""
    members = (getattr(lassopath, name) for name in lassopath.__all__)
    exported = filter(inspect.ismodule, members)
    return [lassopath, *exported, import_module("lassopath.estimators")]


def write_reference(app):
    """Write a page for each public name, and one that lists each module's."""
    folder = ROOT / "docs" / "reference"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for module in public_modules():
        rows, pages = [], []
        for name in sorted(module.__all__, key=lambda name: (name[0].isupper(), name)):
            member, full = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.ismodule(member):
                continue
            # Some file systems cannot tell `lasso` from `Lasso`.
            page = f"{full}-class" if inspect.isclass(member) else full
            write_page(folder / f"{page}.rst", name, directive(full, member))
            summary = as_prose(inspect.getdoc(member).partition("\n")[0])
            rows.append(f"   * - :py:obj:`~{full}`\n     - {summary}\n")
            pages.append(f"   {page}\n")
        body = (
            f".. automodule:: {module.__name__}\n\n.. list-table::\n\n{''.join(rows)}"
        )
        body += f"\n.. toctree::\n   :hidden:\n\n{''.join(pages)}"
        write_page(folder / f"{module.__name__}.rst", module.__name__, body)


def directive(name, member):
    if not inspect.isclass(member):
        return f".. autofunction:: {name}\n"
    ours = [base for base in member.__mro__ if base.__module__.startswith("lassopath")]
    foreign = {base.__name__ for base in member.__mro__ if base not in ours}
    options = f"   :members:\n   :inherited-members: {', '.join(sorted(foreign))}\n"
    return f".. autoclass:: {name}\n{options}"


def write_page(file, title, body):
    file.write_text(f"{title}\n{'=' * len(title)}\n\n{body}", encoding="utf-8")


def add_contents(app, name, source):
    """Give the README the sidebar's contents, in the order of its table of pages."""
    if name != root_doc:
        return
    table = source[0].partition("## Manual")[2]
    found = sorted(page for page in app.env.found_docs if page != root_doc)
    pages = dict.fromkeys([*re.findall(r"\((docs/[\w/-]+)\.md\)", table), *found])
    parts = {
        "Manual": [p for p in pages if re.match(r"docs/(?!reference/)", p)],
        "Lessons": sorted(
            (p for p in pages if p.startswith("notebooks/")),
            key=lambda page: not page.endswith("README"),
        ),
        "Reference": [f"docs/reference/{each.__name__}" for each in public_modules()],
        "About": [p for p in pages if not p.startswith(("docs/", "notebooks/"))],
    }
    for caption, entries in parts.items():
        lines = ["```{toctree}", f":caption: {caption}", ":hidden:", *entries, "```"]
        source[0] += "\n" + "\n".join(lines) + "\n"


def as_prose(line):
    """Let |x| be an absolute value and `Name`s a plural, which the markup does not."""

    def escape(match):
        code, letter = match.groups()
        return r"\|" if code is None else code + (rf"\ {letter}" if letter else "")

    return re.sub(r"(`+[^`]+`+)([a-z]?)|\|", escape, line)


def read_as_prose(app, what, name, member, options, lines):
    for k, line in enumerate(takewhile(lambda line: ">>>" not in line, lines)):
        lines[k] = as_prose(line)


def skip_foreign(app, what, name, member, skip, options):
    """Leave out the methods that scikit-learn generates, whose text is its own."""
    return skip or name.endswith("_request")


def add_front_door(app, error):
    if error is None and app.builder.name == "html":
        shutil.copy(app.outdir / "README.html", app.outdir / "index.html")


def setup(app):
    app.connect("builder-inited", write_reference)
    app.connect("source-read", add_contents)
    app.connect("autodoc-process-docstring", read_as_prose)
    app.connect("autodoc-skip-member", skip_foreign)
    app.connect("build-finished", add_front_door)
