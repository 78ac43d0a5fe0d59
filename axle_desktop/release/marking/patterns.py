"""Details that have a shape: contacts, addresses, exact dates and ages."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import regex
from babel import Locale, UnknownLocaleError

from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.marking.words import LOCALES, lists
from axle_desktop.release.redactions import Category

_NUMBER = r"(?:\d{1,3}|\L<numbers>(?:[- ](?:(?:y|na) )?\L<numbers>){0,2})"
_DAY = r"(?:\d\d?(?:st|nd|rd|th|er)?|(?:(?:twenty|thirty)[- ])?\L<ordinals>|(?<=\b(?:el|tarehe) )" + _NUMBER + ")"
_MONTH, _YEAR = r"\L<months>\.?", r"(?:19|20)\d\d"
_OF_YEAR = rf"(?:,? (?:del? |mwaka )?(?:{_YEAR}|\d{{4}}))?"
_AT, _DOT = r" ?[\[(]?\b(?:at|arroba)\b[\])]? ?", r"(?: ?[\[(]?\b(?:dot|punto)\b[\])]? ?|\.)"
_PATTERNS = (
    (Category.CONTACT, r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?:https?://|www\.)\S*[\w/]|(?<!\w)(?:@|u/)\w[\w.]*\w"),
    (Category.CONTACT, rf"\b\w{{1,40}}(?:{_DOT}\w+){{0,3}}{_AT}\w+(?:{_DOT}\w+)?{_DOT}\L<domains>\b"),
    (Category.CONTACT, r"\b[\w-]{1,64}\.(?:com|org|net|edu|gov|co\.\w\w|me(?=/))\b(?:/\S*\w)?"),
    (Category.DATE, rf"\b(?:\d\d?[./-]\d\d?[./-]\d{{2,4}}|{_YEAR}[./-]\d\d?[./-]\d\d?|{_YEAR} ?[-–] ?{_YEAR})\b"),
    (Category.DATE, rf"\b(?:{_DAY} (?:of |de |ya )?{_MONTH}|{_MONTH} (?:the )?{_DAY}){_OF_YEAR}\b"),
    (Category.DATE, rf"\b{_MONTH} (?:of |de )?{_YEAR}\b|(?:\d{{4}}年)?\d\d?月\d\d?[日号]|\d{{4}}年(?:\d\d?月)?"),
    (Category.CONTACT, r"(?<![\w,])\+?\(?\d(?:[ ().-]{0,2}\d){6,}"),
    (Category.CONTACT, r"\b\L<digits>(?:[ ,-]{1,2}\L<digits>\b){5,}"),
    (Category.PLACE, rf"\b(?:\d{{1,5}}\w?|(?<!\bno )(?!one\b){_NUMBER}),? (?:\p{{L}}+ ){{1,2}}\L<streets>\b"),
    (Category.PLACE, r"\b\L<streets_first> (?:[\p{L}\d]+ ){1,3}(?:n[úu]mero |no\. |#)?\d+\b"),
    (Category.PLACE, r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)\b"),
    (Category.AGE, rf"\b{_NUMBER}(?:[- ](?:years?|yrs?)[- ]old| years of age| ?y/?o)\b"),
    (Category.AGE, rf"(?<=\b\L<before_age> (?:only |just )?)(?>{_NUMBER})\b(?!%|[-/]| \L<not_age>\b)"),
    (Category.AGE, r"\d{1,3}[岁歲歳살]|[一二三四五六七八九十]{2,3}[岁歲]"),
    (Category.DATE, rf"\b{_YEAR}\b"),
    (Category.CONTACT, r"\b(?=\p{L}*\d{5})\w+|\b\p{L}[\p{L}\d]{0,40}(?:_+[\p{L}\d]+)+\b"),
    (Category.CONTACT, r"\b(?!covid)\p{L}[\p{L}.]{2,40}\p{L}\d{2,4}\b"),
    (Category.CONTACT, r"(?<=\b\L<before_handle>(?: is|:| es| ni) )\w+(?:\.\w+)+"),
)
"""The most certain come first."""


@cache
def _compiled(languages: tuple[str, ...]) -> list[tuple[Category, regex.Pattern[str]]]:
    months = set(Locale("en").months["format"]["abbreviated"].values()) | {"sept"}
    for code in (*LOCALES, *languages):
        with suppress(UnknownLocaleError, ValueError):
            months |= set(Locale.parse(code, sep="-").months["format"]["wide"].values())
    named = lists() | {"months": frozenset(months)}
    return [(kind, regex.compile(each, regex.I, ignore_unused=True, **named)) for kind, each in _PATTERNS]


def shaped(text: str, languages: tuple[str, ...]) -> Iterator[Mark]:
    """Every match, the most certain first. They may overlap."""
    straight = text.replace("’", "'")
    for kind, pattern in _compiled(languages):
        yield from (Mark(each.start(), each.end(), kind) for each in pattern.finditer(straight))
