"""One person's interview. The model works while they read and type, so that they seldom wait for it.

A background thread keeps asking what would be most useful now, given the talk so far and the draft.
Results are kept by the exact text that they came from: a deleted draft can't reach a question.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import regex

from axle_desktop.errors import Cancelled
from axle_desktop.interview.narrative import Narrator
from axle_desktop.interview.questions import Questioner
from axle_desktop.interview.standalone import Passage
from axle_desktop.llm.model import Model, Request
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

PAUSE_SECONDS = 0.4
PAUSE_AFTER_SENTENCE = 0.1
"""The end of a sentence may be the end of the answer, so work on the question begins sooner there."""
FEED_CHARACTERS = 16
"""The draft is read in steps of about this much: four tokens cost only twice as much as one."""
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}")

Turns = tuple[Turn, ...]
Job = Turns | Request | str
"""Word the question after these turns, read this prompt, or edit this sentence."""


@dataclass(frozen=True, repr=False)
class _Scene:
    turns: Turns = ()
    question: ev.Asked | None = None
    draft: str = ""
    edited_at: float = 0.0
    awaited: tuple[Job, ...] = ()
    """What the participant is waiting for right now."""

    @property
    def if_sent(self) -> Turns:
        return (*self.turns, Turn(self.question, self.draft)) if self.question and self.draft else ()


class Interviewer:
    def __init__(self, study: Study, scenario_id: str, model: Model | None) -> None:
        self._study = study
        self._scenario = study.scenario(scenario_id)
        self._model = model
        self._questioner = Questioner(study, scenario_id)
        self._narrator = Narrator(study)
        self._changed = threading.Condition()
        self._scene = _Scene()
        self._skipped = 0.0
        self._done: dict[Job, ev.Asked | str | None] = {}
        self._failed: set[Job] = set()
        self._passages: dict[Turn, Passage] = {}
        self._idle = True
        self._closed = False
        self._thread: threading.Thread | None = None

    def opening(self) -> ev.Asked:
        return ev.Asked(text=self._scenario.opening_question, move=Move.OPEN, source="fixed")

    def prepare(self, turns: Sequence[Turn], question: ev.Asked | None) -> None:
        """Call during consent, with no question, and whenever a question is shown. Returns at once."""
        self.typing(turns, question, "")

    def typing(self, turns: Sequence[Turn], question: ev.Asked | None, draft: str) -> None:
        """Call on every edit. Returns at once."""
        shown = _bare(question) if question and question.move != Move.CLOSE else None
        self._show(_Scene(_plain(turns), shown, draft.strip(), self._now()))

    def reply(self, turns: Sequence[Turn]) -> ev.Asked:
        """The next question or the closing line, within the study's patience whatever the model does."""
        began = time.monotonic()
        plain = _plain(turns)
        asked = self._questioner.scripted(plain)
        if asked.move != Move.CLOSE:
            self._await(plain, (plain,))
            worded = self._done.get(plain)
            asked = worded if isinstance(worded, ev.Asked) else asked
        self.prepare(plain, asked)
        return asked.model_copy(update={"wait_s": time.monotonic() - began})

    def narrative(self, turns: Sequence[Turn]) -> ev.NarrativeDrafted:
        """Sentences that the model hasn't edited within the study's patience stand as they were typed."""
        began = time.monotonic()
        plain = _plain(turns)
        sentences = tuple(self._sentences(plain))
        self._await(plain, sentences)
        edits = {each: edit for each in sentences if isinstance(edit := self._done.get(each), str)}
        self._show(_Scene())
        drafted = self._narrator.assemble(plain, edits)
        return drafted.model_copy(update={"wait_s": time.monotonic() - began})

    def wait_idle(self, timeout: float) -> bool:
        """Let `timeout` seconds pass, skipping those in which the model has nothing to do.

        Returns whether it is idle at the end.
        """
        with self._changed:
            end = self._now() + timeout
            while self._changed.wait_for(lambda: self._idle, end - self._now()):
                to_pause, to_end = self._until_pause(), max(end - self._now(), 0)
                if self._thread is None or self._closed or not to_pause or to_pause > to_end:
                    self._skipped += to_end
                    return True
                self._skipped += to_pause
                self._wake()
            return False

    def close(self) -> None:
        """Stop work, and wipe this person's words here and in the model. The model stays loaded."""
        with self._changed:
            self._closed = True
            self._scene = _Scene()
            self._changed.notify_all()
        if self._thread:
            self._thread.join(2)  # Past that the model is stuck, and the thread wipes when it comes free.

    def _now(self) -> float:
        return time.monotonic() + self._skipped

    def _until_pause(self) -> float:
        scene = self._scene
        pause = PAUSE_AFTER_SENTENCE if _SENTENCE_END.match(scene.draft[-1:]) else PAUSE_SECONDS
        return max(scene.edited_at + pause - self._now(), 0) if scene.draft else 0

    def _wake(self) -> None:
        self._idle = False
        self._changed.notify_all()

    def _show(self, scene: _Scene) -> None:
        with self._changed:
            if self._model is None or self._closed:
                return
            self._scene = scene
            self._wake()
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, args=(self._model,), daemon=True)
                self._thread.start()

    def _await(self, turns: Turns, jobs: tuple[Job, ...]) -> None:
        if self._model is None:
            return
        with self._changed:
            self._failed.clear()
            self._show(_Scene(turns, awaited=jobs))
            self._changed.wait_for(
                lambda: self._closed or all(map(self._is_over, jobs)), self._study.interview.patience_seconds
            )

    def _is_over(self, job: Job) -> bool:
        return job in self._done or job in self._failed

    def _work(self, model: Model) -> None:
        while not self._closed:
            scene, paused = self._scene, not self._until_pause()
            job = next((job for job in self._wanted(scene, paused) if not self._is_over(job)), None)
            if job is not None:
                self._run(job, model)
                continue
            with self._changed:
                if scene is self._scene and not self._closed and paused == (not self._until_pause()):
                    self._idle = True
                    self._changed.notify_all()
                    self._changed.wait_for(
                        lambda: self._closed or not self._idle, self._until_pause() or None
                    )
                    self._idle = False
        model.forget()
        with self._changed:
            for kept in (self._done, self._failed, self._passages):
                kept.clear()
            self._idle = True
            self._changed.notify_all()

    def _wanted(self, scene: _Scene, paused: bool) -> Iterator[Job]:
        """The jobs worth doing, most urgent first."""
        yield from scene.awaited
        if scene.awaited:
            return
        last = len(scene.turns) + 1 >= self._study.interview.answers
        if not last and (scene.question or not scene.turns):
            if paused and scene.if_sent:
                yield scene.if_sent
            else:
                settled = scene.draft[: len(scene.draft) // FEED_CHARACTERS * FEED_CHARACTERS]
                yield self._questioner.reading(
                    scene.turns, scene.question, settled.rpartition(" ")[0] or settled
                )
        yield self._narrator.reading()
        yield from self._sentences(scene.turns)
        if last and scene.if_sent:
            typed = self._narrator.passage(scene.if_sent[-1]).sentences
            yield from typed if paused else typed[:-1]

    def _sentences(self, turns: Turns) -> Iterator[str]:
        for turn in turns:
            if turn not in self._passages:
                self._passages[turn] = self._narrator.passage(turn)
            yield from self._passages[turn].sentences

    def _is_stale(self, job: Job) -> bool:
        scene = self._scene
        if self._closed or scene.awaited:
            return job not in scene.awaited
        return isinstance(job, tuple) and job != scene.if_sent

    def _run(self, job: Job, model: Model) -> None:
        stale: Callable[[], bool] = partial(self._is_stale, job)
        complete = partial(model.complete, cancelled=stale)
        result: ev.Asked | str | None = None
        failed = False
        try:
            if isinstance(job, Request):
                complete(job)
            elif isinstance(job, str):
                result = self._narrator.edit(job, complete)
            else:
                result = self._questioner.worded(job, complete)
        except Cancelled:
            return
        except (
            Exception
        ):  # Whatever went wrong, the scripted question or the person's own sentence stands in.
            failed = True
        with self._changed:
            if failed:
                self._failed.add(job)
            else:
                self._done[job] = result
            self._changed.notify_all()


def _bare(question: ev.Asked) -> ev.Asked:
    """Without its timings, which would make the same question look like another."""
    return ev.Asked(text=question.text, move=question.move, axis=question.axis, source=question.source)


def _plain(turns: Sequence[Turn]) -> Turns:
    return tuple(Turn(_bare(turn.question), turn.answer and turn.answer.strip()) for turn in turns)
