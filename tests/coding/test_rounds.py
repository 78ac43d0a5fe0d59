import krippendorff
import numpy as np
import pytest

from axle_desktop.coding import kappa, passes, reconciling, revising, sampling
from axle_desktop.errors import BadInput
from axle_desktop.workflows import coding
from tests.support.coding import code_all, fill_cells, opinion, reconcile_all, state


def test_a_pilot_keeps_its_agreement_through_a_revision_and_a_fresh_sample(lead):
    fill_cells(lead, 2, "A")
    sampling.draw(lead, per_cell=1, per_person=2)
    pilot = state(lead)
    assert len([each for each in pilot.units.values() if each.kind == "rationale"]) == 2 * 4
    for coder in ("Ada", "Bo"):
        code_all(lead, coder)
    reconcile_all(lead)
    first = coding.agreement(lead, ("Ada", "Bo"))

    book = revising.current(lead)
    revising.revise(lead, book.model_copy(update={"dimensions": book.dimensions[:1]}))
    assert state(lead).units == pilot.units
    sampling.draw(lead, per_cell=1, fresh=True)
    main = state(lead)
    assert len(main.units) == 40 and not set(main.session_of.values()) & set(pilot.session_of.values())
    walk = passes.Pass(lead, main, "Ada", later=False)
    walk.press(walk.dimension.codes[0])
    assert [each.codebook_revision for each in state(lead).given.values()] == [2]
    for coder in ("Ada", "Bo"):
        code_all(lead, coder)
    reconciling.begin(lead, ("Ada", "Bo"))

    second = coding.agreement(lead, ("Ada", "Bo"))
    expected = [("1", "1", *row) for row in first] + [("2", "2", *row) for row in second]
    assert coding.agreement_by_round(lead, practice=False) == expected
    with pytest.raises(BadInput, match="earlier round"):
        sampling.draw(lead, fresh=True)


def test_a_third_coder_counts_in_alpha_and_in_what_must_be_settled(lead):
    fill_cells(lead, 1, "A")
    sampling.draw(lead)
    code_all(lead, "Ada")
    code_all(lead, "Bo", lambda _, unit, dimension: opinion("Ada", unit, dimension))
    code_all(lead, "Cy", lambda coder, unit, dimension: unit.id < "b" and opinion(coder, unit, dimension))
    before = state(lead)
    reconciling.begin(lead, ("Ada", "Bo"))
    code_all(lead, "Cy", lambda _, unit, dimension: opinion("Ada", unit, dimension))

    dimension, numbers = before.codebook.dimensions[0], {(): np.nan}
    units = [each for each in before.units.values() if each.kind == dimension.unit]
    given = [[before.codes(coder, unit, dimension) for unit in units] for coder in before.coders]
    matrix = [[numbers.setdefault(codes, len(numbers)) for codes in own] for own in given]
    result = kappa.agreement(state(lead).independent_pairs())[0]
    assert result.effects["kappa"].value == 1
    assert result.statistics["alpha"] == pytest.approx(
        krippendorff.alpha(matrix, level_of_measurement="nominal")
    )
    assert result.statistics["alpha"] < 1
    assert [name for name, _, _ in reconciling.Settling(lead, state(lead)).sides] == ["Ada", "Bo", "Cy"]
