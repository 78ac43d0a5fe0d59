"""What the two models find in a text. It depends on no study, so it can be stored and used again."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from axle_desktop.errors import BadInput
from axle_desktop.release.marking import nouns, weights, words
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.marking.readers import Guess, MeaningReader, NameReader
from axle_desktop.release.redactions import Category
from axle_desktop.text import sentences

SUSPECTED, LIKELY, SURE = 0.25, 0.5, 0.85
"""Chances: of a word worth a second look, of a detail, and of one that needs no other evidence."""
_PROPER = ("name", "place", "employer")


@cache
def _readers(names: Path, meaning: Path) -> tuple[NameReader, MeaningReader]:
    try:
        return NameReader(names), MeaningReader(meaning)
    except Exception as error:  # Each library raises whatever a damaged file leads it to.
        raise BadInput(
            f"The marking models can’t be read. Delete {names} and {meaning}, and download them again."
        ) from error


def read(text: str) -> list[Mark]:
    """The models' findings, sentence by sentence. They may overlap."""
    readers, found, start = _readers(*map(weights.folder, weights.pins())), list[Mark](), 0
    for sentence in sentences(text):
        start = text.index(sentence, start)
        for each in _guesses(sentence, *readers):
            kind = Category(each.kind) if each.kind in _PROPER else Category.DETAIL
            found.append(Mark(start + each.start, start + each.end, kind))
        start += len(sentence)
    return found


def _unfamiliar(phrase: str) -> bool:
    found = [words.plain(each) for each in words.WORD.findall(phrase)]
    return any(len(each) > 2 and not words.is_everyday(each) and not words.is_broad(each) for each in found)


def _guesses(sentence: str, names: NameReader, meaning: MeaningReader) -> Iterator[Guess]:
    guesses = list(meaning.guesses(sentence, SUSPECTED))
    if not words.is_english(sentence):
        yield from (each for each in guesses if each.confidence > LIKELY)
        return
    suspected = False
    for each in guesses:
        phrase = sentence[each.start : each.end]
        if each.kind in _PROPER:
            suspected |= not words.is_broad(phrase)
            if each.confidence > (LIKELY if _unfamiliar(phrase) else SURE):
                yield each
        elif each.confidence > SURE and not words.lists()["personal"].isdisjoint(words.plain(sentence).split()):
            yield each
    # The model of names is five times the slower, so it reads only where there may be a name.
    capitals = (sentence[each.start : each.end] for each in nouns.proper_nouns(sentence, (), english=True))
    if suspected or _unfamiliar(sentence) or not all(map(words.is_broad, capitals)):
        yield from names.guesses(sentence, LIKELY)
