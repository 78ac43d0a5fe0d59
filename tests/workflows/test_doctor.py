from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from axle_desktop.workflows import doctor, vaults
from axle_desktop.workflows.doctor import Verdict


def checks(vault):
    return {check.name: check for check in doctor.examine(vault.study, vault)}


def test_a_missing_model_and_a_missing_backup_fail_with_a_remedy(lead, no_models):
    assert checks(lead)["Backup"].verdict is Verdict.FAILED
    vaults.amend(lead, vaults.with_model(lead.study, "qwen3-4b"))
    found = checks(lead)
    assert found["Model"].verdict is Verdict.FAILED and "Models page" in found["Model"].detail
    assert found["Backup"].verdict is Verdict.WARNING


@pytest.mark.parametrize(
    ("reading", "verdict"),
    [(FileNotFoundError(), Verdict.OK), (SimpleNamespace(percent=20, power_plugged=False), Verdict.WARNING)],
)
def test_a_low_battery_warns_and_an_unknown_one_does_not(lead, monkeypatch, reading, verdict):
    monkeypatch.setattr(doctor.psutil, "sensors_battery", Mock(side_effect=[reading]))
    assert checks(lead)["Power"].verdict is verdict
