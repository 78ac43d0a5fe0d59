import shutil

import pytest
from click.testing import CliRunner

from axle_desktop.cli import axle
from axle_desktop.coding import coders, passes, sampling
from axle_desktop.coding.reading.room import Room
from axle_desktop.errors import BadInput
from axle_desktop.release.redactions import Category
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import Verdict
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, reading
from tests.support.coding import (
    code_all,
    code_words,
    coded,
    fill_cells,
    not_quotable,
    reconcile_all,
    reworded,
    simulated,
    state,
)
from tests.support.vaults import PASSPHRASE, add_sessions, bundle_of


def tree(room):
    return [(each.label, each.depth, len(room.under(each.id))) for each in room.branches()]


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("CAFE", 12),
        ("didnt café", 12),
        ('"leave the cafe"', 12),
        ('"the leave"', 0),
        ("احمد", 12),
        ("天气", 12),
        ("%", 26),
        ("caf zzz", 0),
    ],
)
def test_search_ignores_case_accents_and_punctuation_in_any_script(lead, query, count):
    add_sessions(lead, [1], arm="control", mark="didn’t leave the Café, أَحمد 今天天气好")
    add_sessions(lead, [2], arm="control")
    assert len(Room(lead, "Ada").find(query)) == count


def test_codes_are_renamed_moved_merged_and_split_without_losing_work(lead):
    add_sessions(lead, [1], arm="control", mark="😀 cold stare")
    room = Room(lead, "Ada")
    top = room.save_theme("Exclusion")
    looks = room.save_theme("Looks", top.id, memo="Mostly on buses")
    code_words(room, "cold stare", "looks", 0, memo="first")
    code_words(room, "stare", "Looks", 1)
    glares = code_words(room, "cold", "Glares", 2).theme
    room.save_theme("Stares", top.id, memo="Mostly on buses", replacing=looks.id)
    assert tree(room) == [("Exclusion", 0, 2), ("Stares", 1, 2), ("Glares", 0, 1)]

    room.merge(looks.id, glares)
    assert tree(room) == [("Exclusion", 0, 0), ("Glares", 0, 3)]
    assert [each.text for each in room.memos_on(glares)] == ["Mostly on buses"]
    room.split(glares, "Cold", [each for each in room.direct(glares) if each[1].memo])
    room.separate(looks.id)
    again = Room(lead, "Bo")
    assert tree(room) == tree(again)
    assert coded(again) == {
        ("Ada", "Cold", "cold stare", "first"),
        ("Ada", "Stares", "stare", ""),
        ("Ada", "Glares", "cold", ""),
    }
    for refused in (
        lambda: room.save_theme("Exclusion", looks.id, replacing=top.id),
        lambda: room.merge(top.id, looks.id),
        lambda: room.save_theme(" glares"),
        lambda: room.code(0, 0, 0, "", "x" * 5_001),
        lambda: again.remove(*room.direct(glares)[0]),
    ):
        with pytest.raises(BadInput):
            refused()
    assert coded(Room(lead)) == coded(again)


def test_two_copies_that_merge_codes_into_each_other_agree_and_keep_all(lead, tmp_path):
    add_sessions(lead, [1], arm="control", mark="cold stare")
    ours = Room(lead, "Ada")
    one, other = (code_words(ours, word, word, place).theme for place, word in enumerate(("cold", "stare")))
    (tmp_path / "copy").mkdir()
    with Vault.open(shutil.copy(lead.path, tmp_path / "copy" / "lead.axle"), PASSPHRASE) as twin:
        theirs = Room(twin, "Bo")
        ours.merge(one, other)
        theirs.merge(other, one)
        code_words(ours, "cold", "Both", 3)
        code_words(theirs, "cold", "both", 4)
        bundles = bundle_of(twin), bundle_of(lead)
        for vault, bundle in [*zip((lead, twin), bundles, strict=True)] * 2:
            exchange.merge(vault, [bundle])
        assert tree(Room(lead)) == tree(Room(twin))
        assert [count for _, _, count in tree(Room(lead))] == [2, 2]


def test_a_withdrawal_erases_a_persons_spans_and_memos(lead):
    [gone] = add_sessions(lead, [1], arm="control", mark="zephyr")
    add_sessions(lead, [2], arm="control", mark="quarry")
    room = Room(lead, "Ada")
    for word in ("zephyr", "quarry"):
        code_words(room, word, "Place", memo=f"She says {word}")
    exchange.withdraw(lead, gone.start.receipt)
    code_words(room, "zephyr", "Place", 1, memo="zephyr again")
    assert coded(Room(lead)) == {("Ada", "Place", "quarry", "She says quarry")}
    assert not any("zephyr" in line for ledger in lead.ledgers.all() for line in ledger.lines)


