"""All of a study's text in memory, so that searching it is instant and leaves no index on the disk."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from axle_desktop.analysis import exclusions
from axle_desktop.coding.state import Coding
from axle_desktop.coding.units import passage_of
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.passages import Passage, Source, passages
from axle_desktop.study.item import Item
from axle_desktop.text import folded, word_spans

_SIGNS = bytes(each if chr(each).isalnum() else 32 for each in range(256))
_TERM = re.compile(r'["“”«»]([^"“”«»]*)["“”«»]|(\S+)')
MOST_TERMS = 20


@dataclass(frozen=True, slots=True)
class Author:
    """What a table of codes can be split by."""

    arm: str
    site: str
    language: str


@dataclass(frozen=True, slots=True)
class Text:
    """A passage, and whose it is."""

    session: str
    passage: Passage
    author: Author | None
    """`None` wherever the arm mustn't be known."""
    prompt: str = ""
    """The question or the item that it answers."""


def of_sessions(dataset: Dataset, progress: Progress = silent) -> Iterator[Text]:
    """The passages of everyone who isn't excluded. The interviewer's questions are only their prompts."""
    excluded = exclusions.left_out(dataset.ledgers)
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        start, asked = session.start, ""
        study = dataset.versions[start.study_version]
        author = Author(start.arm, start.site, start.language or study.design.language)
        for each in passages(session, study) if session.id not in excluded else ():
            if each.source == Source.QUESTION:
                asked = each.text
            else:
                yield Text(
                    session.id, each, author, asked if each.source == Source.ANSWER else _post(each.item)
                )


def _post(item: Item | None) -> str:
    return item.text if item else ""


def of_units(coding: Coding, titles: dict[str, str]) -> Iterator[Text]:
    """The passages in a coder's vault, which has units and no sessions. `titles` are their kinds'."""
    for unit in coding.units.values():
        if unit.kind not in (Source.TRANSCRIPT, Source.CARRYOVER):
            source = passage_of(unit, coding.study).removesuffix(f":{unit.item}")
            passage = Passage(source, titles.get(unit.kind, unit.kind), unit.text, unit.item)
            yield Text(coding.session_of[unit.id], passage, None, unit.post)


def _fold(text: str) -> str:
    if text.isascii():
        return " ".join(text.lower().encode().translate(_SIGNS, b"'`").decode().split())
    return " ".join(folded(text))


def terms(query: str) -> list[str]:
    """A query's words and quoted phrases, without case, accents or punctuation."""
    found = list(
        dict.fromkeys(filter(None, (_fold(phrase or word) for phrase, word in _TERM.findall(query))))
    )
    if len(found) > MOST_TERMS:
        raise BadInput(f"Search for at most {MOST_TERMS} words, or put a phrase in quotation marks.")
    return found


def hits(text: str, wanted: Iterable[str]) -> list[tuple[int, int]]:
    """Where the text has the words of these terms."""
    words = {word for term in wanted for word in term.split()}
    spans = word_spans(text) if words else []
    return [(start, end) for start, end in spans if any(map(_fold(text[start:end]).__contains__, words))]


class Corpus:
    def __init__(self, texts: Iterable[Text]) -> None:
        self.texts = list(texts)
        self._folded = [_fold(each.passage.text) for each in self.texts]
        self.places = {(each.session, each.passage.key): place for place, each in enumerate(self.texts)}

    def search(self, query: str, among: Sequence[int] | None = None) -> Sequence[int]:
        """The places of the texts that hold every term, as a word or a part of one."""
        found, texts = range(len(self.texts)) if among is None else among, self._folded
        for term in sorted(terms(query), key=len, reverse=True):
            found = [place for place in found if term in texts[place]]
        return found
