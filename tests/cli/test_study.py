import html

import pytest
from click.testing import CliRunner

from axle_desktop.cli import axle
from axle_desktop.study import folder, templates
from axle_desktop.study.fields import leaves
from axle_desktop.study.stages import InterviewStage
from axle_desktop.study.versions import StudyVersion
from axle_desktop.workflows import instrument
from axle_desktop.workflows.vaults import pinned
from tests.support.studies import edited, rewrite

HASH = StudyVersion.of(pinned(templates.study())).hash


def study(*words):
    return CliRunner().invoke(axle, ["study", *map(str, words)])


def test_a_new_folder_passes_and_ends_with_the_hash_that_a_vault_would_give(tmp_path):
    assert study("init", tmp_path / "new").exit_code == 0
    result = study("check", tmp_path / "new")
    assert result.exit_code == 0 and result.output.split()[-1] == HASH


def test_init_never_writes_over_a_study_or_someones_items(study_folder, tmp_path):
    (tmp_path / "items.xlsx").write_bytes(b"mine")
    for path in (study_folder, tmp_path):
        result = study("init", path)
        assert result.exit_code == 1 and "already holds" in result.stderr
    assert not (tmp_path / "study.toml").exists()


def test_check_lists_every_problem_and_fails_only_on_errors(study_folder):
    rewrite(study_folder / "text.toml", "Before you decide", "Your identity")
    (study_folder / "codebook.toml").write_text("not = [toml")
    warned = study("check", study_folder)
    assert warned.exit_code == 0 and "2 warnings" in warned.output and "codebook.toml" in warned.output
    row = rewrite(study_folder / "study.toml", 'name = "qwen3-4b"', 'name = "qwen9"')
    failed = study("check", study_folder)
    assert failed.exit_code == 1 and "Version" not in failed.output
    assert f"study.toml, row {row}: error: There is no model called qwen9" in failed.stdout
    assert "identity framing" in failed.stdout


def test_a_folder_from_the_published_data_has_its_items(tmp_path, published):
    assert study("init", tmp_path / "new", "--from-published", published).exit_code == 0
    items = folder.load(tmp_path / "new").items
    assert len(items) == 30 and not {item.text for item in items} & {
        item.text for item in templates.study().items
    }


@pytest.mark.parametrize("template", templates.NAMES)
def test_the_instrument_holds_every_word_of_the_study_and_its_hash(template, tmp_path):
    study("init", tmp_path / "s", "--template", template)
    assert study("instrument", tmp_path / "s", "--out", tmp_path / "i.html").exit_code == 0
    page, own = html.unescape((tmp_path / "i.html").read_text(encoding="utf-8")), templates.study(template)
    assert StudyVersion.of(pinned(own)).hash in page
    values = own.model_dump(mode="json", exclude={"media", "languages"})
    parts = values if own.design.has(InterviewStage) else ("design", "items")
    for place, value in (each for part in parts for each in leaves(values, (part,))):
        texts = value if isinstance(value, list) else str(value).split("\n") * isinstance(value, str)
        assert place[-1] in ("kind", "expected") or all(text in page for text in texts), place


def test_the_instrument_gives_each_arm_its_own_steps_in_order_and_text_stays_text():
    page = instrument.html(StudyVersion.of(edited({("items", 0, "text"): "<b>bold</b>"})))
    control = page[page.rindex("The arm “Control”") : page.rindex("On every page")]
    assert control.index(": Items</h3>") < control.index("“disclosure”</h3>")
    assert ": Interview</h3>" not in control and "&lt;b&gt;bold" in page


def test_the_instrument_spells_out_kinds_limits_conditions_and_the_plan():
    page = instrument.html(StudyVersion.of(templates.study("rumours")))
    for words in (
        "Number · years_volunteering",
        "Minimum: 0",
        "Maximum: 70",
        "○ Somewhere else [other] – asks for the person’s own words",
        "Asked only after: Where health news comes from is “Chat groups on a phone”",
        "Context: ",
        "Correction: ",
        "Expected: ",
        "Believability [believable]",
        "Interview against Control",
    ):
        assert words in page
