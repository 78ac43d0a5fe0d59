"""Details that have a shape: contacts, addresses, exact dates and ages, in digits or in words."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

import regex
from babel import Locale, UnknownLocaleError
from linkify_it import LinkifyIt
from unicode_rbnf import FormatPurpose, RbnfEngine

from axle_desktop.language import root
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.marking.words import LOCALES, lists
from axle_desktop.release.redactions import Category

_ENGLISH, _NUMBER = r"(?:\d{1,3}|\L<english_numbers>)", r"(?:\d{1,3}|\L<numbers>)"
_DAY = r"(?:\d\d?(?:st|nd|rd|th|er)?|\L<ordinals>|(?<=\b(?:el|le|tarehe) )\L<numbers>)"
_MONTH, _YEAR = r"\L<months>\.?", r"(?:19|20)\d\d"
_SPOKEN_YEAR = r"(?:nineteen|twenty|two thousand(?: and)?|dos mil|elfu mbili(?: na)?) (?:oh )?\L<numbers>"
_OF_YEAR = rf"(?:,? (?:del? |mwaka )?(?:\d{{4}}|{_SPOKEN_YEAR}))?"
_AT, _DOT = r" ?[\[(]?\b(?:at|arroba)\b[\])]? ?", r"(?: ?[\[(]?\b(?:dot|punto)\b[\])]? ?|\.)"
_NOT_AGE = r"\b(?![%/:-]| \L<not_age>\b)"
_ROLE = r"(?!\L<after_role>\b)[\p{L}-]+(?: (?!\L<after_role>\b)[\p{L}-]+){0,2}"
_PATTERNS = (
    (Category.CONTACT, r"(?<!\w)(?:@|u/)\w[\w.]{0,60}\w"),
    (Category.CONTACT, rf"\b\w{{1,40}}(?:{_DOT}\w+){{0,3}}{_AT}\w+(?:{_DOT}\w+)?{_DOT}\L<domains>\b"),
    (
        Category.DATE,
        rf"\b(?:\d\d?[./-]\d\d?[./-]\d{{2,4}}|{_YEAR}[./-]\d\d?[./-]\d\d?|{_YEAR} ?[-–] ?{_YEAR})\b",
    ),
    (Category.DATE, rf"\b(?:{_DAY} (?:of |de |ya |mwezi wa )?{_MONTH}|{_MONTH} (?:the )?{_DAY}){_OF_YEAR}\b"),
    (Category.DATE, rf"\b{_MONTH} (?:of |de )?{_YEAR}\b|\b\L<numbers> de {_MONTH}{_OF_YEAR}\b"),
    (
        Category.DATE,
        rf"\btarehe {_NUMBER} mwezi wa \w+|(?:\d{{4}}年)?\d\d?月\d\d?[日号]|\d{{4}}年(?:\d\d?月)?",
    ),
    (Category.CONTACT, r"(?<![\w,])\+?\(?\d(?:[ ().-]{0,2}\d){6,}"),
    (
        Category.CONTACT,
        r"\b(?>\L<numbers>\b|\L<in_digits>\b)(?:[ ,-]{1,2}(?>\L<numbers>\b|\L<in_digits>\b|\d+)){4,}",
    ),
    (Category.PLACE, rf"\b(?:\d{{1,5}}\w?|(?!one\b){_ENGLISH}),? (?:\p{{L}}+ ){{1,2}}\L<streets>\b"),
    (Category.PLACE, r"\b\L<streets_first> (?:[\p{L}\d]+ ){1,3}(?:n[úu]mero |no\. |#)?\d+\b"),
    (Category.PLACE, r"\b\L<dwellings> (?:number |no\. |#)?(?:\d{1,5}\w?|(?!one\b)\L<english_numbers>)\b"),
    (Category.PLACE, r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)\b"),
    (Category.AGE, rf"\b{_ENGLISH}(?:[- ](?:years?|yrs?)[- ]old| years of age| ?y/?o)\b"),
    (Category.AGE, rf"(?<=\b\L<before_age> (?:only |just |now )?)(?!one\b)(?>{_ENGLISH}\b){_NOT_AGE}"),
    (Category.AGE, rf"(?<=\b\L<before_age_abroad> )(?!un[ao]?\b)(?>{_NUMBER}\b){_NOT_AGE}"),
    (Category.AGE, rf"(?<=(?:^|[.,] )at )(?>{_ENGLISH}\b)(?=,| I\b)|{_NUMBER}[岁歲歳살]"),
    (Category.DETAIL, rf"(?<=\b(?:work(?:s|ed|ing)? as an?|(?:\L<being> (?:the|\w+ \w+'s)) only) ){_ROLE}"),
    (Category.DATE, rf"\b{_YEAR}\b|(?<=\b(?:in|since|en|mwaka) ){_SPOKEN_YEAR}\b"),
    (Category.CONTACT, r"\b(?=\p{L}{0,40}\d{5})\w+|\b\p{L}[\p{L}\d]{0,40}(?:_+[\p{L}\d]+)+\b"),
    (Category.CONTACT, r"\b(?!covid)\p{L}[\p{L}.]{2,40}\p{L}\d{2,4}\b"),
    (Category.CONTACT, r"(?<=\b\L<before_handle>(?: is|:| es| ni|'s) )(?!\L<english>\b)\w+(?:\.\w+)*"),
)
"""The most certain come first."""
_LINKS = LinkifyIt()
_SLIP = regex.compile(r"\w+\.\w\w")
"""Two words with no space after a full stop, as in `people.it`."""


def _spelt(languages: Iterable[str], most: int, purpose: FormatPurpose = FormatPurpose.CARDINAL) -> set[str]:
    """Every way that Unicode's CLDR spells the numbers up to `most`, with or without hyphens."""
    found = set()
    for code in {root(each) for each in languages} & set(RbnfEngine.get_supported_languages()):
        engine = RbnfEngine.for_language(code)
        for number in range(most + 1):
            found |= set(engine.format_number(number, purpose).text_by_ruleset.values())
    return {form.replace("\xad", "") for each in found for form in (each, each.replace("-", " "))}


@cache
def _compiled(languages: tuple[str, ...]) -> list[tuple[Category, regex.Pattern[str]]]:
    months = set(Locale("en").months["format"]["abbreviated"].values()) | {"sept"}
    for code in (*LOCALES, *languages):
        with suppress(UnknownLocaleError, ValueError):
            months |= set(Locale.parse(code, sep="-").months["format"]["wide"].values())
    named = lists() | {
        "months": months,
        "english_numbers": _spelt(["en"], 99),
        "numbers": _spelt(["en", "es", "sw", "ar", "zh", *languages], 99),
        "ordinals": _spelt(["en"], 31, FormatPurpose.ORDINAL) | {"primero"},
    }
    return [(kind, regex.compile(each, regex.I, ignore_unused=True, **named)) for kind, each in _PATTERNS]


def shaped(text: str, languages: tuple[str, ...]) -> Iterator[Mark]:
    """Every match, the most certain first. They may overlap."""
    for link in _LINKS.match(text) or ():
        if not _SLIP.fullmatch(link.raw):
            yield Mark(link.index, link.last_index, Category.CONTACT)
    straight = text.replace("’", "'")
    for kind, pattern in _compiled(languages):
        yield from (Mark(each.start(), each.end(), kind) for each in pattern.finditer(straight))
