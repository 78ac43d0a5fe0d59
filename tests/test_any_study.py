"""The code knows no template's questions or arms. Only `published/`, which reads the paper's data, may."""

import ast
import re
from pathlib import Path

from axle_desktop.study import templates

ROOT = Path(__file__).parents[1]
SOURCES = [
    path
    for package in ("axle_desktop", "ui")
    for path in (ROOT / package).rglob("*.py")
    if "published" not in path.relative_to(ROOT).parts
]
ONLY_IDS = re.compile(r"(?<![a-z-])(harm|resonance|rationale|elicitation|believable)(?![a-z])", re.IGNORECASE)
"""Ids that mean nothing else here, so they are looked for in names, messages and comments too."""
ALSO_THE_APPS = {"connection", "description", "everyone", "interview", "reasons", "story", "target", "why"}
"""Ids that are also a stage's, a setting's or a library's name. The tests that rename ids cover these."""


def template_ids():
    designs = [templates.study(name).design for name in templates.NAMES]
    return {
        name
        for design in designs
        for name in (*design.form_questions(), *design.item_questions(), *(arm.id for arm in design.arms))
    }


def named_in(source, ids):
    texts = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    keys = (text.split(".") for text in texts if isinstance(text, str) and " " not in text)
    return {part for key in keys for part in key if part in ids} | set(ONLY_IDS.findall(source))


def test_no_code_outside_published_names_a_templates_question_or_arm():
    ids = template_ids() - ALSO_THE_APPS
    found = {str(path.relative_to(ROOT)): named_in(path.read_text(encoding="utf-8"), ids) for path in SOURCES}
    assert {path: names for path, names in found.items() if names} == {}


def test_an_id_is_noticed_in_a_key_and_in_a_name():
    source = "mean_harm = results['arms.control.mean'] + row['forward']"
    assert named_in(source, template_ids()) == {"harm", "control", "forward"}
