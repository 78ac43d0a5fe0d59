import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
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
    "tests.support.hub",
    "tests.support.computers",
    "tests.support.studies",
    "tests.support.vaults",
    "tests.support.window",
]


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("AXLE_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("AXLE_PASSPHRASE", raising=False)
