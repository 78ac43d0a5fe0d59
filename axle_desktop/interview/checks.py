"""The rules that a model's question must keep before anyone sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import regex
from rapidfuzz import fuzz

from axle_desktop import text
from axle_desktop.interview.language import Language
from axle_desktop.study.interview import Axis

MARKUP = regex.compile(r"[<>*#_|\[\]{}()\n\ufffd]")
_LONGEST_ECHO = 10
_NEAR = 3


@dataclass(frozen=True, repr=False)
class Setting:
    """What a question is judged against."""

    said: str
    """The answer that the question draws on."""
    earlier: tuple[str, ...] = ()
    axis: Axis | None = None
    quote: str = ""


def forbidden(language: Language) -> dict[str, tuple[str, ...]]:
    """The phrases that the model's own words may never hold, by the fault that each would be."""
    words = language.interview.questions
    return {
        "never ask": words.never_ask,
        "praise": words.praise,
        "framework": words.framework,
        "opinion": words.opinion,
        "identity": words.identities,
        "two questions": words.second_question,
        "unquotable": language.interview.signals.unquotable,
    }


def lexicon(language: Language, setting: Setting) -> frozenset[str]:
    """The words that a question may be made of, and their stems; empty if the study allows any."""
    interview = language.interview
    if not interview.questions.vocabulary:
        return frozenset()
    topic = (setting.axis.topic, *setting.axis.cues) if setting.axis else ()
    return language.neutral | language.forms((*topic, setting.said))


def faults(language: Language, question: str, setting: Setting, opening: str = "") -> list[str]:
    """Every rule that `question` breaks. It begins with `opening`, which is the study's own wording."""
    own = question.replace(setting.quote, " ", 1) if setting.quote else question
    asking = question.rpartition(setting.quote or "\n")[2]
    written = question.removeprefix(opening)
    words = text.tokens(written)
    allowed = lexicon(language, setting)
    echo = SequenceMatcher(None, text.tokens(question), text.tokens(setting.said), autojunk=False)
    one_question = sum(map(question.count, text.QUESTION_MARKS)) == 1 and question[-1] in text.QUESTION_MARKS
    broken = {
        "not one question": not one_question,
        "too long": len(text.sentences(question)) > 2
        or text.count_words(question) > language.interview.question_words,
        "too short": len(words) < 3,
        "markup": MARKUP.search(question),
        "stutters": _stutters(words),
        "parrots": echo.find_longest_match().size > max(_LONGEST_ECHO, language.interview.quote_words),
        "repeats": any(fuzz.ratio(written, each[-len(written) :]) > 90 for each in setting.earlier),
        "unanchored": not setting.quote and not language.stems(question) & language.stems(setting.said),
        "invents": allowed and any(language.stem(word) not in allowed for word in words),
        "presumes": any(_presumptions(language, asking, setting)),
        "speaks as the person": language.first_person.intersection(language.words(written))
        - language.listed(language.interview.questions.vocabulary),
        "speaks past the person": setting.axis and _speaks_past(language, asking),
        "off the axis": setting.axis and setting.axis.cues and not text.find_phrases(own, setting.axis.cues),
    }
    broken |= {fault: text.find_phrases(own, phrases) for fault, phrases in forbidden(language).items()}
    return [fault for fault, found in broken.items() if found]


def _stutters(words: Sequence[str]) -> bool:
    triples = list(zip(words, words[1:], words[2:], strict=False))
    return len(set(triples)) < len(triples)


def _speaks_past(language: Language, asking: str) -> bool:
    """A small model copies the prompt's "their upbringing", and so seems to ask about someone else."""
    words = set(language.words(asking))
    return bool(words & language.third_person) and not words & language.second_person


def _presumptions(language: Language, asking: str, setting: Setting) -> Iterator[str]:
    """Words put down to the person ("your church", "when you left") that they didn't say of themselves."""
    rules = language.interview.questions
    owned: set[str] = set()
    denied: set[str] = set()
    said = language.words(setting.said)
    for n, word in enumerate(said):
        near = said[max(n - _NEAR, 0) : n]
        if language.first_person.intersection(near):
            (denied if language.negations.intersection(near) else owned).add(language.stem(word))
    anyones = map(language.stem, language.listed(rules.anyones))
    # By prefix, as the stemmer cuts "experience" shorter than "experienced".
    theirs = owned | {stem for stem in anyones if not any(each.startswith(stem) for each in denied)}
    spaced = f" {' '.join(language.words(asking))} "
    for supposing in rules.supposing:
        spaced = spaced.replace(f" {' '.join(language.words(supposing))} ", " ")
    words = spaced.split()
    for phrase in map(language.words, rules.presuming):
        for n in range(len(words)):
            if words[n : n + len(phrase)] == phrase:
                claim = next((word for word in words[n + len(phrase) :] if word not in language.function), "")
                if claim and language.stem(claim) not in theirs:
                    yield claim
