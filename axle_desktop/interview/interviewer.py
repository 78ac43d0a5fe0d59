"""One person's interview. The model works while they read and type, so that they seldom wait for it.

A background thread has a question ready from what has been typed so far. After Send, that question is asked
only if every word that it came from is still there, and the model finds that it suits the whole answer.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from axle_desktop.errors import Cancelled
from axle_desktop.interview import drafts
from axle_desktop.interview.narrative import Narrator, Retold
from axle_desktop.interview.questions import questioner_for
from axle_desktop.interview.script import Candidate, Situation
from axle_desktop.llm.model import Complete, Completion, Model, Request
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

PAUSE_SECONDS = 0.5
"""After so long without a key, the draft is treated as the finished answer."""

Turns = tuple[Turn, ...]


@dataclass(frozen=True, repr=False)
class _Job:
    """A method of the interviewer, to be run on the background thread."""

    work: Callable[[Turns, Complete], object]
    about: Turns = ()
    """The turns that it works on. The last one's answer may be a draft."""


@dataclass(frozen=True, repr=False)
class _Scene:
    turns: Turns = ()
    question: ev.Asked | None = None
    draft: str = ""
    edited_at: float = 0.0
    awaited: tuple[_Job, ...] = ()
    """What the participant is waiting for right now."""

    def answered(self, answer: str) -> Turns:
        assert self.question is not None
        return (*self.turns, Turn(self.question, answer))


