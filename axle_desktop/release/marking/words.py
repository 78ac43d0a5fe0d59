"""What is known of single words: whether one is an everyday word, a group, a country or a cue."""

import tomllib
from functools import cache, lru_cache
from string import ascii_lowercase

import regex
from babel import Locale
from xkcdpass import xkcd_password

from axle_desktop import text
from axle_desktop.release.marking.weights import RESOURCES

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’](?!s\b)\p{L}+)*")
LOCALES = ("en", "es", "sw", "fr", "pt", "ar", "zh", "hi", "ru")
"""The languages whose months and countries are known in every study."""
_ENDINGS = regex.compile(r"(?:e?s|e?d|ing|ly|e?r|ies|ied|ness|ful|able|ment|al)$")
_PREFIXES = regex.compile(r"^(?:un|non|re|mis|dis|over|under|de|micro)")
_IDEAS = regex.compile(
    r"(?:phobi(?:a|c)|isms?|(?:rac|sex|femin|islam|zion|left|terror)ists?|i[sz](?:e[sd]?|ing|ations?))$|^2?s?lgb"
)


@cache
def lists() -> dict[str, frozenset[str]]:
    listed = tomllib.loads((RESOURCES / "words.toml").read_text(encoding="utf-8"))
    return {name: frozenset(each.strip() for each in words.split(",")) for name, words in listed.items()}


@cache
def _dictionary() -> frozenset[str]:
    """The long English word list that comes with the passphrase generator. Proper nouns have capitals."""
    return frozenset(xkcd_password.generate_wordlist("legacy", min_length=1, max_length=40, valid_chars="."))


def plain(word: str) -> str:
    return word.casefold().replace("’", "'")


def is_listed(word: str) -> bool:
    """Whether the dictionary has this plain word just as it is."""
    return word in _dictionary() or word in lists()["informal"]


def is_proper(word: str) -> bool:
    """Whether the dictionary has this plain word as a proper noun."""
    return word.capitalize() in _dictionary()


@lru_cache(maxsize=100_000)
def is_everyday(word: str) -> bool:
    """Whether a plain word is an ordinary English one."""
    if word in _dictionary() or "'" in word[-3:] or word in lists()["informal"] or _IDEAS.search(word):
        return True
    stems = {word, _ENDINGS.sub("", word)}
    stems |= {bare for each in stems if len(bare := _PREFIXES.sub("", each)) > 4}
    forms = {form for s in stems for form in (s, f"{s}e", f"{s}y", regex.sub(r"(.)\1$", r"\1", s))} - {
        f"{word}e"
    }
    return not is_proper(word) and not _dictionary().isdisjoint(each for each in forms if len(each) > 2)


@lru_cache(maxsize=100_000)
def is_slip(word: str) -> bool:
    """Whether a plain word looks like an everyday one mistyped. A short one is as likely to be a name."""
    if is_proper(word) or not word.isascii():
        return False
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    near = {left + right[1] + right[0] + right[2:] for left, right in cuts[:-2]}
    if len(word) > 5:
        near |= {left + right[1:] for left, right in cuts}
        near |= {
            left + new + right[drop:] for left, right in cuts for new in ascii_lowercase for drop in (0, 1)
        }
    return not _dictionary().isdisjoint(near | {each.removesuffix("s") for each in near if len(each) > 6})


def is_english(sentence: str) -> bool:
    found = [plain(each) for each in WORD.findall(sentence)]
    long = [each for each in found if len(each) > 2]
    least = 1 if lists()["english"].isdisjoint(found) else 0.4
    return bool(long) and sum(map(is_everyday, long)) >= least * len(long)


@cache
def _broad() -> frozenset[str]:
    """Countries, regions and languages from Unicode's CLDR, and the listed groups."""
    names = [name for code in LOCALES for name in Locale(code).territories.values()]
    names += [
        name for name in Locale("en").languages.values() if name.endswith(("an", "ese", "ish", "ic", "ch"))
    ]
    return frozenset(" ".join(text.folded(name)) for name in [*names, *lists()["broad"]])


@lru_cache(maxsize=100_000)
def is_broad(phrase: str) -> bool:
    """Whether a phrase names only a group, a country, a faith or the like, and so singles nobody out."""
    parts = [
        each for each in text.folded(regex.sub(r"['’]s\b", "", phrase)) if each not in lists()["linking"]
    ]

    def known(name: str) -> bool:
        stem = regex.sub(r"(?:ians?|ans?|ese|is?|ns?)$", "", name)
        nationality = {stem, f"{stem}a", f"{stem}ia"} if len(stem) > 3 else set()
        return bool(_IDEAS.search(name)) or not _broad().isdisjoint(
            {name, name.removesuffix("s"), *nationality}
        )

    return known(" ".join(parts)) or all(map(known, parts))
