"""What is kept of a person's voice, and where it goes."""

import shutil
import zipfile

import pandas as pd
import pytest

from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.errors import BadInput
from axle_desktop.records import events as ev
from axle_desktop.records import spoken
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.session.speaking import Said, mode_of, number_in
from axle_desktop.speech import tape
from axle_desktop.speech.sound import SECOND
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import places
from axle_desktop.workflows import analyse, backups, exchange, recordings, releasing, vaults
from axle_desktop.workflows.export import export
from tests.release.test_redacting import pass_all
from tests.support import playing
from tests.support.leaks import decrypted_pages, files_holding
from tests.support.speech import noises, recorded, speaking_study
from tests.support.vaults import PASSPHRASE, bundle_of, make_lead, merged

WORDS = "They asked for my papers."


@pytest.fixture
def lead(tmp_path):
    with make_lead(tmp_path / "lead.axle", speaking_study(keep_recordings=True)) as vault:
        yield vault


def at_the_interview(vault, **consent):
    """In a session that counts, so whichever arm comes first is stopped until one has an interview."""
    while True:
        engine = Engine(vault, vault.versions.current, Setup("A"), None)
        engine.consent(**consent)
        if engine.here.session.start.arm == "elicitation":
            playing.play(engine, StepKind.INTERVIEW)
            return engine
        engine.submit(ev.Stopped())


def spoken_session(vault):
    engine = at_the_interview(vault, may_record=True)
    engine.submit(ev.Answered(text=WORDS), {"text": [recorded(engine, WORDS)]})
    session = playing.play(engine)
    assert engine.finish() == []
    return session


def voices(folder):
    return files_holding(folder, "axle recording 1")


@pytest.mark.parametrize(
    ("answer", "mode"),
    [
        ("they asked for my papers", "spoken"),
        (f"{WORDS} Twice.", "both"),
        ("Nothing", "typed"),
        ("", "typed"),
    ],
)
def test_the_mode_follows_from_what_is_left_of_the_spoken_words(answer, mode):
    assert mode_of(answer, [Said(words=WORDS, model="whisper-tiny")]) == mode


def test_a_number_is_taken_from_its_sentence_only_when_there_is_one():
    assert [number_in(each) for each in (" About 12 years.", " 2.5.", " 3 or 4")] == ["12", "2.5", "3 or 4"]
    assert number_in(" 25. 25.") == "25"


