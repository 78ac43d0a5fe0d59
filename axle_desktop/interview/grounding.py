"""Whether a question keeps to what the person said. A model presumes mostly with words of its own."""

from collections.abc import Sequence

import regex

from axle_desktop import language, text
from axle_desktop.interview.checks import common_words, pages, scripts
from axle_desktop.interview.script import Situation
from axle_desktop.records.session import Turn
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

_LANGUAGES = ("en", "es", "fr", "pt")
"""Those in which keeping to the person's words makes a sound question. In Arabic and Swahili it doesn't."""
_POINTED_AT = regex.compile(r"(?<!\blike )\b(?:the|that|those) (\w+)")
_THEIR_OWN = regex.compile(r"\b(?:my|our|an?) (\w+)(?: (\w+))?")
_NEW_WORDS = {Move.ANCHOR: 1, Move.REPAIR: 1, Move.BROADEN: 2, Move.DEEPEN: 2, Move.INTEGRATE: 1}
"""How many words of its own the model may add to first words. It takes more to change the subject."""
_STEM = 4
"""So few letters of a stem still match when the word is mistyped."""


class Grounding:
    def __init__(self, study: Study, scenario_id: str) -> None:
        self._interview = study.interview
        self._common = common_words(study)
        if not study.in_english:
            self._common |= {word for word in text.folded(pages(study)) if len(word) <= _STEM}
        self._passage = set(text.folded(study.scenario(scenario_id).vignette))
        self._scripted = self._stems(" ".join(scripts(study)))
        known = language.root(study.design.language) in _LANGUAGES
        self._first_words = study.interview.all_first_words() if known else set()

    def safe_beginning(self, question: str) -> str:
        """Its first words, if they are the study's."""
        return max(filter(question.startswith, self._first_words), key=len, default="")

    def own_part(self, question: str) -> str:
        """What the model wrote of it."""
        return question.removeprefix(self.safe_beginning(question))

    def holds(self, question: str, situation: Situation) -> bool:
        move, said = situation.plan.move, situation.said
        own = self.own_part(question)
        stems, theirs = self._stems(own) - self._scripted, self._stems(said)
        # Asking how something has shaped them takes it for granted, so it must be a thing that they told.
        if move == Move.INTEGRATE and stems.isdisjoint(theirs):
            return False
        if len(situation.turns) == 1 and self._puts_them_in_the_passage(own, said):
            return False
        if own == question or situation.plan.simpler:
            return True
        new = stems - theirs - self._stems(situation.subject)
        return len(new) <= _NEW_WORDS[move] and stems.isdisjoint(self._suggested(situation.turns))

    def _suggested(self, turns: Sequence[Turn]) -> set[str]:
        """What the model brought into earlier questions. “I never said pub” doesn't make it their word."""
        found, theirs = set[str](), set[str]()
        for turn in turns:
            if begun := self.safe_beginning(turn.question.text):
                found |= self._stems(turn.question.text.removeprefix(begun)) - theirs
            theirs |= self._stems(turn.answer or "")
        return found

    def _puts_them_in_the_passage(self, question: str, said: str) -> bool:
        """Whether an English question takes a thing of the passage for theirs, as “that Monday” might.

        The model hasn't read the passage, so it can't tell.
        """
        own = {word for pair in _THEIR_OWN.findall(" ".join(text.folded(said))) for word in pair}
        things = self._passage - own - self._common
        return not things.isdisjoint(_POINTED_AT.findall(" ".join(text.folded(question))))

    def _stems(self, passage: str) -> set[str]:
        """Of its words of substance."""
        words = [word for word in text.folded(passage) if word not in self._common]
        return {stem[:_STEM] for stem in self._interview.stemmed(words)}