def test_a_blind_pass_stays_blind(lead):
    fill_cells(lead, 1, "A", mark="quarry")
    code_words(Room(lead, "Lead"), "quarry", "Place", 1)
    sampling.draw(lead)
    room = Room(lead, "Ada")
    assert room.blind and not coded(room) and not any(each.author for each in room.corpus.texts)
    in_every_arm = {"rationale", "duration", "description", "reflection"}
    assert {each.passage.source for each in room.corpus.texts} == in_every_arm
    walk = passes.Pass(lead, state(lead), "Ada", later=False)
    walk.press(walk.dimension.codes[0])
    for refused in (
        lambda: room.crosstab("arm"),
        lambda: reading.quotations(room, [0]),
        Room(lead, "Ada").unblind,
    ):
        with pytest.raises(BadInput):
            refused()

    Room(lead, "Lead").unblind()
    assert coded(Room(lead, "Lead"))
    with pytest.raises(BadInput, match="seen this sample"):
        passes.Pass(lead, state(lead), "Lead", later=False)


def test_a_coder_elsewhere_codes_spans_of_the_sample_and_they_come_home(lead, tmp_path):
    fill_cells(lead, 1, "A", mark="quarry")
    Room(lead, "Ada").save_theme("Place")
    sampling.draw(lead)
    (tmp_path / "bo").mkdir()
    with Vault.open(path := tmp_path / "bo" / "bo.axle", coders.write_vault(lead, path, "Bo")) as theirs:
        code_words(Room(theirs, "Bo"), "quarry", "place", memo="Why here?")
        exchange.merge(lead, [bundle_of(theirs)])
    assert coded(Room(lead)) == {("Bo", "Place", "quarry", "Why here?")}


def test_the_table_counts_people_and_opens_their_passages(lead):
    fill_cells(lead, 1, "A", mark="quarry")
    sampling.draw(lead)
    for coder in ("Ada", "Bo"):
        code_all(lead, coder)
    reconcile_all(lead)
    Room(lead, "Ada").unblind()
    room = Room(lead, "Ada")
    control = [place for place, each in enumerate(room.corpus.texts) if each.author.arm == "control"][:3]
    for place in control:
        room.code_as(place, 0, 0, "Whole")
    made = room.crosstab("arm")
    assert made.people == {"control": 2, "elicitation": 2}
    assert [(each.people, list(each.places)) for each in made.rows[0][1]] == [(1, control), (0, [])]
    assert [(each.people, len(each.places)) for each in made.rows[1][1]] == [(2, 20), (2, 20)]


def test_any_study_is_read_and_split_by_language(tmp_path):
    with simulated(tmp_path / "lead.axle", "rumours", 3, labelling={"per_person": 2}) as lead:
        assert not Room(lead).corpus.texts
        room = Room(lead, "Ada", practice=True)
        room.code_as(0, 0, 0, "First")
        made = room.crosstab("language")
        assert made.people.keys() <= set(lead.study.language_codes)
        assert sum(each.people for each in made.rows[0][1]) == 1


def test_quotations_respect_consent_verdicts_and_redactions(lead, tmp_path):
    [session] = add_sessions(lead, [1], arm="control", mark="then Zephyrine Okonjo shouted")
    reworded(lead, 2, not_quotable, arm="control", mark="so Okonjo shouted privately")
    reviewer = Reviewer(lead)
    reviewer.at = 1
    start = reviewer.candidate.passage.text.index("Zephyrine")
    reviewer.redact(reviewer.propose(start, start + 16, Category.NAME), Reach.PERSON)
    for reviewer.at, verdict in ((1, Verdict.RELEASE), (2, Verdict.WITHHOLD)):
        reviewer.decide(verdict)
    room = Room(lead, "Ada")
    for place in room.find("shouted"):
        start = room.corpus.texts[place].passage.text.index("konjo")
        room.code_as(place, start, start + 13, "Anger")
    lead.close()

    def run(*words):
        return CliRunner().invoke(axle, ["codes", *map(str, words)], env={"AXLE_PASSPHRASE": PASSPHRASE})

    said = run("quotes", lead.path, "--code", "anger", "--out", tmp_path / "quotes.txt").output
    assert all(
        each in said for each in ("1 quotation.", "be quoted: 12", "from release: 1", "release yet: 10")
    )
    written = (tmp_path / "quotes.txt").read_text(encoding="utf-8")
    assert written.startswith("“…[name] shouted” (P-") and session.id[:5] not in written.casefold()
    assert run("quotes", lead.path, "--search", "privately", "--out", tmp_path / "none.txt").exit_code == 1
    assert run("table", lead.path, "--by", "site").output.split()[-3:] == ["Anger", "2", "(24)"]
