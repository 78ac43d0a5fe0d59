"""Write a sample of every file, with made-up answers, into a new folder named for today's format."""

import json
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from axle_desktop import assets
from axle_desktop.coding import sampling
from axle_desktop.coding.reading.room import Room
from axle_desktop.records.events import Flag
from axle_desktop.release.redactions import Category
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.spreading import Reach
from axle_desktop.release.verdicts import Verdict
from axle_desktop.study import folder
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import migrations
from axle_desktop.workflows import desk, exchange, hosting, recordings, vaults
from tests.speech.test_recordings import spoken_session
from tests.support import playing
from tests.support.coding import code_all, code_words, reconcile_all
from tests.support.speech import speaking_study
from tests.support.vaults import PASSPHRASE, add_sessions, approve_all, scripted_study

MEDIA = {"image": "M06.png", "sound": "M05.mp3"}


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


def with_media(place):
    """A study folder that keeps recordings, and whose first two items have a picture and a sound."""
    folder.create(place, speaking_study(keep_recordings=True))
    items = pd.read_csv(place / "items.csv", dtype=str)
    (place / "media").mkdir()
    for row, (column, name) in enumerate(MEDIA.items()):
        shutil.copy(assets.TEMPLATES / "rumours" / "media" / name, place / "media")
        items.loc[row, [column, "alt_text"]] = name, "A made-up message."
    items.to_csv(place / "items.csv", index=False)
    return folder.load(place)


def make_sealed(work):
    """Media, a recording, a sealed session, signatures, the desk's records and open codes."""
    with vaults.create_lead(
        work / "lead.axle", with_media(work / "study"), work / "key.txt", PASSPHRASE, seal=True
    ) as lead:
        exchange.write_kit(lead, work / "study.axlekit")
        with vaults.create_from_kit(work / "site.axle", work / "study.axlekit", "Bay", PASSPHRASE) as site:
            session = spoken_session(site)
            desk.renumber(site, session.id, "B-17")
            desk.add_note(site, "The power went at noon.")
            exchange.write_bundle(site, work / "site.axlebundle")
            exchange.merge(lead, [work / "site.axlebundle"])
            merged = contents(lead)
            lead.post.confirm(lead.post.laptops()[0])
            recordings.write_down(lead, recordings.listing(lead)[0], "They asked for our papers.")
            code_words(Room(lead, "Ada"), "my papers", "Checks", memo="At a bus stop")
            exchange.write_update(lead, work / "1.axleupdate")
            return {"merged": merged, "lead": contents(lead), "media": dict(lead.study.media)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        expected = make(Path(scratch))
        Path(scratch, "sealed").mkdir()
        expected["sealed"] = make_sealed(Path(scratch, "sealed"))
        out = Path(__file__).with_name(str(migrations.FORMAT))
        shutil.copytree(scratch, out, ignore=shutil.ignore_patterns("*.backups", ".*"))
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), encoding="utf-8")
