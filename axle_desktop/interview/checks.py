"""The rules of form that a model's question must keep. They hold in any language, and need no model."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property

import regex
from rapidfuzz import fuzz

from axle_desktop import text
from axle_desktop.study import templates
from axle_desktop.study.defaults import default_interview
from axle_desktop.study.interview import ASKING_MOVES, Axis, dialogue, exchanges
from axle_desktop.study.languages.sources import Sort, sources
from axle_desktop.study.places import strings
from axle_desktop.study.schema import Study

_MARKUP = regex.compile(r"[<>*#_|\[\]{}()\n\ufffd]")
_UNTOLD = regex.compile(r"\bmore about (?:a|the|that)(?: last)? (?:time|situation)\b")
"""What a model asks to hear more about when it finds nothing in the answer to name."""
_LONGEST_ECHO = 10
_ROOT = 5
_FAMILIAR = 0.35
"""The least share of a question's words that the study's own text must hold."""


def roots(passages: Iterable[str]) -> set[str]:
    """The first letters of each word, by which most forms of one word match."""
    return {word[:_ROOT] for passage in passages for word in text.folded(passage)}


def common_words(study: Study) -> set[str]:
    return set(text.folded(" ".join((*study.interview.common_words, "time", "day"))))


def pages(study: Study) -> str:
    """The app's own pages, whose words stand for the everyday ones of the study's language."""
    return " ".join(each for _, each in strings(study.text.model_dump(exclude={"checks"})))


def scripts(study: Study) -> list[str]:
    """What the interviewer says when the model doesn't word it."""
    interview = study.interview
    scripted = [interview.moves.of(move).scripted for move in ASKING_MOVES]
    scripted += [axis.scripted for axis in interview.axes]
    return [
        interview.closing,
        *interview.after_distress,
        *interview.after_confusion,
        *(line for each in scripted for line in each),
        *(study.scenario(each).opening_question for each in study.scenario_ids),
    ]


def _wording(axis: Axis) -> list[str]:
    return [axis.topic, *axis.keywords, *axis.first_words, *axis.scripted]


def _own_words(study: Study) -> set[str]:
    """The words that a study's participants read."""
    shown = (each.text for each in sources(study) if each.sort is Sort.TEXT)
    return {word for passage in (*scripts(study), *shown) for word in text.folded(passage)}


class Rules:
    def __init__(self, study: Study) -> None:
        self._interview = study.interview
        pairs = exchanges(dialogue(study.prompts["interviewer"])[1:])
        examples = [(roots(said.split("\n\n")[:1]), reply) for said, reply in pairs]
        echoed = {
            word
            for told, reply in examples
            for word in text.folded(reply.rpartition("\n")[2])
            if len(word) > 3 and word[:_ROOT] in told
        }
        self._common = common_words(study)
        self._familiar = roots(_own_words(study))
        self._everyday = roots(scripts(study))
        self._from_examples = roots(echoed) - self._everyday - roots(default_interview().common_words)
        # The prompts are in English, as are the pages that a study hasn't translated.
        self._english: set[str] = set()
        if not study.in_english:
            self._english = roots(_own_words(templates.study())) - self._everyday
            self._familiar -= self._english

    def faults(self, question: str, said: str, earlier: Sequence[str] = ()) -> list[str]:
        """Every rule that `question` breaks, given all that the person has said and was asked."""
        interview = self._interview
        words, theirs = text.folded(question), text.folded(said)
        *lead, _ = text.sentences(question) or [""]
        quoted = text.quotations(question)
        new = roots([question]) - roots([said])
        marks = text.count_question_marks(question)
        stems = [word[:3] for word in words]
        triples = list(zip(stems, stems[1:], stems[2:], strict=False))
        telling = [word for word in words if len(word) > _ROOT and word[:_ROOT] not in self._everyday]
        echo = SequenceMatcher(None, words, theirs, autojunk=False).find_longest_match().size
        broken = {
            "not one question": marks != 1 or question[-1] not in text.QUESTION_MARKS,
            # Praise, thanks and summing up come in a sentence of their own.
            "remarks first": len(lead) > 1 or (lead and not text.quotations(lead[0])),
            "too long": text.count_words(question) > interview.question_words,
            "too short": len(words) < 3,
            "markup": _MARKUP.search(question),
            "stutters": len(set(triples)) < len(triples) or len(set(telling)) < len(telling),
            "parrots": echo > _LONGEST_ECHO,
            "repeats": any(fuzz.ratio(words, text.folded(each)) > 80 for each in earlier),
            "misquotes": len(text.find_phrases(said, quoted)) < len(quoted),
            "adopts a quotation": self._adopts(question, said),
            "invents an occasion": _UNTOLD.search(question),
            "invents a number": any(word.isdecimal() for word in new),
            "from the examples": new & self._from_examples,
            "another language": self._is_foreign(words, roots([said])),
            "never ask": text.find_phrases(question, (*interview.never_ask, *interview.never_say)),
        }
        return [fault for fault, found in broken.items() if found]

    def turns_to(self, question: str, axis: Axis | None) -> bool:
        """Whether the question holds a word that only this axis has, if it has any."""
        if axis is None or question.startswith(axis.first_words):
            return True
        own = self._axis_roots[axis.id]
        return not own or bool(own & roots([question]))

    @cached_property
    def _axis_roots(self) -> dict[str, set[str]]:
        return {axis.id: self._only_in(axis) for axis in self._interview.axes}

    def _only_in(self, axis: Axis) -> set[str]:
        moves = self._interview.moves
        others = [line for each in self._interview.axes if each.id != axis.id for line in _wording(each)]
        others += [*moves.anchor.scripted, *moves.repair.scripted, *moves.integrate.scripted]
        return {root for root in roots(_wording(axis)) - roots(others) if len(root) > 3}

    def _adopts(self, question: str, said: str) -> bool:
        """Whether it uses as its own what they gave only in quotation marks, which may be a slur on them."""
        quotations = map(text.folded, text.quotations(said))
        phrases = [" ".join(each) for each in quotations if not self._common.issuperset(each)]
        own, adopted = (text.find_phrases(text.unquoted(each), phrases) for each in (said, question))
        return bool(set(adopted) - set(own))

    def _is_foreign(self, words: list[str], theirs: set[str]) -> bool:
        """Words that the person used count neither way, since people mix languages."""
        asked = [word[:_ROOT] for word in words]
        familiar = sum(root in self._familiar for root in asked)
        strange = sum(root not in self._familiar and root not in theirs for root in asked)
        english = sum(root in self._english for root in asked)
        return familiar <= english or familiar < max(_FAMILIAR * (familiar + strange), len(asked) / 5)
