"""A few seeded histories. `python -m tests.histories` plays many more."""

import pytest

from axle_desktop.vault import backups
from tests.histories import product, run
from tests.histories.steps import STEPS
from tests.histories.world import Broken


def test_no_history_breaks_a_promise():
    with run.field(product.Product()) as field:
        for seed in range(20):
            field.play(seed, 12)
    assert set(field.taken) >= {each.__name__ for each in STEPS}


def test_deleting_backups_unread_is_caught(monkeypatch):
    monkeypatch.setattr(backups, "_uncovered", lambda store, folder: [])
    monkeypatch.setattr(backups, "KEEP", 1)
    with run.field(product.Product()) as field, pytest.raises(Broken, match="keeps what it held"):
        for seed in range(60):
            field.play(seed, 12)
