import csv
import io
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from axle_desktop.errors import BadInput
from axle_desktop.records import events as ev
from axle_desktop.release import spreading
from axle_desktop.release.marking.finder import Finder
from axle_desktop.release.redactions import Category, Redactor
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import Verdict
from axle_desktop.study import templates
from axle_desktop.workflows import exchange
from axle_desktop.workflows.export import export
from tests.support.coding import not_quotable, reworded
from tests.support.vaults import add_sessions

FINDER = Finder(templates.study(), ["Northgate"])


def redacted(phrase, text, category=Category.NAME):
    return Redactor(spreading.redactions(phrase, category, Reach.EVERYONE, "here", FINDER.is_common)).apply(
        text
    )


def propose(reviewer, phrase, category=Category.NAME):
    reviewer.at = next(
        place for place, candidate in enumerate(reviewer.candidates) if phrase in candidate.passage.text
    )
    start = reviewer.candidate.passage.text.index(phrase)
    return reviewer.propose(start, start + len(phrase), category)


def redact(reviewer, phrase, category=Category.NAME, reach=Reach.EVERYONE):
    return reviewer.redact(propose(reviewer, phrase, category), reach)


def pass_all(reviewer):
    with reviewer.vault.transaction():
        while Verdict.OPEN in reviewer.verdicts:
            reviewer.at = reviewer.verdicts.index(Verdict.OPEN)
            reviewer.decide(Verdict.RELEASE)


def release(vault, folder):
    export(vault.dataset(), "release", folder / "release.zip")
    with zipfile.ZipFile(folder / "release.zip") as archive:
        assert {each.date_time[0] for each in archive.infolist()} == {1980}
        return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def rows(files, name):
    return list(csv.DictReader(io.StringIO(files[f"{name}.csv"], newline="")))


@pytest.mark.parametrize(
    ("phrase", "text", "result"),
    [
        (
            "María López",
            "MARIA  LOPEZ, maría's, Lo\u0301pez and Marias",
            "[name], [name]'s, [name] and [name]",
        ),
        (
            "María López",
            "marialopez88@x.org, @LopezFamily, maria_l",
            "[name]88@x.org, @[name]Family, [name]_l",
        ),
        ("Isa", "It is a visa for Isa.", "It is a visa for [name]."),
        ("Will Smith", "Will said he will, as did Smith.", "[name] said he will, as did [name]."),
        ("Dr. de la Cruz", "A dr, de facto. Ask Cruz.", "A dr, de facto. Ask [name]."),
        ("O’Neill", "O'Neill, ONeill, o neill", "[name], [name], [name]"),
        ("Amina", "Ａｍｉｎａ and Am\u200bina 😀Amina", "[name] and [name] 😀[name]"),
        ("王小明", "我和王小明去了", "我和[name]去了"),
        ("أحمد", "قلت لاحمد وأَحْمَد", "قلت ل[name] و[name]"),
        ("Işık", "IŞIK, isik", "[name], [name]"),
        (
            "07700 900123",
            "07700-900-123 or 07700900123, not 107700900123",
            "[name] or [name], not 107700900123",
        ),
    ],
)
def test_a_redaction_covers_other_spellings_and_nothing_else(phrase, text, result):
    assert redacted(phrase, text) == result


@given(st.lists(st.text(max_size=12), max_size=6), st.sampled_from(["Zephyrine", "zephyrine", "ZÉPHYRINE"]))
def test_a_redacted_word_survives_no_surroundings(pieces, spelling):
    assert "phyrine" not in redacted("Zephyrine", f" {spelling} ".join(["", *pieces, ""])).casefold()


def test_a_redacted_name_is_nowhere_in_the_release(lead, tmp_path):
    def in_questions(event):
        return isinstance(event, ev.Asked) and {"text": "What did ZEPHYRINE say?"}

    first = reworded(lead, 1, in_questions, arm="elicitation", mark="Ask Zéphyrine Okonjo.", site="Northgate")
    add_sessions(lead, [2], arm="control", mark="zephyrine's cousin okonjo", site="Northgate")
    reviewer = Reviewer(lead)
    pass_all(reviewer)
    assert "Zéphyrine" in release(lead, tmp_path)["turns.csv"]
    assert redact(reviewer, "Zéphyrine Okonjo") == len(reviewer.candidates) - 2
    add_sessions(lead, [3], mark="and Okonjo")
    pass_all(Reviewer(lead))
    files = release(lead, tmp_path)
    everything = "".join(files.values()).casefold()
    for secret in ("phyrine", "okonjo", "northgate", "2026", first.id[:8], first.start.receipt.casefold()):
        assert secret not in everything
    assert all("[name]" in row["rationale"] for row in rows(files, "annotations"))
    assert any("Ask [name]." in row["narrative"] for row in rows(files, "participants"))
    assert [row["participant"] for row in rows(files, "participants")] == ["R001", "R002", "R003"]
    assert lead.sessions.get(first.id) == first


def test_only_passed_text_of_quotable_people_is_released(lead, tmp_path):
    add_sessions(lead, [1], arm="control")
    reworded(lead, 2, not_quotable, mark="unwilling")
    [excluded] = add_sessions(lead, [3], mark="excluded")
    add_sessions(lead, [4], mark="rehearsed", practice=True)
    with pytest.raises(BadInput, match="nothing to release"):
        release(lead, tmp_path)
    pass_all(Reviewer(lead))
    lead.ledgers.append("exclusion", "x", excluded.id, {"revision": 1, "excluded": True})
    reviewer = Reviewer(lead)
    for reviewer.at, verdict in ((2, Verdict.WITHHOLD), (3, Verdict.OPEN)):
        reviewer.decide(verdict)
    files = release(lead, tmp_path)
    assert [bool(row["rationale"]) for row in rows(files, "annotations")] == [False, False] + [True] * 8
    assert "1 of the study's 3" in files["data-statement.md"]
    assert "11 are released (0 with redactions), 1 withheld and 1 not" in files["data-statement.md"]


