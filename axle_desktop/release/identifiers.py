"""Marking what is likely to identify someone. The marks are an aid, and miss things."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import regex
from xkcdpass import xkcd_password

from axle_desktop import assets
from axle_desktop import text as words
from axle_desktop.release.redactions import Category, Redaction, Redactor
from axle_desktop.study import templates
from axle_desktop.study.schema import Study

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’](?!s\b)\p{L}+)*")
_OPENS = regex.compile(r"(?r)(?:^|[.!?…:\n]|[\"“‘(]|\s')[\s\"“”‘’'()*-]*")
_ENDINGS = regex.compile(r"(?:e?s|e?d|ing|ly|e?r|ies|ied)$")


@dataclass(frozen=True, order=True)
class Mark:
    """A stretch of text, in code points from 0, that may identify someone."""

    start: int
    end: int
    kind: Category

    def touches(self, start: int, end: int) -> bool:
        """Whether a selection overlaps it or, if the selection is empty, stands in it."""
        return self.start < max(end, start + 1) and self.end > start


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads((assets.RESOURCES / "identifiers.toml").read_text(encoding="utf-8"))
    return {name: frozenset(each.strip() for each in text.split(",")) for name, text in lists.items()}


@cache
def _dictionary() -> frozenset[str]:
    """The long English word list that comes with the passphrase generator. Proper nouns have capitals."""
    return frozenset(xkcd_password.generate_wordlist("legacy", min_length=1, max_length=40, valid_chars="."))


@cache
def _patterns() -> list[tuple[Category, regex.Pattern[str]]]:
    """The patterns of contact details, dates, addresses and ages, the most certain first."""
    day, month, year = r"\d\d?(?:st|nd|rd|th)?", r"\L<months>\.?", r"(?:19|20)\d\d"
    number = r"(?:\d{1,3}|\L<numbers>(?:[- ]\L<numbers>)?)"
    patterns = (
        (
            Category.CONTACT,
            r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?:https?://|www\.)\S*[\w/]|(?<!\w)@\w[\w.]*\w",
        ),
        (Category.CONTACT, r"\b[\w-]{1,64}\.(?:com|org|net|edu|gov|co\.\w\w)\b(?:/\S*\w)?"),
        (
            Category.DATE,
            rf"\b(?:\d\d?[./-]\d\d?[./-]\d{{2,4}}|{year}[./-]\d\d?[./-]\d\d?|{year} ?[-–] ?{year})\b",
        ),
        (
            Category.DATE,
            rf"\b(?:{day} (?:of )?{month}(?:,? {year})?|{month} (?:{day}(?:,? {year})?|{year}))\b",
        ),
        (Category.CONTACT, r"(?<![\w,])\+?\(?\d(?:[ ().-]{0,2}\d){6,}"),
        (Category.PLACE, r"\b\d{1,5}\w?,? (?:\p{L}+ ){1,2}\L<streets>\b"),
        (Category.PLACE, r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)\b"),
        (Category.AGE, rf"\b{number}(?:[- ](?:years?|yrs?)[- ]old| years of age| ?y/?o)\b"),
        (Category.AGE, rf"(?<=\b\L<before_age> (?:only |just |about )?)(?>{number})\b(?!%| \L<not_age>\b)"),
        (Category.DATE, rf"\b{year}\b|\d{{4}}年(?:\d\d?月(?:\d\d?日)?)?"),
        (Category.AGE, r"\d{1,3}[岁歲歳살]"),
        (Category.CONTACT, r"\b(?=\p{L}*\d{5})\w+"),
    )
    return [
        (category, regex.compile(pattern, regex.IGNORECASE, ignore_unused=True, **_lists()))
        for category, pattern in patterns
    ]


def _plain(word: str) -> str:
    return word.casefold().replace("’", "'")


def _everyday(word: str) -> bool:
    stem = _ENDINGS.sub("", word)
    return not _dictionary().isdisjoint(
        {word, stem, f"{stem}e", f"{stem}y", regex.sub(r"(.)\1$", r"\1", stem)}
    )


def identifying_details(text: str) -> list[Mark]:
    """The likely names, places, employers, contact details, dates and ages in English text, in order.

    It misses things, so it is an aid to reading and no guarantee.
    """
    return Finder(templates.study("blank")).marks(text)


class Finder:
    """Marks identifiers in a study's answers. It knows the sites' names, and the study's own words."""

    def __init__(self, study: Study, sites: Iterable[str] = ()) -> None:
        self._english = study.design.language.lower().startswith("en")
        self._function = frozenset(words.tokens(" ".join(study.interview.common_words)))
        shown = [
            *(f"{item.context} {item.text}" for item in study.items),
            *(study.scenario(each).vignette for each in study.scenario_ids),
        ]
        self._shown = frozenset(_WORD.findall(" ".join(shown)))
        self._sites = Redactor(
            Redaction(phrase=site, category=Category.PLACE, capitalised=True) for site in sites
        )

    def marks(self, text: str) -> list[Mark]:
        """The likely identifiers in the text, in order, and none overlapping another."""
        straight = text.replace("’", "'")
        found = [
            Mark(each.start(), each.end(), kind)
            for kind, pattern in _patterns()
            for each in pattern.finditer(straight)
        ]
        found += self._proper_nouns(text)
        found += [Mark(each.start, each.end, each.category) for each in self._sites.matches(text)]
        kept: list[Mark] = []
        taken: set[int] = set()
        for mark in found:
            if taken.isdisjoint(range(mark.start, mark.end)):
                taken.update(range(mark.start, mark.end))
                kept.append(mark)
        return sorted(kept)

    def _proper_nouns(self, text: str) -> Iterator[Mark]:
        found, lists = list(_WORD.finditer(text)), _lists()
        plain = [_plain(each[0]) for each in found]

        def joined(place: int) -> bool:
            return place < len(found) and text[found[place - 1].end() : found[place].start()] in (" ", "-")

        def continues(place: int, particles: int = 2) -> bool:
            if not joined(place):
                return False
            if found[place][0][0].isupper():
                return plain[place] not in self._function and plain[place].partition("'")[0] != "i"
            return (
                particles > 0 and plain[place] in lists["particles"] and continues(place + 1, particles - 1)
            )

        place = 0
        while place < len(found):
            first, cue = place, self._cue(plain[max(place - 2, 0) : place])
            titled = place > 0 and plain[place - 1] in lists["titles"]
            opens = not titled and bool(_OPENS.match(text, 0, found[place].start()))
            place += 1
            if not self._names(found[first][0], cued=bool(cue) and not opens, opens=opens):
                continue
            while continues(place):
                place += 1
            if cue is None and first and plain[first - 1] in lists["near_place"]:
                cue = Category.PLACE
            if plain[place - 1] in lists["streets"]:
                cue = Category.PLACE
            elif not lists["organisations"].isdisjoint(plain[first:place]):
                cue = Category.EMPLOYER
            yield Mark(found[first].start(), found[place - 1].end(), cue or Category.NAME)

    @staticmethod
    def _cue(before: list[str]) -> Category | None:
        cues = {" ".join(before), *before[-1:]}
        kinds = {"before_employer": Category.EMPLOYER, "before_place": Category.PLACE}
        kinds |= {"before_name": Category.NAME, "titles": Category.NAME}
        return next((kind for name, kind in kinds.items() if cues & _lists()[name]), None)

    def _names(self, word: str, *, cued: bool, opens: bool) -> bool:
        """Whether a word looks like the start of a name."""
        plain, lists = _plain(word), _lists()
        if len(plain) < 2 or plain in lists["common"] or plain in lists["titles"]:
            return False
        if word in self._shown and not cued:
            return False
        proper = plain.capitalize() in _dictionary()
        if word[0].isupper() and not opens:
            shouted = word.isupper() and _everyday(plain) and plain != "us"
            return cued or not (shouted or (plain in self._function and not proper))
        if not self._english or plain in self._function or "'" in plain:
            return False
        if word[0].isupper() or cued:
            return proper or not _everyday(plain)
        return proper and not _everyday(plain)

    def redactions(self, phrase: str, category: Category) -> list[Redaction]:
        """A phrase's redaction and, for a name, one for each of its parts, which people also use alone."""
        parts = _WORD.findall(phrase) if category is Category.NAME else []
        passed_over = _lists()["titles"] | _lists()["particles"] | {"my", "the", "and"}
        parts = [each for each in parts if len(each) > 1 and _plain(each) not in passed_over]
        parts = [each for each in parts if each[0].isupper()] or [
            each for each in parts if _plain(each) not in self._function | _lists()["before_name"]
        ]
        return [
            Redaction(
                phrase=each,
                category=category,
                capitalised=each[0].isupper() and _plain(each) in self._function,
            )
            for each in dict.fromkeys([phrase, *parts])
        ]
