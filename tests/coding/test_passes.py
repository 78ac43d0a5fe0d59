import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop.coding import codebook, passes, reconciling, revising, sampling
from axle_desktop.coding.codebook import Codebook
from axle_desktop.errors import BadInput, NewerFormat
from tests.support.coding import code_all, fill_cells, opinion, reconcile_all, state

AXIS = codebook.of_template("axle").get("axis")


@pytest.fixture
def vault(lead):
    fill_cells(lead, 1, "A")
    sampling.draw(lead)
    return lead


def blind_only(coder, unit, dimension):
    return not unit.later and opinion(coder, unit, dimension)


def without(book, dimension_id, code_id):
    values = book.model_dump()
    for each in values["dimensions"]:
        each["codes"] = [
            code for code in each["codes"] if (each["id"], code["id"]) != (dimension_id, code_id)
        ]
    return Codebook.model_validate(values)


@given(st.lists(st.sampled_from(AXIS.codes)))
def test_any_presses_leave_no_answer_or_an_allowed_one(presses):
    chosen = ()
    for code in presses:
        chosen = AXIS.pressing(code, chosen)
        assert not chosen or AXIS.accepts(chosen)


def test_each_coder_gets_their_own_shuffle_with_people_mixed(vault):
    coding = state(vault)
    ada, bo = ([unit.id for unit, _ in passes.decisions(coding, name, later=False)] for name in ("Ada", "Bo"))
    assert ada != bo and sorted(ada) == sorted(bo)
    people = [coding.session_of[unit] for unit in dict.fromkeys(ada)]
    assert sum(one != other for one, other in pairwise(people)) > len(people) / 2


def test_work_resumes_where_it_stopped_and_undo_is_stored(vault):
    walk = passes.Pass(vault, state(vault), "Ada", later=False)
    walk.press(walk.dimension.codes[0])
    walk.press(walk.dimension.codes[1])
    walk.undo()
    assert walk.at == 1 and not walk.chosen(walk.unit, walk.dimension)
    assert passes.Pass(vault, state(vault), "Ada", later=False).at == 1


def test_after_any_keys_the_running_counts_are_those_of_a_recount(vault):
    walk, rng = passes.Pass(vault, state(vault), "Ada", later=False), random.Random(1)
    moves = [walk.undo, walk.skip_to_open, lambda: walk.step(1), lambda: walk.step_unit(rng.choice([-1, 1]))]
    for _ in range(400):
        rng.choice([*moves, *[lambda: walk.press(rng.choice(walk.dimension.codes))] * 6])()
        assert walk.progress == passes.progress(walk.coding, "Ada", later=False)
        assert walk.left == sum(not walk.chosen(*each) for each in walk.decisions)
        assert walk.unit_number == len({unit.id for unit, _ in walk.decisions[: walk.at + 1]})
    assert walk.progress[0] > 5


def test_the_later_pass_waits_for_the_blind_one_and_then_locks_it(vault):
    with pytest.raises(BadInput, match="blind pass first"):
        passes.Pass(vault, state(vault), "Ada", later=True)
    code_all(vault, "Ada", blind_only)
    passes.Pass(vault, state(vault), "Ada", later=True)
    blind = passes.Pass(vault, state(vault), "Ada", later=False)
    with pytest.raises(BadInput, match="blind codes stand"):
        blind.choose(())


def test_independent_codes_stay_as_they_stood_when_reconciling_began(vault):
    for coder in ("Ada", "Bo"):
        code_all(vault, coder)
    reconcile_all(vault)
    before = state(vault).independent_pairs()
    assert not all(pair.agreed for pair in before)
    code_all(vault, "Bo", lambda _, unit, dimension: opinion("Ada", unit, dimension))
    revising.revise(vault, without(state(vault).codebook, "grounding", "discourse-pattern"))
    assert state(vault).independent_pairs() == before


def test_what_is_coded_late_counts_in_kappa_only_for_a_dimension_not_yet_begun(vault):
    def some(coder, unit, dimension):
        return unit.id < "8" and blind_only(coder, unit, dimension)

    code_all(vault, "Ada")
    code_all(vault, "Bo", some)
    reconciling.begin(vault, ("Ada", "Bo"))
    early = state(vault).independent_pairs()
    code_all(vault, "Bo")
    reconcile_all(vault)
    coding = state(vault)
    assert [pair for pair in coding.independent_pairs() if not pair.unit.later] == early
    assert sum(pair.unit.later for pair in coding.independent_pairs()) == 24
    assert all(map(coding.reconciled, pairs := coding.frozen_pairs(coding.decisions())))
    assert len(pairs) == len(coding.decisions())


def test_a_revision_reopens_only_what_rested_on_a_removed_code(vault):
    version = vault.versions.current.hash
    code_all(vault, "Ada")
    coding = state(vault)
    used = sum(each.codes == ("deference",) for each in coding.given.values())
    revised = without(coding.codebook, "stance", "deference")
    assert revising.undone_by(coding, revised) == used > 0
    revising.revise(vault, revised)
    assert passes.Pass(vault, state(vault), "Ada", later=False).left == used
    assert vault.versions.current.hash == version


def test_a_vault_starts_from_its_study_folders_codebook(lead, tmp_path):
    own = without(codebook.of_template("axle"), "stance", "dismissal")
    codebook.write(own, tmp_path / "codebook.toml")
    lead.change(study_folder=str(tmp_path))
    fill_cells(lead, 1, "A")
    sampling.draw(lead)
    (tmp_path / "codebook.toml").unlink()
    assert revising.current(lead) == own.coding_by_default("rationale")


@pytest.mark.parametrize(
    ("old", "new", "error", "words"),
    [
        ('unit = "reflection"', 'unit = "an essay"', BadInput, r"row \d+: dimensions 5 unit"),
        ('id = "deference"', 'id = "dismissal"', BadInput, "two codes have the id dismissal"),
        ("format = 2", "format = 3", NewerFormat, "newer axle"),
        ("format = 2", "format = ", BadInput, "isn't valid TOML"),
    ],
)
def test_a_bad_codebook_file_names_its_fault(tmp_path, old, new, error, words):
    codebook.write(codebook.of_template("axle"), path := tmp_path / "codebook.toml")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(error, match=words):
        codebook.read(path)
