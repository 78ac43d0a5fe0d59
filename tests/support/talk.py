"""Holding an interview without a session, and a stand-in model for testing the rules."""

import threading

from axle_desktop.errors import Cancelled
from axle_desktop.llm.model import Completion, Lane, never
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.defaults import default_prompts
from axle_desktop.study.interview import VERDICTS, dialogue, exchanges
from axle_desktop.study.terms import Move

NOTE = "a few of their words"
SCREENED_AS = {"reply": "story", "confused": "other", "chat": "other"}
MARKS = ['""', "“”", "''", "‘’", "«»", "»«", "„“", "„”", "””", "‚‘", "‹›", "「」", "『』"]


def turn(answer, move=Move.OPEN, axis=None, question=""):
    return Turn(
        ev.Asked(text=question or f"A question to {move}?", move=move, axis=axis, source="scripted"), answer
    )


def hold(interviewer, answers, seconds_a_character=None):
    """The turns, and every reply. With a typing speed, each answer is first typed as a draft."""
    turns, replies, question = (), [], interviewer.opening()
    for answer in answers:
        interviewer.prepare(turns, question)
        if seconds_a_character and answer:
            for typed in range(1, len(answer) + 1):
                interviewer.typing(turns, question, answer[:typed])
                interviewer.wait_idle(seconds_a_character if typed < len(answer) else 2)
        turns += (Turn(question, answer),)
        question = interviewer.reply(turns)
        replies.append(question)
    return turns, replies


class ScriptedModel:
    """Writes `questions` in turn, and edits with `edit`. While `stuck`, it doesn't answer.

    A question may be a function of the message.

    `verdicts` maps a piece of a message to the choice that it gets, with the chance `sure`. Any other
    message gets the first choice. Unless it is `able`, that goes for the examples that test a model too.
    Those are the app's, or those of the study that it `knows`.
    """

    def __init__(self, *questions, edit=str, verdicts=None, able=True, sure=1.0, knows=None):
        self.questions, self.edit, self.verdicts = list(questions), edit, verdicts or {}
        prompts = knows.prompts if knows else default_prompts()
        examples = {name: exchanges(dialogue(prompts[name])[1:]) for name in VERDICTS if able}
        self.known = {(name, case): right for name, each in examples.items() for case, right in each}
        self.requests, self.sure = [], sure
        self.stuck = False
        self.forgot = threading.Event()

    def complete(self, request, cancelled=never):
        self.requests.append(request)
        while self.stuck:
            if cancelled():
                raise Cancelled
            self.forgot.wait(0.005)
        if choices := request.choices:
            given = [verdict for piece, verdict in self.verdicts.items() if piece in request.message]
            if request.lane is Lane.SCREEN:
                given = [SCREENED_AS.get(verdict, verdict) for verdict in given]
            known = self.known.get((request.lane.value, request.message))
            chosen = next(each for each in (*given, known, *choices) if each in choices)
            sure = self.sure if given else 1.0
            others = (1 - sure) / max(len(choices) - 1, 1)
            return Completion(chances=tuple(sure if choice == chosen else others for choice in choices))
        if not request.max_tokens:
            return Completion()
        if request.lane == Lane.EDIT:
            return Completion(self.edit(request.message))
        if request.until == "\n":
            return Completion(f"{NOTE}\n")
        question = self.questions.pop(0) if len(self.questions) > 1 else self.questions[0]
        if isinstance(question, Exception):
            raise question
        return Completion(question(request.message) if callable(question) else question)

    def forget(self):
        self.forgot.set()