def test_a_tape_is_small_and_unreadable_and_a_kill_costs_only_its_end(tmp_path):
    own, sound = tape.Tape(path := tmp_path / "take", key := "ab" * 32), noises()["music"]
    for at in range(0, len(sound), SECOND // 20):
        own.add(sound[at : at + SECOND // 20])
    left = path.read_bytes()
    assert len(tape.sound_of(left, key)) >= len(sound) - 2 * SECOND
    assert len(tape.sound_of(left[:-5], key)) >= len(sound) - 3 * SECOND
    own.close()
    content = path.read_bytes()
    assert len(tape.sound_of(content, key)) == len(sound) > 8 * len(content)
    assert b"Ogg" not in content and tape.sound_of(content, "cd" * 32) == b""


def test_no_recording_is_stored_without_its_own_consent(lead):
    engine = at_the_interview(lead)
    with pytest.raises(BadInput, match="a recording"):
        engine.submit(ev.Answered(text=WORDS), {"text": [recorded(engine, WORDS)]})
    with pytest.raises(BadInput, match="aloud"):
        at_the_interview(lead, witnessed=True)


def test_the_recording_of_an_answer_that_was_cleared_or_declined_is_deleted(lead):
    engine = at_the_interview(lead, may_record=True)
    for event in (ev.Answered(text="Something else"), ev.Answered()):
        engine.submit(event, {"text": [take := recorded(engine, WORDS)]})
        engine.speaking.discard([take])
        playing.step(engine)
    assert not list(spoken.answers(engine.here.session)) and not voices(lead.path.parent)


@pytest.mark.parametrize("seal", [False, True])
def test_a_recording_travels_in_the_bundle_and_a_withdrawal_erases_it_everywhere(
    lead, laptop, tmp_path, seal
):
    site = laptop("north")
    site.change(seal=seal)
    session = spoken_session(site)
    [kept] = spoken.recordings(session)
    copies = [site.path, *places.backups(site.path)]
    assert all((kept.key.encode() in decrypted_pages(each, PASSPHRASE)) != seal for each in copies[:2])
    (stick := tmp_path / "stick").mkdir()
    shutil.move(bundle_of(site), bundle := stick / "north.axlebundle")
    assert exchange.merge(lead, [stick]).troubles == []
    [found] = recordings.listing(lead)
    assert (found.answer.text, found.answer.passage) == (WORDS, "answer:1")
    assert recordings.playback(lead, found).seconds == 1

    for vault in (site, lead):
        exchange.withdraw(vault, session.start.receipt)
    merged(lead, bundle)
    assert voices(tmp_path) == [bundle]
    for each in (lead.path, site.path, *places.backups(lead.path), *places.backups(site.path)):
        assert kept.key.encode() not in decrypted_pages(each, PASSPHRASE)


def test_a_damaged_recording_is_reported_and_holds_up_no_words(lead, laptop):
    session = spoken_session(site := laptop("north"))
    content = bytearray((bundle := bundle_of(site)).read_bytes())
    content[content.index(b"axle recording 1") + 100] ^= 1
    bundle.write_bytes(content)
    assert "missing or damaged" in merged(lead, bundle).summary and lead.sessions.get(session.id)
    with pytest.raises(BadInput, match="Merge its laptop's bundle again"):
        recordings.playback(lead, recordings.listing(lead)[0])
    assert not merged(lead, bundle_of(site)).set_aside
    assert recordings.playback(lead, recordings.listing(lead)[0]).seconds == 1
    bundle.write_bytes(content[:-50])
    assert "cut short" in merged(lead, bundle).refusal


def test_a_lost_laptops_recordings_come_back_from_its_second_drive_and_a_wipe_leaves_none(laptop, tmp_path):
    site = laptop("north")
    (drive := tmp_path / "drive").mkdir()
    backups.use_drive(site, drive)
    session = spoken_session(site)
    (new := tmp_path / "new").mkdir()
    restored, _ = backups.restore(new / "site.axle", PASSPHRASE, drive)
    assert restored.shelf.whole(session.id, spoken.recordings(session)[0])
    vaults.wipe(restored)
    assert not voices(new) and not voices(drive)


def test_a_transcript_stands_beside_the_original_and_neither_it_nor_a_key_is_released(lead, tmp_path):
    [kept] = spoken.recordings(spoken_session(lead))
    for text in ("A first try.", "They asked for Jamal's papers."):
        recordings.write_down(lead, recordings.listing(lead)[0], text)
    export(lead.dataset(), "csv", tmp_path / "csv")
    [row] = pd.read_csv(tmp_path / "csv" / "spoken.csv").to_dict("records")
    assert (row["text"], row["transcript"], row["speech_model"]) == (WORDS, text, "whisper-tiny")
    assert not files_holding(tmp_path / "csv", kept.key)
    pass_all(releasing.begin_review(lead))
    export(lead.dataset(), "release", release := tmp_path / "release.zip")
    with zipfile.ZipFile(release) as packed:
        content = b"".join(map(packed.read, packed.namelist()))
    assert b"I thought about it" in content
    assert not any(each.encode() in content for each in (kept.key, kept.name, "Jamal", "axle recording"))


def test_quick_speech_is_not_very_fast_and_the_report_compares_the_modes(lead):
    engine = at_the_interview(lead)
    playing.play(engine, StepKind.ITEMS)
    for speaks in (True, False):
        label = playing.action(engine).model_copy(update={"seconds": 25})
        take = Said(words=label.rationale, seconds=22, model="whisper-tiny")
        engine.submit(label, {"rationale": [take] * speaks})
    playing.play(engine)
    tables = tabulate(lead.dataset())
    assert tables.annotations[["input_mode", "fast"]][:2].values.tolist() == [
        ["spoken", False],
        ["typed", True],
    ]
    assert tables.sessions.input_mode.dropna().tolist() == ["both"]
    report = analyse.report_on(analyse.read(lead.dataset())).report
    assert "Typed and spoken answers" in [each.title for each in report.sections]
    numbers = report.findings.numbers()
    assert (numbers["modes.items.spoken.seconds"], numbers["modes.items.typed.answers"]) == (25, 9)
