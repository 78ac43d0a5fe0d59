"""Write a sample of every file, with made-up answers, into a new folder named for today's format."""

import json
import shutil
import tempfile
from pathlib import Path

from axle_desktop.coding import sampling
from axle_desktop.records.events import Flag
from axle_desktop.release.redactions import Category
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import Verdict
from axle_desktop.study import folder
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import migrations
from axle_desktop.workflows import exchange, hosting, vaults
from tests.support import playing
from tests.support.coding import code_all, reconcile_all
from tests.support.vaults import PASSPHRASE, add_sessions, approve_all, scripted_study


def contents(vault):
    """In plain values, which no later version of axle's classes can change."""
    sessions = vault.sessions.summaries(every_copy=True)
    return {
        "version": vault.settings.version,
        "sessions": {each.id: list(map(json.loads, vault.sessions.lines(each.copy))) for each in sessions},
        "withdrawn": [each.session for each in vault.tombstones.all()],
        "ledgers": sorted(
            [each.topic, each.author, each.session, len(each.lines)] for each in vault.ledgers.all()
        ),
        "cards": [card.reason for card in vault.cards.decided(True)],
        "declined": len(vault.desk.refusals()),
    }


def make(work):
    folder.create(work / "study", scripted_study())
    with vaults.create_lead(
        work / "lead.axle", folder.load(work / "study"), work / "key.txt", PASSPHRASE
    ) as lead:
        exchange.write_kit(lead, work / "study.axlekit")
        with vaults.create_from_kit(work / "site.axle", work / "study.axlekit", "Hill", PASSPHRASE) as site:
            add_sessions(site, [1], arm="elicitation", mark="Okonjo مرحبا 你好 👩🏽‍🚀")
            [flagged] = add_sessions(site, [2], arm="control")
            hosting.flag(site, flagged.id, Flag.HELPED, True)
            exchange.withdraw(site, add_sessions(site, [3])[0].start.receipt)
            site.desk.count_refusal()
            playing.play(engine := playing.begin(site, "elicitation"), StepKind.ITEMS)
            engine.save_draft(engine.here.page, {"fields": {"rationale": ["Half a thought", False]}})
            exchange.write_bundle(site, work / "site.axlebundle")
            exchange.merge(lead, [work / "site.axlebundle"])
            lead.post.confirm(lead.post.laptops()[0])
            approve_all(lead)
            sampling.draw(lead)
            for coder in ("Ada", "Bo"):
                code_all(lead, coder)
            reconcile_all(lead)
            (reviewer := Reviewer(lead)).redact(reviewer.propose(0, 1, Category.DETAIL), Reach.EVERYONE)
            reviewer.decide(Verdict.RELEASE)
            exchange.write_update(lead, work / "1.axleupdate")
            return {"lead": contents(lead), "site": contents(site), "unfinished": engine.here.session.id}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        expected = make(Path(scratch))
        out = Path(__file__).with_name(str(migrations.FORMAT))
        shutil.copytree(scratch, out, ignore=shutil.ignore_patterns("*.backups", ".*"))
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), encoding="utf-8")
