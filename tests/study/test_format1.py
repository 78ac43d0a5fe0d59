"""Study folders that release 1 wrote. The hashes are those that its `axle study check` prints."""

import shutil
from pathlib import Path

import pytest

from axle_desktop.study import folder, templates
from axle_desktop.study.problems import Level
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows import studies, vaults
from tests.support.studies import edited, rewrite

TESTS = Path(__file__).parents[1]
HASHES = {
    "formats/1/study": "393d8815b657cab7feb61ba7ac9dfac4cefd52070c51e7d59296c1cafc130df3",
    "languages/arabic": "ba4581afc47e969a35a59a6e09b874d8516ad3750c4f3e7aa304bb2879093bfb",
    "languages/chinese": "377eeae5daa4c63f1abb5bca6c6e4d9b2222aaa3e0f126f0837eb115bb91e136",
}


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(TESTS / "formats/1/study", tmp_path / "old")


@pytest.mark.parametrize("name", HASHES)
def test_it_keeps_its_hash(name):
    review = studies.review(TESTS / name)
    assert (review.version.hash, review.version.format) == (HASHES[name], 1)
    assert StudyVersion.parse(review.version.document).study.same_as(review.study)
    assert not [each for each in review.problems if "English" in each.message]


def test_the_axle_template_is_the_study_that_release_1_built_in(old):
    study, template = folder.load(old), templates.study()
    reworded = {"handover": True, "receipt": {"note"}}
    assert study.text.model_dump(exclude=reworded) == template.text.model_dump(exclude=reworded)
    assert study.items == template.items
    assert study.design == vaults.with_model(template, "none").design


def test_saving_it_unedited_touches_nothing_and_an_edit_moves_it_to_format_2(old):
    before = {path: path.read_bytes() for path in old.iterdir()}
    folder.save(edited({}, folder.load(old)), old)
    assert {path: path.read_bytes() for path in old.iterdir()} == before

    folder.save(changed := edited({("design", "name"): "Another"}, folder.load(old)), old)
    assert folder.load(old).same_as(changed)
    assert StudyVersion.of(folder.load(old)).format == 2
    assert before[old / "study.toml"] in [path.read_bytes() for path in old.glob("earlier/*/*")]


def test_naming_another_model_keeps_it_in_format_1_and_any_other_change_does_not(old):
    study = folder.load(old)
    assert StudyVersion.of(vaults.with_model(study, "qwen3-4b", "a" * 64)).format == 1
    assert StudyVersion.of(study.with_model_settings(scripted_questions=True)).format == 2
    assert StudyVersion.of(study.model_copy(update={"items": study.items[1:]})).format == 2


@pytest.mark.parametrize("arm", ["control", "elicitation"])
def test_one_with_a_single_arm_has_only_that_arm(old, arm):
    text = (old / "study.toml").read_text(encoding="utf-8")
    start = text.index("arms = [")
    rewrite(old / "study.toml", text[start : text.index("]", start) + 1], f'arms = ["{arm}"]')
    assert [each.id for each in folder.load(old).design.arms] == [arm]


def test_its_problems_are_placed_in_its_own_files(old):
    expected = [
        ("study.toml", rewrite(old / "study.toml", 'theme = "religion"', 'theme = ""'), "no theme"),
        ("text.toml", rewrite(old / "text.toml", "How harmful is this post?", ""), "no prompt"),
    ]
    problems = folder.read(old).problems
    assert [(each.file, each.row) for each in problems] == [each[:2] for each in expected]
    assert all(each[2] in problem.message for problem, each in zip(problems, expected, strict=True))

    row = rewrite(old / "study.toml", "cards = 3", "cards = 0")
    assert f"study.toml, row {row}: error: limits.cards must be 1 or more." in map(
        str, folder.read(old).problems
    )


def test_text_that_it_lacks_falls_back_with_a_warning(old):
    rewrite(old / "text.toml", 'share_all = "All of them"', "")
    review = studies.review(old)
    assert [(each.level, each.place) for each in review.problems] == [
        (Level.WARNING, ("text", "debrief", "share_all"))
    ]
    assert review.version.hash == HASHES["formats/1/study"]
