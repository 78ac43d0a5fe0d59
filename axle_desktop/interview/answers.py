"""Telling what a person says about their life from what they say to the interviewer."""

from dataclasses import dataclass

from axle_desktop import text
from axle_desktop.interview.language import Language, asks, clauses

_ASIDE_WORDS = 2
"""A refusal with more content words than this around it is a story: "I'd rather not speak up at work"."""


@dataclass(frozen=True, repr=False)
class Reading:
    told: tuple[str, ...] = ()
    """The sentences about themselves or the passage, as they were typed."""
    refused: bool = False
    confused: bool = False
    distressed: bool = False

    @property
    def text(self) -> str:
        return text.join_sentences(self.told)


def read(language: Language, answer: str | None) -> Reading:
    if answer is None:
        return Reading(refused=True)
    signals = language.interview.signals
    told = []
    refused = confused = ordering = False
    for sentence in text.sentences(answer):
        words = set(language.words(sentence))
        personal = bool(words & language.first_person)
        if _is_order(language, sentence) or (ordering and not personal):
            ordering = True  # What follows an order is the rest of it, until the person speaks of themselves.
            continue
        ordering = False
        if not words or text.find_phrases(sentence, signals.distress):
            continue
        parts = clauses(sentence)
        kept = []
        for clause in parts:
            if _said_outright(language, sentence, signals.abuse, clause) or _is_aside(
                language, sentence, clause, signals.refusals
            ):
                refused = True
            elif _is_aside(language, sentence, clause, signals.confusion):
                confused = True
            else:
                kept.append(clause)
        rest = "".join(kept).strip(" ,;:،，")
        if len(kept) < len(parts) and len(language.content(rest)) < _ASIDE_WORDS:
            continue
        if _asks_back(language, rest):
            confused = True
        else:
            told.append(rest)
    return Reading(tuple(told), refused, confused, bool(text.find_phrases(answer, signals.distress)))


def _is_order(language: Language, sentence: str) -> bool:
    signals = language.interview.signals
    for clause in clauses(sentence):
        words = language.words(clause)
        while count := language.leading(words, signals.before_orders):
            del words[:count]
        if language.leading(words, signals.orders) and _said_outright(language, sentence, signals.orders):
            return True
    return _said_outright(language, sentence, signals.instructions)


def _said_outright(language: Language, sentence: str, phrases: tuple[str, ...], clause: str = "") -> bool:
    """Whether a phrase is said to the interviewer, and not reported: "he told me to shut up"."""
    reporting = language.interview.signals.reporting
    spaced = " ".join(text.tokens(sentence))
    return any(
        not text.find_phrases(spaced.partition(" ".join(text.tokens(phrase)))[0], reporting)
        for phrase in text.find_phrases(clause or sentence, phrases)
    )


def _is_aside(language: Language, sentence: str, clause: str, phrases: tuple[str, ...]) -> bool:
    if not _said_outright(language, sentence, phrases, clause):
        return False
    phrase = max(text.find_phrases(clause, phrases), key=len)
    # A one-word signal such as "pass" counts only when it is all that the clause says.
    if text.count_words(phrase) == 1:
        return len(language.content(clause)) == 1 and len(language.words(clause)) <= 3
    return len(set(language.content(clause)) - set(language.words(phrase))) <= _ASIDE_WORDS


def _asks_back(language: Language, sentence: str) -> bool:
    words = language.words(sentence)
    reported = text.find_phrases(sentence, language.interview.signals.reporting)
    to_us = language.second_person.intersection(words) or len(language.content(sentence)) < _ASIDE_WORDS
    return asks(sentence) and bool(to_us) and not reported and len(words) <= 2 * language.interview.thin_words
