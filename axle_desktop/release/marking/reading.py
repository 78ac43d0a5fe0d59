"""What the two models find in a text. It depends on no study, so it can be stored and used again."""

import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from axle_desktop.errors import BadInput
from axle_desktop.release.marking import nouns, weights, words
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.marking.readers import Guess, MeaningReader, NameReader
from axle_desktop.release.redactions import Category
from axle_desktop.text import sentences

SUSPECTED, POSSIBLE, LIKELY, SURE, CERTAIN = 0.15, 0.3, 0.5, 0.9, 0.98
"""Chances that words are a detail. The less other evidence there is, the higher the one that is needed."""
_PROPER = ("name", "place", "employer")
_LOADING = threading.Lock()
"""Or each review that was opened meanwhile would load its own copy of the models."""


@cache
def _readers(names: Path, meaning: Path) -> tuple[NameReader, MeaningReader]:
    try:
        return NameReader(names), MeaningReader(meaning)
    except Exception as error:  # Each library raises whatever a damaged file leads it to.
        raise BadInput(
            f"The marking models can’t be read. Delete {names.parent}, and get them again."
        ) from error


def read(text: str) -> list[Mark]:
    """The models' findings, sentence by sentence. They may overlap."""
    with _LOADING:
        readers = _readers(*map(weights.folder, weights.pins()))
    found, start = list[Mark](), 0
    for sentence in sentences(text):
        start = text.index(sentence, start)
        for each in _guesses(sentence, *readers):
            kind = Category(each.kind) if each.kind in _PROPER else Category.DETAIL
            found.append(Mark(start + each.start, start + each.end, kind))
        start += len(sentence)
    return found


def _unfamiliar(phrase: str) -> bool:
    """Whether it has a word that is neither everyday English, nor a slip for one, nor a group or country."""
    found = [words.plain(each) for each in words.WORD.findall(phrase)]
    return any(
        len(each) > 2 and not (words.is_everyday(each) or words.is_broad(each) or words.is_slip(each))
        for each in found
    )


def _guesses(sentence: str, names: NameReader, meaning: MeaningReader) -> Iterator[Guess]:
    guesses = list(meaning.guesses(sentence, SUSPECTED))
    if not words.is_english(sentence):
        yield from (each for each in guesses if each.confidence > POSSIBLE)
        return
    proper = [each for each in guesses if each.kind in _PROPER]
    yield from (each for each in guesses if each.kind not in _PROPER and _is_personal(sentence, each))
    yield from (each for each in proper if each.confidence > _needed(sentence, each, everyday=CERTAIN))
    # The model of names is six times the slower, so it reads only where there may be a name.
    capitals = [sentence[each.start : each.end] for each in nouns.proper_nouns(sentence, (), english=True)]
    likely = [sentence[each.start : each.end] for each in proper if each.confidence > POSSIBLE]
    if _unfamiliar(sentence) or not all(map(words.is_broad, capitals + likely)):
        for each in names.guesses(sentence, LIKELY):
            agreed = any(other.start < each.end and other.end > each.start for other in proper)
            if each.confidence > _needed(sentence, each, everyday=SURE if agreed else CERTAIN):
                yield each


def _needed(sentence: str, guess: Guess, everyday: float) -> float:
    """The chance that a name or place must have: the more like one it looks, the less."""
    phrase = sentence[guess.start : guess.end]
    if nouns.cue(sentence, guess.start):
        return POSSIBLE if _unfamiliar(phrase) else LIKELY
    if all(words.is_slip(each) and not words.is_everyday(each) for each in words.plain(phrase).split()):
        return 1.0
    if _unfamiliar(phrase) or (guess.start and phrase[0].isupper()) or words.is_proper(words.plain(phrase)):
        return LIKELY
    return everyday if " " in phrase or guess.kind == "name" else 1.0


def _is_personal(sentence: str, guess: Guess) -> bool:
    """Whether a job or a status is told of the writer or of someone they know, and isn't merely the topic."""
    before, own = (
        [words.plain(each) for each in words.WORD.findall(part)]
        for part in (sentence[: guess.start], sentence[guess.start : guess.end])
    )
    lists = words.lists()
    near = not lists["personal"].isdisjoint([*before[-4:], *own])
    if not lists["status"].isdisjoint(own):
        return near or (guess.confidence > SURE and not lists["personal"].isdisjoint(before))
    pairs = {" ".join(each) for each in pairwise(before[-5:])} | set(before[-3:])
    if lists["not_age"].issuperset(own):
        return False
    if guess.kind == "job" and pairs & lists["before_job"] and not lists["personal"].isdisjoint(before + own):
        return guess.confidence > (SUSPECTED if "only" in before[-3:] else LIKELY)
    telling = len([each for each in own if each not in lists["not_age"]]) > 1 or _unfamiliar(" ".join(own))
    return near and telling and guess.confidence > SURE
