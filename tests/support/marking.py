"""The marking models, which a test has only if it asks for them."""

import os

import pytest

from axle_desktop.release.marking import weights
from tests.support.models import CACHE

_HOME = weights.home


@pytest.fixture(autouse=True)
def _no_marking_models(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(weights, "home", lambda: tmp_path_factory.getbasetemp() / "no-marking-models")


@pytest.fixture
def marking_models(_no_marking_models, monkeypatch):
    """The real ones, kept in `AXLE_MODELS` or the cache."""
    monkeypatch.setenv("AXLE_MODELS", os.environ.get("AXLE_MODELS") or str(CACHE / "models"))
    monkeypatch.setattr(weights, "home", _HOME)
    if not weights.installed():
        weights.download()
