import io
import os
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from axle_desktop import language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "PYTEST_XDIST_WORKER" in os.environ:  # Each worker has one core, on which more threads only wait.
    os.environ |= dict.fromkeys(("AXLE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
os.environ.setdefault("MPLBACKEND", "agg")

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

pytest_plugins = [
    "tests.support.models",
    "tests.support.marking",
    "tests.support.hub",
    "tests.support.computers",
    "tests.support.studies",
    "tests.support.vaults",
    "tests.support.window",
]


@pytest.fixture(autouse=True)
def _plain_figures(request, monkeypatch):
    """Drawing is most of a report's cost, so only `tests/report` and the published report draw in earnest."""
    if request.path.parent.name != "report" and not os.environ.get("AXLE_SHOTS"):
        monkeypatch.setattr("axle_desktop.report.charts._save", lambda figure, kind, dpi: _blank(kind))


@cache
def _blank(kind):
    from matplotlib.figure import Figure

    Figure((1, 1)).savefig(out := io.BytesIO(), format=kind)
    return out.getvalue()


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("AXLE_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("AXLE_PASSPHRASE", raising=False)
    yield
    language.use(language.ENGLISH)
