"""Two copies of a lead vault, reviewed apart and then merged."""

import shutil

import pytest

from axle_desktop.analysis.exclusions import left_out
from axle_desktop.release.redactions import Category
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import Verdict
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, exclusions
from tests.support.vaults import PASSPHRASE, add_sessions, bundle_of


def judge(vault, place, *verdicts):
    reviewer = Reviewer(vault)
    for verdict in verdicts:
        reviewer.at = place
        reviewer.decide(verdict)


def meet(one, other):
    ours, theirs = bundle_of(one), bundle_of(other)
    assert exchange.merge(one, [theirs]).clean and exchange.merge(other, [ours]).clean


@pytest.fixture
def twin(lead, tmp_path):
    add_sessions(lead, [1])
    judge(lead, 0, Verdict.RELEASE)
    (tmp_path / "elsewhere").mkdir()
    with Vault.open(shutil.copy(lead.path, tmp_path / "elsewhere" / "lead.axle"), PASSPHRASE) as copy:
        yield copy


def test_a_withholding_outlasts_a_busier_copy_until_a_person_decides(lead, twin):
    judge(lead, 0, Verdict.WITHHOLD)
    judge(twin, 0, Verdict.OPEN, Verdict.RELEASE)
    judge(twin, 1, Verdict.RELEASE)
    meet(lead, twin)
    assert Reviewer(lead).verdicts[:2] == Reviewer(twin).verdicts[:2] == [Verdict.WITHHOLD, Verdict.RELEASE]
    judge(twin, 0, Verdict.RELEASE)
    meet(lead, twin)
    assert Reviewer(lead).verdicts[0] is Verdict.RELEASE


def test_a_redaction_outlasts_a_copy_that_made_and_undid_it(lead, twin):
    for vault in (lead, twin):
        (reviewer := Reviewer(vault)).at = 0
        reviewer.redact(
            reviewer.propose(0, 1, Category.NAME if vault is lead else Category.DETAIL), Reach.EVERYONE
        )
    reviewer.undo()
    meet(lead, twin)
    reviewer = Reviewer(twin)
    assert reviewer.hidden(reviewer.candidates[0])[0].start == 0


def test_an_exclusion_outlasts_a_copy_that_made_and_undid_another(lead, twin):
    [session] = lead.sessions.summaries()
    exclusions.exclude(lead, session.id, "Asked not to be counted")
    exclusions.exclude(twin, session.id, "A slip")
    exclusions.include(twin, session.id)
    meet(lead, twin)
    assert left_out(twin.ledgers.all()) == {session.id}
    exclusions.include(twin, session.id)
    assert not left_out(twin.ledgers.all())
