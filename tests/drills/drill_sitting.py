import os
import random
import signal
import subprocess
import time
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

import pytest
from PySide6.QtCore import QTimer

from axle_desktop.llm.worker import Worker
from axle_desktop.records import events as ev
from axle_desktop.records.log import Outcome
from axle_desktop.session.engine import LoadedModel
from axle_desktop.stopwatch import LONGEST_TICK
from axle_desktop.study.stages import StepKind
from axle_desktop.vault import places
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import doctor, exchange
from tests.drills.rig import report, rounds, switch
from tests.support import playing
from tests.support.recordings import ANSWERS
from tests.support.sitting import Sitting, type_into
from tests.support.vaults import PASSPHRASE, bundle_of, prose


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "hung"])
def drill_model(lead, tiny_gguf, blow):
    rng, sessions = random.Random(blow), rounds(10, 1)
    with Worker(tiny_gguf) as worker:
        worker.ready()
        worker.stall_seconds = 3
        for _ in range(sessions):
            engine = playing.begin(lead, "elicitation", model=LoadedModel(tiny_gguf, worker))
            playing.play(engine, StepKind.INTERVIEW)
            for _ in range(rng.randrange(9)):
                playing.step(engine)
            with suppress(ProcessLookupError):
                os.kill(worker.pid, blow)
            session = playing.play(engine)
            engine.close()
            assert tuple(turn.answer for turn in session.turns) == ANSWERS
            assert len(session.all(ev.Asked)) == 6 and "coastal town" in session.narrative
            worker.ready()
        assert worker.restarts >= sessions
    report(f"model sent {blow.name}: {sessions} sessions ended whole, and the model came back")


def drill_clock_set_back_a_year(lead, laptop):
    hill = laptop("Hill")
    playing.play(engine := playing.begin(hill), StepKind.ITEMS)
    hill.back_up()
    earlier, right = bundle_of(hill), datetime.now().astimezone()
    switch("clock_shift").value = -365 * 24 * 3600
    try:
        assert "too early" in doctor.clock(datetime.now().astimezone(), right).detail
        session = playing.play(engine)
        hill.back_up()
        later = bundle_of(hill)
    finally:
        switch("clock_shift").value = 0
    assert session.events[-1].at < session.start.at
    outcomes = [each.sessions for each in exchange.merge(lead, [later, earlier]).files]
    assert outcomes == [{Outcome.NEW: 1}, {Outcome.ALREADY_HAD: 1}]
    assert lead.post.laptops()[0].bundle_file == later.name
    with Vault.peek(places.backups(hill.path)[0], PASSPHRASE) as newest:
        assert newest.sessions.get(session.id) == lead.sessions.get(session.id) == session
    report("clock set back a year: the session, the newest backup and the latest bundle are all right")


def drill_sleep_in_the_middle_of_an_item(person, qtbot, lead):
    sitting = Sitting.begin(person, lead, arm="control").until(StepKind.ITEMS)
    qtbot.waitUntil(lambda: sitting.screen.page.stopwatch.read() > 0.5)
    asleep, began = LONGEST_TICK + 1, time.monotonic()
    own = os.getpid()
    subprocess.run(f"kill -STOP {own}; sleep {asleep}; kill -CONT {own}", shell=True, check=True)
    sitting.step()
    timed = sitting.engine.here.session.labels[0].seconds
    assert 0 < timed < time.monotonic() - began - asleep + 5
    report(f"asleep for {asleep:.0f} s in an item, which was timed at {timed:.1f} s")


def drill_an_answer_of_ten_thousand_words(person, qtbot, lead, smollm_360m):
    rng = random.Random(0)
    answer = " ".join(f"I remember {prose(rng, 18).lower()}" for _ in range(500))
    with Worker(smollm_360m) as worker:
        model = LoadedModel(smollm_360m, worker)
        sitting = Sitting.begin(person, lead, arm="elicitation", model=model, answers=("", *ANSWERS[1:]))
        sitting.until(StepKind.INTERVIEW)
        type_into(qtbot, sitting.screen.page.fields["text"], answer)
        beats, pulse = [], QTimer(interval=10)
        pulse.timeout.connect(lambda: beats.append(time.monotonic()))
        pulse.start()
        for key in " And that is all.":
            qtbot.keyClick(sitting.screen.page.fields["text"].box, key)
            qtbot.wait(50)
        session = sitting.until(rounds(StepKind.ITEMS, StepKind.NARRATIVE)).engine.here.session
        pulse.stop()
        sitting.engine.close()
        assert worker.restarts == 0
    assert session.turns[0].answer == f"{answer} And that is all."
    assert len(session.last(ev.NarrativeDrafted).text.split()) > 10_000
    longest = max(after - before for before, after in pairwise(beats))
    report(
        f"10,000 words: stored whole, no restart of the model; the window's longest pause was {longest:.2f} s"
    )
