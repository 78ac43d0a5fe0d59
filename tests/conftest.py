import gc
import hashlib
import io
import os
import random
from functools import cache
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from axle_desktop import language
from axle_desktop.vault import database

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
    "tests.support.speech",
    "tests.support.window",
]


@pytest.fixture(autouse=True, scope="module")
def _plain_figures(request):
    """Drawing is most of a report's cost, so only a module that sets `DRAWS` draws in earnest."""
    with pytest.MonkeyPatch.context() as patch:
        if not (getattr(request.module, "DRAWS", False) or os.environ.get("AXLE_SHOTS")):
            patch.setattr("axle_desktop.report.charts.render", lambda _, kinds, **__: [*map(_blank, kinds)])
        yield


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


_stretch = cache(hashlib.pbkdf2_hmac)


@pytest.fixture(autouse=True)
def _remembered_keys(monkeypatch):
    """Every test draws the same series of salts, so each real key is derived once in a run."""
    monkeypatch.setattr("axle_desktop.vault.database.hashlib", SimpleNamespace(pbkdf2_hmac=_stretch))
    salts = SimpleNamespace(token_bytes=random.Random(0).randbytes)
    monkeypatch.setattr("axle_desktop.vault.database.secrets", salts)


@pytest.fixture(autouse=True, scope="session")
def _no_waiting_for_the_disk():
    """Syncing guards against a power cut, which no test can see. The drills keep it."""
    with pytest.MonkeyPatch.context() as patch:
        if not os.environ.get("AXLE_DRILLS"):
            patch.setattr(database, "_PRAGMAS", (*database._PRAGMAS, "synchronous = OFF"))
            patch.setattr(os, "fsync", os.fstat)
        yield


def pytest_collection_finish():
    gc.freeze()  # Or each full collection walks all that was imported.
