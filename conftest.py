"""Options and fixtures shared by the tests, the docstrings and the manual."""

import signal
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("Agg")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--data", help="folder of real data sets (docs/contributing.md)")
    parser.addoption("--seeds", type=int, default=20, help="seeds per hard family")


@pytest.fixture(scope="session")
def seeds(request):
    return request.config.getoption("--seeds")


@pytest.fixture(scope="session")
def data_dir(request):
    folder = request.config.getoption("--data")
    if folder is None or not Path(folder).is_dir():
        pytest.skip("needs the real data sets: pass --data=FOLDER")
    return Path(request.config.invocation_params.dir, folder).resolve()


@pytest.fixture
def ctrl_c():
    """Let SIGINT interrupt, even if pytest started with it ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(autouse=True)
def _scratch(request, monkeypatch):
    """Keep examples from writing into the checkout, and close their figures."""
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
