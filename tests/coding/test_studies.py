"""Units, blinding, the codebook and the results follow the study."""

from collections import Counter

import pytest

from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.coding import codebook, revising, sampling
from axle_desktop.coding.units import main_kind, unit_kinds
from axle_desktop.errors import BadInput
from axle_desktop.report import charts
from axle_desktop.report.parts import Chart
from axle_desktop.study import templates
from axle_desktop.workflows import coding
from axle_desktop.workflows.coded_results import addition
from tests.support.coding import code_all, reconcile_all, simulated, state
from tests.support.vaults import amended

NOTE = {"kind": "text", "id": "note", "prompt": "?"}

DRAWS = True


@pytest.fixture
def rumours(tmp_path):
    with simulated(tmp_path / "lead.axle", "rumours", 6, labelling={"per_person": 3}) as vault:
        sampling.draw(vault, per_cell=6, practice=True)
        yield vault


def reported(vault):
    for coder in ("Ada", "Bo"):
        code_all(vault, coder)
    reconcile_all(vault)
    dataset = vault.dataset(True)
    return addition(dataset, tabulate(dataset).included())


@pytest.mark.parametrize("name", templates.NAMES)
def test_each_template_starts_from_a_codebook_that_fits_it(name):
    study = templates.study(name)
    assert codebook.starting_point(study) == codebook.of_template(name)
    assert not revising.misfit(codebook.of_template(name), unit_kinds([study]))


def test_a_study_of_its_own_starts_from_the_neutral_codebook():
    study = amended(labelling={"questions": [NOTE]})
    assert codebook.starting_point(study) == codebook.of_template("blank") and main_kind(study) == "note"


def test_text_that_only_some_arms_give_waits_for_the_later_pass():
    kinds = unit_kinds([templates.study("rumours")])
    assert {name for name, kind in kinds.items() if kind.later} == {
        "story",
        "transcript",
        "narrative",
        "carryover",
    }
    assert kinds["carryover"].arms == {"interview", "story"} and "reasons_other" in kinds


def test_the_sample_has_a_cell_for_each_arm_and_no_attention_check(rumours):
    now = state(rumours)
    arms = {cell.arm: cell.drawn for cell in now.draw.cells}
    assert list(arms) == ["interview", "story", "control"]
    assert Counter((unit.kind, unit.later) for unit in now.units.values()) == {
        ("why", False): 18,
        ("reflection", False): 6,
        ("story", True): arms["story"],
        ("carryover", True): 3 * (arms["story"] + arms["interview"]),
    }


def test_a_revision_that_codes_more_text_adds_its_units_once(rumours):
    before, codes = state(rumours).units, [{"label": "Yes"}, {"label": "No"}]
    drafts = [
        *state(rumours).codebook.model_dump()["dimensions"],
        {"label": "Talk", "unit": "transcript", "codes": codes},
    ]
    for _ in range(2):
        coding.revise_codebook(rumours, coding.edited_codebook(rumours, drafts))
    added = [unit.kind for name, unit in state(rumours).units.items() if name not in before]
    assert added == ["transcript"] * state(rumours).draw.cells[0].drawn
    assert sum(len(each.lines) for each in rumours.ledgers.all("unit")) == len(before) + len(added)


def test_the_results_take_the_plans_contrasts(rumours):
    result = reported(rumours)
    assert {
        "coding.basis.situated.story_vs_control.unit.p",
        "coding.basis.code.hunch.interview_vs_control.participant.p",
        "coding.carryover.none_vs_control.unit.p",
        "coding.role.code.spread.all",
    } <= result.findings.numbers().keys()
    assert all(result.findings.reasons().values())
    assert all(charts.render(each, ["svg"]) for each in result.sections[0].blocks if isinstance(each, Chart))


def test_a_study_of_one_arm_is_coded_and_counted(tmp_path):
    with simulated(tmp_path / "lead.axle", "blank", 3, labelling={"questions": [NOTE]}) as vault:
        sampling.draw(vault, practice=True)
        result = reported(vault)
    assert result.findings.numbers()["coding.basis.n.all"] == 2
    assert "coding_basis" in [getattr(each, "name", "") for each in result.sections[0].blocks]


def test_a_study_without_text_has_nothing_to_draw(tmp_path):
    with (
        simulated(tmp_path / "lead.axle", "blank", 1) as vault,
        pytest.raises(BadInput, match="codes no text"),
    ):
        sampling.draw(vault, practice=True)
