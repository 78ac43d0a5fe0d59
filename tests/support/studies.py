"""Study folders, and studies that differ from the built-in one."""

import pytest

from axle_desktop.study import folder, templates
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.places import value_at
from axle_desktop.study.schema import Study
from axle_desktop.workflows.languages import with_new_language


def edited(changes, study=None):
    """A study with the value at each place replaced."""
    study = study or templates.study()
    values = study.model_dump(mode="json")
    for place, value in changes.items():
        value_at(values, place[:-1])[place[-1]] = value
    return Study.model_validate(values).with_source(study.source)


def translated(study, code):
    """The study in a language that was just added, with the app's own words for it."""
    return in_language(with_new_language(study, code), code)


def rewrite(path, old, new):
    """Change a file as a text editor would. Returns the row."""
    text = path.read_bytes().decode()
    path.write_bytes(text.replace(old, new, 1).encode())
    return text.count("\n", 0, text.index(old)) + 1


@pytest.fixture
def study_folder(tmp_path):
    folder.create(tmp_path / "study", templates.study())
    return tmp_path / "study"
