"""The release follows the study, and holds nothing typed that wasn't passed."""

import csv
import io
import random
import re
import zipfile
from itertools import count

import pytest

from axle_desktop.records import events as ev
from axle_desktop.records.session import Session
from axle_desktop.release.redactions import Category
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import Verdict
from axle_desktop.study import templates
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows.releasing import begin_review, write_release
from axle_desktop.workflows.simulate import simulate
from tests.support.coding import simulated
from tests.support.vaults import add_sessions, amended, make_lead

OTHER = [{"id": "else", "label": "Else", "other": True}]
AWKWARD = {
    "labelling": {
        "questions": [
            {"kind": "text", "id": "answer", "prompt": "?"},
            {"kind": "one", "id": "post", "prompt": "?", "options": OTHER},
        ]
    },
    "forms": [
        {
            "id": "about",
            "questions": [
                {"kind": "text", "id": "draft", "prompt": "?"},
                {"kind": "text", "id": "participant", "prompt": "?"},
            ],
        }
    ],
    "arms": [{"id": "all", "stages": [{"kind": "form", "form": "about"}, {"kind": "items"}]}],
    "demographics": [
        {"kind": "text", "id": "town", "prompt": "?"},
        {"kind": "one", "id": "faith", "prompt": "?", "options": OTHER},
    ],
}


def files_of(vault, folder, practice=True):
    write_release(vault.dataset(practice), folder / "release.zip")
    with zipfile.ZipFile(folder / "release.zip") as written:
        return {name: written.read(name).decode("utf-8-sig") for name in written.namelist()}


def rows(files, name):
    return list(csv.DictReader(io.StringIO(files[f"{name}.csv"], newline="")))


def judge(reviewer, verdict_for):
    with reviewer.vault.transaction():
        for place, candidate in enumerate(reviewer.candidates):
            reviewer.at = place
            reviewer.decide(verdict_for(candidate.passage))


def tagged(session, numbers):
    """The session with a unique tag in everything that its made-up person wrote."""
    lines = (re.sub("Simulated:", lambda _: f"tag{next(numbers)}x", line) for line in session.lines)
    return Session.from_lines(tuple(lines))


@pytest.mark.parametrize(
    ("template", "design"), [("axle", {}), ("rumours", {}), ("blank", {}), ("blank", AWKWARD)]
)
def test_exactly_the_passed_text_is_released(tmp_path, template, design):
    numbers, rng = count(), random.Random(template)
    with simulated(tmp_path / "played.axle", template, 5, **design) as played:
        study = played.study.with_source(templates.study(template).source)
        sessions = [tagged(each, numbers) for each in played.dataset(True).sessions()]
    with make_lead(tmp_path / "lead.axle", study) as vault:
        for session in sessions:
            vault.merge_session(session)
        reviewer = begin_review(vault, practice=True)
        for _ in range(3):
            judge(reviewer, lambda _: rng.choice(list(Verdict)))
            judged = zip(reviewer.candidates, reviewer.verdicts, strict=True)
            passed = " ".join(each.passage.text for each, verdict in judged if verdict is Verdict.RELEASE)
            released = " ".join(files_of(vault, tmp_path).values())
            assert set(re.findall(r"tag\d+x", released)) == set(re.findall(r"tag\d+x", passed))
    offered = " ".join(each.passage.text for each in reviewer.candidates)
    for event in (event for session in sessions for event in session.events):
        check = isinstance(event, ev.Labelled) and study.item(event.item).attention_check
        if isinstance(event, ev.Answering | ev.Answered | ev.Reflected) and not check:
            assert all(tag in offered for tag in re.findall(r"tag\d+x", event.model_dump_json()))


def test_a_release_of_rumours_has_its_own_columns_and_no_attention_check(tmp_path):
    with simulated(tmp_path / "lead.axle", "rumours", 3) as vault:
        judge(
            begin_review(vault, practice=True),
            lambda passage: Verdict.WITHHOLD if passage.key == "years_volunteering" else Verdict.RELEASE,
        )
        files = files_of(vault, tmp_path)
    people, labels = rows(files, "participants"), rows(files, "annotations")
    assert {"story", "channels", "channels_other", "comments"} <= people[0].keys()
    assert {"believable", "reasons.source", "reasons_other", "claim_text", "why", "context"} <= labels[
        0
    ].keys()
    assert len(labels) == 60 and all(row["why"] for row in labels)
    assert [row["years_volunteering"] for row in people] == [""] * 3
    statement = files["data-statement.md"]
    assert "practice sessions" in statement and "| believable | 7 | Completely |" in statement
    assert not re.search("harm|resonance|rationale|elicitation", statement, re.IGNORECASE)


def test_a_study_without_text_releases_its_ratings(tmp_path):
    with simulated(tmp_path / "lead.axle", "blank", 2) as vault:
        assert begin_review(vault, practice=True).can_release
        assert [bool(row["rating"]) for row in rows(files_of(vault, tmp_path), "annotations")] == [True] * 2


def test_answers_to_a_changed_question_are_told_apart(tmp_path):
    with simulated(tmp_path / "lead.axle", "blank", 1) as vault:
        shorter = [{"kind": "scale", "id": "rating", "prompt": "?", "points": [{}, {}]}]
        vault.versions.add(version := StudyVersion.of(amended(vault.study, labelling={"questions": shorter})))
        vault.change(version=version.hash)
        list(simulate(vault, 2, 1))
        files = files_of(vault, tmp_path)
    assert sorted(row["version"] for row in rows(files, "annotations")) == ["1", "1", "2"]
    assert "### Version 2" in files["data-statement.md"]


def test_the_axle_template_keeps_its_columns_and_a_practice_redaction_stays_in_practice(lead, tmp_path):
    add_sessions(lead, [1], arm="elicitation", mark="Okonjo")
    add_sessions(lead, [2], mark="Okonjo", practice=True)
    rehearsal = begin_review(lead, practice=True)
    rehearsal.move(1)
    end = len(rehearsal.candidate.passage.text)
    assert rehearsal.redact(rehearsal.propose(end - 1, end, Category.NAME), Reach.EVERYONE)
    judge(begin_review(lead), lambda _: Verdict.RELEASE)
    files = files_of(lead, tmp_path, practice=False)
    assert "Okonjo" in files["annotations.csv"]
    assert [" ".join(rows(files, name)[0]) for name in ("participants", "annotations", "turns")] == [
        "participant arm stratum scenario connection duration description narrative reflection",
        "participant position item domain post harm target resonance rationale",
        "participant turn question answer",
    ]
