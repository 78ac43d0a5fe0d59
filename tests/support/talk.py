"""Holding an interview without a session, and a stand-in model for testing the rules."""

import threading

from axle_desktop.interview.guides import Choice

from axle_desktop.errors import Cancelled
from axle_desktop.llm.model import Completion, Lane, never
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.terms import Move


def turn(answer, move=Move.OPEN, axis=None):
    return Turn(ev.Asked(text=f"A question to {move}?", move=move, axis=axis, source="scripted"), answer)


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
    """Ends questions with `endings` in turn, and edits with `edit`. While `stuck`, it doesn't answer."""

    def __init__(self, *endings, edit=str):
        self.endings, self.edit = list(endings), edit
        self.requests = []
        self.stuck = False
        self.forgot = threading.Event()

    def complete(self, request, cancelled=never):
        self.requests.append(request)
        while self.stuck:
            if cancelled():
                raise Cancelled
            self.forgot.wait(0.005)
        if request.start is None or isinstance(request.guide, Choice):
            return Completion()
        if request.lane == Lane.NARRATIVE:
            return Completion(self.edit(request.talk[-1][1]))
        ending = self.endings.pop(0) if len(self.endings) > 1 else self.endings[0]
        if isinstance(ending, Exception):
            raise ending
        return Completion(ending)

    def forget(self):
        self.forgot.set()
