"""Mixed models against R, the tests' levels by simulation, and the files for the paper that follows."""

import csv
import json
import shutil
import subprocess

import docx
import numpy as np
import pyreadstat
import pytest

import axle_desktop
from axle_desktop.analysis import mixed, power
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.records.dataset import Dataset
from axle_desktop.study import folder, templates
from axle_desktop.workflows import export, simulate
from tests.support.commands import axle
from tests.support.crossed import by_axle, by_r, simulated
from tests.support.vaults import PASSPHRASE, make_lead, scripted_template

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R isn't installed")


@needs_r
@pytest.mark.parametrize("kind", ["scale", "yes", "number"])
def test_each_model_agrees_with_r(kind):
    data = simulated(1, 50, 12, 8)
    assert by_axle(data, kind) == pytest.approx(by_r(data, kind)[0], abs=0.02)


def test_the_models_intervals_cover():
    fits = np.array([by_axle(simulated(seed, 60, 12, 6), "scale") for seed in range(100)])
    assert 88 <= (abs(fits[:, 0] - 0.7) < 1.96 * fits[:, 1]).sum() <= 99


def test_a_fit_with_no_finite_estimate_says_so():
    data = simulated(2, 30)
    with pytest.raises(mixed.NoFit):
        by_axle(data.assign(yes=data.arm), "yes")


@pytest.mark.parametrize("name", ["axle", "rumours"])
def test_each_primary_test_rejects_one_null_study_in_twenty_and_its_interval_covers(name):
    tables = tabulate(Dataset(templates.study(name), {}, list))
    for effect in (0, 0.5):
        for test in power.simulate(tables, power.Assumptions(effect), [60, 600], studies=2_000):
            small = test.by_size[60]
            assert effect or 0.035 < (small.p < 0.05).mean() < 0.065
            assert 0.93 < (abs(small.value - test.difference) < small.margin).mean() < 0.97


def test_power_grows_with_the_sample_and_the_plan_can_be_printed(tmp_path):
    folder.create(study := tmp_path / "study", templates.study())
    rows = [line.split() for line in axle("power", study, "--participants", "104").output.splitlines()]
    curve = {int(row[0]): int(row[1][:-1]) for row in rows if row and row[0].isdecimal()}
    assert curve[20] < curve[104] < curve[max(curve)] and 20 < curve[104] < 60
    axle("plan", study, "--out", tmp_path / "plan.html")
    assert "Identity resonance" in (tmp_path / "plan.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def rumours(tmp_path_factory):
    """A report and exports of 45 made-up participants."""
    out = tmp_path_factory.mktemp("rumours")
    with make_lead(out / "lead.axle", scripted_template("rumours")) as vault:
        list(simulate.simulate(vault, 45, seed=3))
        for format in ("csv", "spss", "stata"):
            export.export(vault.dataset(practice=True), format, out / format, raw=format == "csv")
    data = axle_desktop.load(out / "lead.axle", PASSPHRASE, practice=True)
    axle_desktop.analyse(data, by="made").save(out / "report")
    return out, data, json.loads((out / "report" / "results.json").read_bytes())


@needs_r
def test_the_r_script_reproduces_the_primary_results(rumours):
    out, _, results = rumours
    command = ["Rscript", out / "report" / "paper" / "primary.R"]
    printed = subprocess.run(command, cwd=out / "csv", capture_output=True, text=True, check=True).stdout
    rows = list(csv.DictReader(printed.splitlines()))
    assert len(rows) > 1
    for row in rows:
        for part in ("difference", "p"):
            assert float(row[part]) == pytest.approx(results[f"{row['key']}.{part}"], rel=1e-6)


@pytest.mark.parametrize(("format", "read"), [("spss", pyreadstat.read_sav), ("stata", pyreadstat.read_dta)])
def test_spss_and_stata_files_hold_the_answers_with_their_labels(rumours, format, read):
    out, data, _ = rumours
    frame, about = read(next((out / format).glob("annotations.*")))
    assert frame.believable.tolist() == data.annotations.believable.tolist()
    assert "Not at all" in about.variable_value_labels["believable"][1]
    assert about.column_names_to_labels["believable"]


def test_the_word_file_has_the_methods_and_the_tables(rumours):
    document = docx.Document(rumours[0] / "report" / "paper" / "methods-and-tables.docx")
    text = " ".join(each.text for each in document.paragraphs)
    assert document.tables and "practice sessions" in text and "The plan was for 360 participants" in text


def test_a_part_of_the_data_is_analysed_by_an_items_own_column(rumours):
    _, data, results = rumours
    part = axle_desktop.analyse(data, where={"made": "synthetic voice"}).results
    voices = data.items["item"][data.items.made == "synthetic voice"]
    assert part["coverage.items"] == len(voices) < results["coverage.items"]
    assert any(key.startswith("by.made.") for key in results)
