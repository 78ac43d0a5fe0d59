"""Freeing an answer from its question, so that it can be read without it."""

from dataclasses import dataclass
from itertools import takewhile

import regex

from axle_desktop.interview import answers
from axle_desktop.interview.language import Language, clauses
from axle_desktop.records.session import Turn
from axle_desktop.study.terms import Move

_SELF_SUFFICIENT = 3
_SHORT_PHRASE = 6
_OWN_CONTEXT = 24
"""A sentence of more words tells enough to be worth a loose "it" at its start."""
_PAUSES = " ,;:،؛，；：、—–-"


@dataclass(frozen=True, repr=False)
class Passage:
    """What one answer gives to the narrative."""

    sentences: tuple[str, ...] = ()
    goes_on: bool = False
    """It points back at the answer before it, so it stays in that paragraph."""


def passage(language: Language, turn: Turn) -> Passage:
    """An answer's own sentences, without an opening that makes sense only after the question."""
    edits, move = language.interview.edits, turn.question.move
    told = list(answers.read(language, turn.answer).told)
    if told:
        told[-1] = _without_loose_end(language, told[-1])
    while told:
        first = _without_reply(language, told.pop(0))
        words = language.words(first)
        points = language.leading(words, edits.pointers) and not language.leading(words, edits.not_pointers)
        if not _says_enough(language, first, points=bool(points), leads_in=bool(told)):
            continue
        if not points:
            return Passage((first, *told))
        name = edits.passage if move == Move.OPEN else edits.whole if move == Move.INTEGRATE else ""
        if name and language.leading(words[1:], edits.after_pointers):
            return Passage((name + _without_words(language, first, 1), *told))
        # Other moves ask about the person's own last words, which the pointer then still finds.
        if move != Move.BROADEN or len(words) > _OWN_CONTEXT:
            return Passage((first, *told), goes_on=move != Move.BROADEN)
    return Passage()


def _says_enough(language: Language, sentence: str, *, points: bool, leads_in: bool) -> bool:
    """ "At my old school" and "It does a lot" need their question; "I cried" doesn't."""
    interview, words = language.interview, language.words(sentence)
    content = set(language.content(sentence)) - language.listed(interview.edits.replies)
    personal = bool(language.first_person.intersection(words))
    if len(words) <= _SHORT_PHRASE and _is_phrase(language, words):
        return False
    turning = language.listed(interview.grammar.clause_words)
    head = list(takewhile(lambda word: word not in turning, words))
    if _ends_in_reply(language, head) and len(words) <= _OWN_CONTEXT:
        return False  # "With my family no, because…" answers a question that the reader won't see.
    if len(content) + personal >= _SELF_SUFFICIENT:
        return True
    return bool(content) and not points and (personal or (leads_in and len(words) > _SELF_SUFFICIENT + 1))


def _ends_in_reply(language: Language, words: list[str]) -> bool:
    return _is_phrase(language, words) and words[-1] in language.listed(language.interview.edits.bare_replies)


def _is_phrase(language: Language, words: list[str]) -> bool:
    grammar = language.interview.grammar
    return bool(language.leading(words, grammar.prepositions)) and not language.listed(
        grammar.subjects
    ).intersection(words)


def _without_reply(language: Language, sentence: str) -> str:
    """Cuts "Yes," and "Not really, but", which answer the question and say nothing without it."""
    rest = sentence
    while count := _reply_words(language, rest, cut=rest != sentence):
        rest = _without_words(language, rest, count).lstrip(_PAUSES)
    return (
        ""
        if rest != sentence and _is_phrase(language, language.words(rest)) and len(clauses(rest)) == 1
        else rest
    )


def _reply_words(language: Language, sentence: str, *, cut: bool) -> int:
    """How many words at the start are only a reply."""
    edits, grammar = language.interview.edits, language.interview.grammar
    parts = clauses(sentence)
    words = language.words(parts[0]) if parts else []
    if language.leading(words, edits.replies) and language.listed(edits.replies).issuperset(words):
        # "Maybe, I was too young" must not become certain.
        return 0 if language.leading(words, grammar.hedges) == len(words) else len(words)
    if _ends_in_reply(language, words) and language.listed((*edits.replies, *grammar.bland)).issuperset(
        language.content(parts[0])
    ):
        return len(words)  # "In a way yes,"
    if count := language.leading(words, edits.half_replies):
        turning = language.listed((*grammar.clause_words, *grammar.conjunctions))
        subjects = language.listed(grammar.subjects)
        return next(
            (
                n
                for n in range(count, len(words))
                if words[n] in turning
                or (n <= count + 1 and words[n] in subjects and len(words) - n > _SELF_SUFFICIENT)
            ),
            len(words),
        )
    if count := language.leading(words, edits.bare_replies):
        # Without a comma, "no" may be a reply ("no I didn't") or a negation ("no one came").
        denies = words[0] in language.negations and not language.leading(words[count:], grammar.subjects)
        return 0 if denies else count
    # "Because I was new, nobody spoke to me" needs its first word.
    return int(
        bool(language.leading(words, edits.joiners))
        and (
            cut
            or len(parts) == 1
            or words[0] not in language.listed(grammar.clause_words) - language.listed(grammar.conjunctions)
        )
    )


def _without_words(language: Language, sentence: str, count: int) -> str:
    """What follows the first `count` words, as it was typed."""
    wanted = language.words(sentence)[:count]
    ends = (end.end() for end in regex.finditer(r"\X", sentence))
    return next((sentence[end:] for end in ends if language.words(sentence[:end]) == wanted), "")


def _without_loose_end(language: Language, sentence: str) -> str:
    """An answer that was sent in mid-thought: "I left, and"."""
    grammar = language.interview.grammar
    head, _, last = sentence.rpartition(" ")
    loose = (*grammar.conjunctions, *(grammar.clause_words if head.endswith(tuple(_PAUSES)) else ()))
    return head.rstrip(_PAUSES) if last.casefold() in loose else sentence
