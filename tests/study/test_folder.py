import tempfile
from itertools import count
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from axle_desktop.errors import AxleError, BadInput, NewerFormat
from axle_desktop.study import folder, templates
from axle_desktop.study.versions import StudyVersion
from tests.support.studies import edited, rewrite


@pytest.mark.parametrize("name", templates.NAMES)
def test_each_template_has_no_problems_and_reads_back_however_it_is_written(name, tmp_path):
    for study in (templates.study(name), edited({("design", "name"): "Mine"}, templates.study(name))):
        folder.create(path := tmp_path / study.design.name, study, name)
        reading = folder.read(path)
        assert (reading.study, reading.problems) == (study, [])


@settings(max_examples=12)
@given(st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1, max_size=30).filter(str.strip))
@example("=1+1")
@example('="007"')
@example("_x0041_ a\r\nb\x01")
@example("one\nx,A,two")
@example("ends with a quote\"\n'''\\")
def test_any_text_survives_saving_with_the_same_hash(text):
    places = [("items", 0, "text"), ("items", 1, "id"), ("items", 1, "domain"), ("text", "consent", "body")]
    study = edited(dict.fromkeys([*places, ("prompts", "narrative")], text))
    with tempfile.TemporaryDirectory() as path:
        folder.save(study, Path(path))
        assert StudyVersion.of(folder.read(Path(path)).study).hash == StudyVersion.of(study).hash


@pytest.mark.parametrize(
    "text", ["=1+1", "007", "-ish", "@them", "1-2", "MAR1", "1e5", "TRUE", "12:30", "50%"]
)
def test_what_excel_would_rewrite_is_saved_as_text_cells_of_the_only_items_file(study_folder, text):
    folder.save(edited({("items", 0, "id"): text}), study_folder)
    [path] = study_folder.glob("items.*")
    cell = openpyxl.load_workbook(path).active["A2"]
    assert (cell.value, cell.data_type, cell.number_format) == (text, "s", "@")


def test_two_item_files_that_differ_are_refused_and_saving_leaves_one(study_folder):
    plain = (study_folder / "items.csv").read_bytes()
    study = edited({("items", 0, "id"): "007"})
    folder.save(study, study_folder)
    (study_folder / "items.csv").write_bytes(plain)
    with pytest.raises(BadInput, match=r"items\.xlsx holds other items"):
        folder.load(study_folder)
    folder.save(study, study_folder)
    assert [path.name for path in study_folder.glob("items.*")] == ["items.xlsx"]


def test_saving_touches_only_what_changed_and_keeps_what_it_replaces(study_folder):
    rewrite(study_folder / "items.csv", "id,", "My items\n\nid,")
    rewrite(study_folder / "study.toml", "format = 2", "format = 2 # my comment")
    before = {path.name: path.read_bytes() for path in study_folder.iterdir()}
    folder.save(edited({("design", "name"): "Another"}), study_folder)
    changed = [name for name, data in before.items() if (study_folder / name).read_bytes() != data]
    assert changed == ["study.toml"] and "codebook.toml" in before
    assert [path.read_bytes() for path in study_folder.glob("earlier/*/*")] == [before["study.toml"]]


def test_a_prompt_that_returns_to_the_default_leaves_the_folder(study_folder):
    folder.save(edited({("prompts", "anchor"): "Ask about home."}), study_folder)
    assert folder.load(study_folder).prompts["anchor"] == "Ask about home."
    folder.save(templates.study(), study_folder)
    assert not list(study_folder.glob("prompts/*"))


def test_a_crash_at_any_step_of_saving_leaves_the_old_study_or_the_new(tmp_path, monkeypatch):
    new = edited(
        {
            ("design", "scenarios", 0, "theme"): "rent",
            ("items", 0, "id"): "007",
            ("prompts", "anchor"): "Ask.",
        }
    )
    outcomes = set()
    for step in count():
        folder.create(path := tmp_path / str(step), templates.study())
        steps = count()

        def dying(move, step=step, steps=steps):
            def moved(*paths):
                if next(steps) >= step:
                    raise KeyboardInterrupt
                return move(*paths)

            return moved

        with monkeypatch.context() as patch:
            for name in ("replace", "rename"):
                patch.setattr(Path, name, dying(getattr(Path, name)))
            try:
                folder.save(new, path)
                break
            except KeyboardInterrupt:
                pass
        outcomes.add([templates.study(), new].index(folder.load(path)))
    assert outcomes == {0, 1}


def test_line_endings_and_a_byte_order_mark_make_no_new_version(study_folder):
    for path in study_folder.glob("*.toml"):
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert folder.load(study_folder) == templates.study()


def test_a_study_overrides_only_the_words_that_it_wants_to(study_folder):
    (study_folder / "text.toml").write_text('[debrief]\nfinish = "Done"\n')
    (study_folder / "interview.toml").unlink()
    reading = folder.read(study_folder)
    assert (reading.study.text.debrief.finish, reading.study.text.common.next) == ("Done", "Continue")
    assert not reading.problems


def test_a_study_with_errors_is_refused_in_one_line(study_folder):
    rewrite(study_folder / "items.csv", "A02,", "A01,")
    with pytest.raises(BadInput, match="axle study check") as refusal:
        folder.load(study_folder)
    assert "\n" not in str(refusal.value) and "items.csv, row 3" in str(refusal.value)


def test_a_newer_format_and_a_folder_without_a_study_are_refused_by_name(study_folder):
    rewrite(study_folder / "study.toml", "format = 2", "format = 3")
    with pytest.raises(NewerFormat):
        folder.load(study_folder)
    with pytest.raises(BadInput, match="isn't a study folder"):
        folder.load(study_folder / "nothing")


def test_a_prompt_is_never_written_outside_the_folder(study_folder):
    with pytest.raises(AxleError, match="can't be called"):
        folder.save(edited({("prompts", "../../x"): "text"}), study_folder)
