import json
import random
import re

import pytest

from axle_desktop.session.engine import Engine, Setup
from axle_desktop.session.made_up import MadeUpPerson
from tests.support.commands import axle
from tests.support.recordings import ANSWERS, write_recording
from tests.support.vaults import make_lead, scripted_template


@pytest.fixture
def office(tmp_path, monkeypatch, no_models):
    monkeypatch.chdir(tmp_path)

    def set_up(*init):
        axle("study", "init", "study", *init)
        axle("create", "lead.axle", "--study", "study", "--key-out", "key.txt", "--model", "none")
        axle("kit", "lead.axle", "--out", "study.axlekit")

    return set_up


def results(source, out, *flags):
    axle("analyse", source, "--out", out, *flags)
    return json.loads((out / "results.json").read_text())


def test_a_study_goes_out_and_comes_back(office, tmp_path):
    office()
    made = axle("create", "hill.axle", "--kit", "study.axlekit", "--site", "Hill", passphrase=None)
    words = made.stdout.strip().rpartition(": ")[2]
    assert len(words.split()) == 6
    assert axle("recover", "hill.axle.recovery", "--key", "key.txt").stdout.strip() == words
    write_recording(tmp_path / "people", 1)
    write_recording(tmp_path / "people", 2, answers=())
    played = axle("rehearse", "people", "--vault", "hill.axle", "--json", passphrase=words)
    first, second = map(json.loads, played.stdout.splitlines())
    assert [turn["answer"] for turn in first["turns"]] == list(ANSWERS)
    assert [turn["source"] for turn in first["turns"]] == ["scripted"] * 4 + ["fixed"]
    assert (second["arm"], second["turns"], second["narrative"]) == ("control", [], None)
    axle("bundle", "hill.axle", "--out", "hill.axlebundle", passphrase=words)
    assert "2 new" in axle("merge", "lead.axle", "hill.axlebundle").stdout
    assert "is erased" in axle("withdraw", "lead.axle", first["receipt"].lower()).stdout
    assert "No laptop is confirmed" in axle("update", "lead.axle", "--out", "1.axleupdate", fails=True).stderr
    axle("update", "lead.axle", "--out", "1.axleupdate", "--confirm", "all")
    axle("merge", "hill.axle", "1.axleupdate", passphrase=words)
    assert "Practice sessions: 1" in axle("status", "hill.axle", passphrase=words).stdout
    axle("create", "analyst.axle", "--kit", "study.axlekit", "--site", "Desk", "--key", "key.txt")
    assert "2 new" in axle("merge", "analyst.axle", "hill.axlebundle").stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("status absent.axle", "no vault at"),
        ("withdraw lead.axle 1234", "13 letters"),
        ("merge lead.axle key.txt", "isn't a kit, bundle or update"),
        ("bundle lead.axle --out lead.axle", "left alone"),
        ("create lead.axle --study study --key-out other.txt", "already exists"),
        ("create new.axle --study study --key-out key.txt", "is taken"),
        ("create new.axle --kit key.txt --site Hill", "isn't a kit"),
        ("recover lead.axle --key key.txt", "isn't a recovery file"),
        ("rehearse study", "no session files"),
    ],
)
def test_an_expected_failure_is_one_line(office, command, cause):
    office()
    [line] = axle(*command.split(), fails=True).stderr.splitlines()
    assert cause in line


def test_the_published_sessions_come_back_from_three_laptops(office, published, tmp_path):
    office("--from-published", published)
    people = sorted((published / "distributed_dataset").rglob("P*.json"))
    for number in range(3):
        axle("create", f"{number}.axle", "--kit", "study.axlekit", "--site", f"Site {number}")
        axle("rehearse", *people[number::3], "--vault", f"{number}.axle", "--model", "none")
        axle("bundle", f"{number}.axle", "--out", f"{number}.axlebundle")
    axle("merge", "lead.axle", *random.Random(0).sample([f"{n}.axlebundle" for n in range(3)] * 2, 6))
    found = results("lead.axle", tmp_path / "report", "--practice")
    expected = json.loads((published.parent / "expected-figures.json").read_text())
    # A rehearsal takes its own time and writes its own narratives.
    labels = {
        key: value for key, value in expected.items() if not re.search("session_minutes|cost|interview", key)
    }
    assert len(labels) > 90
    assert {key: found[key] for key in labels} == pytest.approx(labels, rel=1e-4)


def test_the_status_of_a_study_without_scenarios_names_none(tmp_path):
    with make_lead(path := tmp_path / "plain.axle", scripted_template("rumours")) as vault:
        engine = Engine(vault, vault.versions.current, Setup(), None)
        engine.consent()
        engine.play(MadeUpPerson(random.Random(0)).action)
    assert "Sessions: 1\n  1 complete, 0 unfinished\n" in axle("status", path).output