def test_a_redaction_outlives_the_withdrawal_of_the_person_who_first_used_it(lead, tmp_path):
    [source] = add_sessions(lead, [1], mark="Okonjo")
    add_sessions(lead, [2], mark="okonjo")
    redact(Reviewer(lead), "Okonjo")
    add_sessions(lead, [3], mark="OKONJO")
    pass_all(Reviewer(lead))
    exchange.withdraw(lead, source.start.receipt)
    files = release(lead, tmp_path)
    assert "okonjo" not in "".join(files.values()).casefold()
    assert len(rows(files, "participants")) == 2


def test_putting_words_back_reopens_their_passages(lead):
    add_sessions(lead, [1], arm="control", mark="Okonjo")
    reviewer = Reviewer(lead)
    redact(reviewer, "Okonjo")
    pass_all(reviewer)
    [(scope, _)] = reviewer.review.redactions.items()
    reviewer.put_back(scope)
    assert reviewer.verdicts == Reviewer(lead).verdicts
    assert reviewer.verdicts.count(Verdict.OPEN) == 12


def test_a_verdict_does_not_pass_to_other_words(lead):
    def longer(event):
        return isinstance(event, ev.Reflected) and {"text": "Other words."}

    add_sessions(lead, [1], arm="control")
    pass_all(Reviewer(lead))
    other = reworded(lead, 1, longer, arm="control")
    lead.merge_session(type(other)((*other.events, ev.Flagged(flag="helped"))))
    assert Reviewer(lead).verdicts.count(Verdict.OPEN) == 1


def test_an_age_is_redacted_only_in_its_own_persons_text(lead):
    add_sessions(lead, [1, 2], arm="control", mark="I am 34")
    assert redact(Reviewer(lead), "34", Category.AGE) == 12


def test_a_redaction_shows_what_else_it_would_change_and_goes_only_as_far_as_chosen(lead):
    add_sessions(lead, [1, 2], arm="control", mark="Okonjo came")
    reviewer = Reviewer(lead)
    proposal = propose(reviewer, "Okonjo")
    assert Counter(each.reach for each in proposal.changes) == {Reach.PERSON: 11, Reach.EVERYONE: 12}
    assert all(each.excerpt.endswith("⟦Okonjo⟧ came") for each in proposal.changes)
    assert not lead.ledgers.all()
    for reach, count in ((Reach.PASSAGE, 1), (Reach.PERSON, 12), (Reach.EVERYONE, 24)):
        reviewer.redact(proposal, reach)
        again = Reviewer(lead)
        assert sum(bool(again.hidden(each)) for each in again.candidates) == count
        assert len(propose(again, "Okonjo").changes) == 24 - count


def test_a_common_word_never_spreads_but_is_marked_in_its_authors_other_text(lead):
    add_sessions(lead, [1], arm="control", mark="at Home Depot, with hope")
    add_sessions(lead, [2], arm="control", mark="Home is a depot of hope")
    reviewer = Reviewer(lead)
    assert redact(reviewer, "Home Depot") == 12
    assert propose(reviewer, "with hope").widest is Reach.EVERYONE
    end = len(reviewer.candidate.passage.text)
    proposal = reviewer.propose(end - 1, end)
    assert (proposal.widest, proposal.changes, reviewer.redact(proposal, Reach.EVERYONE)) == (
        Reach.PASSAGE,
        (),
        1,
    )
    for candidate in reviewer.candidates:
        text, theirs = candidate.passage.text, candidate.person == reviewer.candidate.person
        marked = {text[each.start : each.end] for each in reviewer.marks(candidate)}
        assert theirs or not reviewer.hidden(candidate)
        if "hope" in text and candidate is not reviewer.candidate:
            assert ("hope" in marked) == theirs


def test_a_person_keeps_one_pseudonym_within_an_authors_text(lead, tmp_path):
    def ending(event):
        return isinstance(event, ev.Reflected) and {"text": "Wanjiru left, then Okonjo. Zephyrine rang."}

    reworded(lead, 1, ending, arm="control", mark="Zephyrine Okonjo met Wanjiru")
    reviewer = Reviewer(lead)
    for name in ("Zephyrine Okonjo", "Wanjiru"):
        redact(reviewer, name)
    pass_all(reviewer)
    files = release(lead, tmp_path)
    assert all(row["rationale"].endswith("[name] met [name 2]") for row in rows(files, "annotations"))
    assert rows(files, "participants")[0]["reflection"] == "[name 2] left, then [name]. [name] rang."


def test_a_withdrawal_leaves_no_part_of_a_name_that_only_that_person_wrote(lead):
    [gone] = add_sessions(lead, [1], arm="control", mark="Zephyrine Okonjo")
    add_sessions(lead, [2], arm="control", mark="okonjo")
    redact(Reviewer(lead), "Zephyrine Okonjo")
    exchange.withdraw(lead, gone.start.receipt)
    left = "".join(line for ledger in lead.ledgers.all() for line in ledger.lines).casefold()
    assert "okonjo" in left and "zephyrine" not in left