class Interviewer:
    def __init__(self, study: Study, scenario_id: str, model: Model | None) -> None:
        self._study = study
        self._scenario = study.scenario(scenario_id)
        self._model = model
        self._questioner = questioner_for(study, scenario_id)
        self._narrator = Narrator(study)
        self._changed = threading.Condition()
        self._scene = _Scene()
        self._skipped = 0.0
        self._done: dict[_Job, object] = {}
        self._failed: set[_Job] = set()
        self._completions: dict[Request, Completion] = {}
        self._ready: list[Candidate] = []
        """Questions that were written from drafts, the latest first."""
        self._unchecked: list[Candidate] = []
        self._dropped: list[Candidate] = []
        """Ready questions that were answered or corrected, each with the draft that did so."""
        self._idle = True
        self._closed = False
        self._thread: threading.Thread | None = None

    def opening(self) -> ev.Asked:
        return ev.Asked(text=self._scenario.opening_question, move=Move.OPEN, source="fixed")

    def prepare(self, turns: Sequence[Turn], question: ev.Asked | None) -> None:
        """Call during consent, with no question, and whenever a question is shown. Returns at once."""
        self.typing(turns, question, "")

    def typing(
        self, turns: Sequence[Turn], question: ev.Asked | None, draft: str, *, paused: bool = False
    ) -> None:
        """Call on every edit. Returns at once. `paused` is as if no key had been pressed for a while."""
        shown = self._bare(question) if question and question.move != Move.CLOSE else None
        self._show(_Scene(self._plain(turns), shown, draft.lstrip(), self._now() - paused * PAUSE_SECONDS))

    def reply(self, turns: Sequence[Turn]) -> ev.Asked:
        """The next question or the closing line, within the study's patience whatever the model does."""
        began = time.monotonic()
        plain = self._plain(turns)
        asked = None
        if len(plain) < self._study.interview.answers:
            [asked] = self._await(plain, _Job(self._ask, plain))
        situation = self._questioner.situation(plain, self._recall)
        if not isinstance(asked, ev.Asked):
            asked = self._questioner.scripted(situation)
        self.prepare(plain, asked)
        # A line to each, since recordings of the script are found by paragraph.
        shown = "\n".join([*situation.plan.remark, asked.text])
        return asked.model_copy(update={"text": shown, "wait_s": time.monotonic() - began})

    def narrative(self, turns: Sequence[Turn]) -> ev.NarrativeDrafted:
        """Sentences that the model hasn't edited within the study's patience stand as they were typed."""
        began = time.monotonic()
        plain = self._plain(turns)
        results = self._await(plain, *(_Job(self._retell, (turn,)) for turn in plain))
        self._show(_Scene())
        retold = [
            result if isinstance(result, list) else self._narrator.retell(turn, self._recall)
            for turn, result in zip(plain, results, strict=True)
        ]
        drafted = self._narrator.assemble(retold)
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

    def _bare(self, question: ev.Asked) -> ev.Asked:
        """Without what was said before it, or its timings, which would make it look like another."""
        words = self._study.interview.without_remarks(question.text)
        return ev.Asked(text=words, move=question.move, axis=question.axis, source=question.source)

    def _plain(self, turns: Sequence[Turn]) -> Turns:
        return tuple(Turn(self._bare(turn.question), turn.answer and turn.answer.strip()) for turn in turns)

    def _wanted(self, scene: _Scene, paused: bool) -> Iterator[_Job]:
        """The jobs worth doing, most urgent first."""
        if scene.awaited:
            yield from scene.awaited
            return
        last = len(scene.turns) + 1 >= self._study.interview.answers
        draft = scene.draft.strip() if scene.question else ""
        settled = drafts.settled(scene.draft) if draft else ""
        # Send may follow a full stop sooner than a pause does.
        ended = paused or drafts.ends_a_sentence(draft)
        if not last:
            yield _Job(self._warm_questioner)
        if draft and not last:
            basis = drafts.basis(scene.draft, self._study.interview.thin_words)
            if ended:
                yield _Job(self._confirm, scene.answered(draft))
            if paused:
                yield _Job(self._write, scene.answered(draft))
            elif basis:
                yield _Job(self._write, scene.answered(basis))
            if settled and not paused:
                yield _Job(self._follow, scene.answered(settled))
        yield _Job(self._warm_narrator)
        yield from (_Job(self._retell, (turn,)) for turn in scene.turns)
        if settled and not last:
            yield _Job(self._read_ahead, scene.answered(settled))
        if last and draft and ended:
            yield _Job(self._retell, scene.answered(draft)[-1:])
        elif last and settled:
            yield _Job(self._follow_last, scene.answered(settled)[-1:])

    def _warm_questioner(self, _: Turns, complete: Complete) -> None:
        complete(self._questioner.reading())
        for checker in self._questioner.checkers:
            checker.is_able(complete)

    def _warm_narrator(self, _: Turns, complete: Complete) -> None:
        complete(self._narrator.reading())
        self._narrator.checker.is_able(complete)

    def _write(self, turns: Turns, complete: Complete) -> None:
        """Make a question ready from a draft."""

        def keeping_up(request: Request) -> Completion:
            """Writing takes several steps, and Send may come between any two."""
            scene = self._scene
            settled = drafts.settled(scene.draft) if scene.question else ""
            if settled and request not in self._completions:
                self._follow(scene.answered(settled), complete)
            return complete(request)

        situation = self._questioner.situation(
            turns, complete, finished=drafts.ends_a_sentence(turns[-1].answer)
        )
        for candidate in self._questioner.candidates(situation, keeping_up, self._ruled_out(situation)):
            self._unchecked = [candidate]
            fits = self._questioner.fits(candidate, keeping_up)
            self._unchecked = []
            if fits:
                self._ready.insert(0, candidate)
                return

    def _follow(self, turns: Turns, complete: Complete) -> None:
        """Read a draft as it grows, so that little is left to read after Send."""
        situation = self._questioner.situation(turns, complete, finished=False)
        self._questioner.listener.follow(turns[-1].answer or "", complete)
        if candidate := self._offer(situation):
            self._questioner.follow(candidate, situation, complete)

    def _read_ahead(self, turns: Turns, complete: Complete) -> None:
        """Read a draft for the next question that is written from it."""
        situation = self._questioner.situation(turns, complete, finished=False)
        self._questioner.read_ahead(situation.subject, complete)

    def _offer(self, situation: Situation) -> Candidate | None:
        """The latest question to pass its check; else one whose check was cut short; else a scripted one."""
        ranked = sorted((*self._ready, *self._unchecked), key=lambda each: each.scripted)
        return next((each for each in ranked if each.outlives(situation)), None)

    def _confirm(self, turns: Turns, complete: Complete) -> ev.Asked | None:
        """A ready question, if it suits the whole answer."""
        questioner = self._questioner
        situation = questioner.situation(turns, complete)
        ready = self._offer(situation)
        if ready and questioner.fits(ready, complete):
            fits = questioner.still_fits(ready, situation, complete)
            if fits:
                return ready.asked
            if fits is not None:
                self._dropped.append(replace(ready, situation=situation))
        return None

    def _ruled_out(self, situation: Situation) -> list[ev.Asked]:
        """Half a sentence often passes for an answer, so it rules nothing out once they have typed on."""
        return [
            each.asked
            for each in self._dropped
            if each.outlives(situation)
            and (
                each.situation.subject == situation.subject or drafts.ends_a_sentence(each.situation.subject)
            )
        ]

    def _ask(self, turns: Turns, complete: Complete) -> ev.Asked:
        if ready := self._confirm(turns, complete):
            return ready
        situation = self._questioner.situation(turns, complete)
        return self._questioner.worded(situation, complete, self._ruled_out(situation))

    def _retell(self, turns: Turns, complete: Complete) -> list[Retold]:
        return self._narrator.retell(turns[-1], complete)

    def _follow_last(self, turns: Turns, complete: Complete) -> None:
        self._narrator.follow(turns[-1], complete)

    def _recall(self, request: Request) -> Completion:
        """What the model has already replied to a request, without asking it."""
        return self._completions.get(request, Completion(whole=False))

    def _complete(self, model: Model, job: _Job, request: Request) -> Completion:
        if request in self._completions:
            return self._completions[request]
        if self._is_stale(job) or self._gives_way(job):
            raise Cancelled
        completion = model.complete(request, partial(self._is_stale, job))
        if request.choices or request.max_tokens:
            self._completions[request] = completion
        return completion

    def _gives_way(self, job: _Job) -> bool:
        """Whether retelling should stop between two requests, because the next question needs work."""
        if job.work != self._retell:
            return False
        wanted = self._wanted(self._scene, not self._until_pause())
        return job != next((each for each in wanted if not self._is_over(each)), None)

    def _is_stale(self, job: _Job) -> bool:
        scene = self._scene
        if self._closed or scene.awaited:
            return job not in scene.awaited
        if job.work == self._write:
            basis = job.about[-1].answer or ""
            outgrown = drafts.is_outgrown(basis, scene.draft, self._study.interview.thin_words)
            return outgrown or job.about[:-1] != scene.turns or not scene.draft.startswith(basis)
        return False

    def _now(self) -> float:
        return time.monotonic() + self._skipped

    def _until_pause(self) -> float:
        scene = self._scene
        return max(scene.edited_at + PAUSE_SECONDS - self._now(), 0) if scene.draft else 0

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

    def _await(self, turns: Turns, *jobs: _Job) -> list[object]:
        """Each job's result, or `None` if it failed or the study's patience ran out."""
        with self._changed:
            if self._model is not None:
                self._failed.clear()
                self._show(_Scene(turns, awaited=jobs))
                patience = self._study.interview.patience_seconds
                self._changed.wait_for(lambda: self._closed or all(map(self._is_over, jobs)), patience)
            return [self._done.get(job) for job in jobs]

    def _is_over(self, job: _Job) -> bool:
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
            questions = (self._ready, self._unchecked, self._dropped)
            for kept in (self._done, self._failed, self._completions, *questions):
                kept.clear()
            self._idle = True
            self._changed.notify_all()

    def _run(self, job: _Job, model: Model) -> None:
        try:
            self._done[job] = job.work(job.about, partial(self._complete, model, job))
        except Cancelled:
            return
        except Exception:  # Whatever went wrong, a scripted question or the person's own sentence stands in.
            self._failed.add(job)
        with self._changed:
            self._changed.notify_all()
