"""How far a redaction goes: the parts of a name go with it, and a common word stays in its passage."""

from collections.abc import Callable
from enum import Enum

from axle_desktop.release.marking import words
from axle_desktop.release.redactions import Category, Redaction


class Reach(Enum):
    PASSAGE = 0
    PERSON = 1
    EVERYONE = 2


def redactions(
    phrase: str, category: Category, reach: Reach, passage: str, is_common: Callable[[str], bool]
) -> list[Redaction]:
    """The redaction of a phrase in the passage with this key and, for a name, one for each of its parts."""

    def made(text: str, part_of: str = "") -> Redaction:
        common = bool(words.WORD.fullmatch(text)) and is_common(text)
        return Redaction(
            phrase=text,
            category=category,
            capitalised=common and text[0].isupper(),
            own=reach is Reach.PERSON and not common,
            passage=passage if common or reach is Reach.PASSAGE else "",
            part_of=part_of,
        )

    whole = made(phrase)
    parts = _parts(phrase, is_common) if category is Category.NAME else []
    return [whole, *(made(each, whole.person) for each in dict.fromkeys(parts) if each != phrase)]


def _parts(name: str, is_common: Callable[[str], bool]) -> list[str]:
    """The words of a name that people also use alone."""
    passed_over = words.lists()["titles"] | words.lists()["particles"] | {"my", "the", "and"}
    parts = [
        each for each in words.WORD.findall(name) if len(each) > 1 and words.plain(each) not in passed_over
    ]
    return [each for each in parts if each[0].isupper() or not is_common(each)]
