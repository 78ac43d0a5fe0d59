"""What a dictionary tells of English words, which are the only ones that an edit may reword."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise, product
from string import ascii_lowercase

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from axle_desktop import text
from axle_desktop.study.defaults import default_interview

WORD = regex.compile(r"\w+(?:['’]\w+)*")
SMALL = 4
"""The most letters of a small word."""
_ALIKE, _A_SLIP = 0.6, 0.7
_LONG_NAME = 6
_LONG_WORDS = (7, 12)
"""From each of these lengths on, a word of the dictionary may be typed with one more key wrong."""
_LONGEST = 20
"""No word of the dictionary has many more letters."""
_REGULAR = {"d": ("VBD", "VBN"), "ed": ("VBD", "VBN"), "s": ("NNS", "VBZ")}
_REGIONAL = regex.compile(r"(?<=o)u(?=r)|(?<=[iy])[sz]")
_MISSPELT = {"occured", "refered", "payed", "staid", "targetted", "tieing", "envelopped", "redevelopped"}
"""Slips that the dictionary lists as a verb's second spelling."""
_VOWEL = regex.compile(r"[aeiou]")
_SHORTHAND = regex.compile(r"[b-df-hj-np-tv-z]{2,}")
WEIGHTY = {"no", "not", "never", "all", "very", "only", "just", "even", "ever", "also"}
WEIGHTY |= {"must", "may", "will", "can", "could", "would", "should"}
"""Small words that make a thing more or less so."""
OTHERS = {"he", "him", "his", "she", "her", "they", "them", "their"}
PERSONS = {"i", "me", "my", "we", "us", "our", *OTHERS}
"""Short as they are, an edit may bring in none of these: the model reads “ur story” as “my story”."""
_SUBJECTS = {"i", "we", "you", "he", "she", "it", "they", "there"}
_MIXED_UP = (
    "no not, to too, then than, than that, though through, were where, there theres their theyre, is its, "
    "it its, that thats, other others, you your youre, he hes him his, she shes her, they theyre them their"
)
"""The only common words that are taken for one another, since one key makes “neither” of “either”."""
_IS = {"am", "is", "are", "be", "been", "being", "get", "gets", "has", "have"}
_BACK_THEN = {"ago", "before", "last", "since", "when", "yesterday"}


def _is_common(word: str) -> bool:
    """Whether it says nothing of a subject, as “of” and “been” don't."""
    return word in _common()


def is_small(word: str) -> bool:
    """Whether it is of the kind that mending grammar adds and changes."""
    return len(word) <= SMALL and _is_common(word)


def is_alike(word: str, other: str) -> bool:
    """Whether one may be a form, a slip or a shortening of the other, as “ppl” is of “people”."""
    roots, others = _roots(word), _roots(other)
    if roots & others or other in _irregular(word) or word in _irregular(other):
        return True
    if _is_common(word) and _is_common(other):
        return any({word, other} <= {*group.split()} for group in _MIXED_UP.split(","))
    # “form” may be a slip for “from”, but nothing shows that “scared” is one for “scarred”.
    if roots and others and not (_is_common(word) or _is_common(other)):
        return False
    short, long = sorted((word, other), key=len)
    if _is_common(short) and long[:-1] == short and not is_known(long):
        return True  # One key too many, in a word too short to resemble anything.
    if _SHORTHAND.fullmatch(short) and regex.match(".*".join(short), long):
        return True
    if OSA.normalized_similarity(word, other) < _ALIKE:
        return False
    if is_known(word) and is_known(other):
        return WEIGHTY.isdisjoint((word, other)) and OSA.distance(word, other) == 1
    return _is_mistyped(word, other)


def nearest(word: str) -> list[str]:
    """What it may be a slip for: a verb's other present form, or a word one key from one that is unknown."""
    if is_known(word):
        present = [{*each.get("VBP", ()), *each.get("VBZ", ())} for each in _inflections(word)]
        found = {other for forms in (*present, {"there", "their"}) if word in forms for other in forms}
    else:
        cuts = [(word[:n], word[n:]) for n in range(len(word) + 1) if len(word) <= _LONGEST]
        keys = product(cuts, ("", *ascii_lowercase), (0, 1))
        found = {head + key + tail[over:] for (head, tail), key, over in keys}
        found |= {head + tail[1::-1] + tail[2:] for head, tail in cuts}
    return sorted(other for other in found - {word} if is_known(other))


def are_spellings(word: str, other: str) -> bool:
    """Whether both are right, as “learnt” and “learned” are, or “neighbour” and “neighbor”."""
    if word in _MISSPELT:
        return False
    forms = (each.get(tag, ()) for each in _inflections(word) for tag in ("VBD", "VBG"))
    if not _is_common(word) and any({word, other} <= {*each} for each in forms):
        return True
    same = _REGIONAL.sub("", word) == _REGIONAL.sub("", other)
    return same and is_one_key_off(word, other) and is_known(word)


def may_be_typed_for(word: str, other: str) -> bool:
    """Whether two words of the dictionary are a few keys apart, as “weak” and “week” are, and unrelated.

    One that says who or how much, or that a prefix has reversed, is too costly to get wrong.
    """
    short, long = sorted((word, other), key=len)
    keys = 1 + (len(long) >= SMALL) + (len(long) >= _LONG_WORDS[0])
    return (
        OSA.distance(word, other) <= keys
        and all(each.islower() and is_known(each) for each in (word, other))
        and (WEIGHTY | PERSONS).isdisjoint((word, other))
        and not (long[2:].endswith(short) or is_alike(word, other) or all(map(_is_common, (word, other))))
    )


def is_one_key_off(word: str, other: str) -> bool:
    """Inside a long word. Shorter ones often differ so and mean another thing, as “scared” and “scarred”."""
    ends_alike = word[:2] == other[:2] and word[-1:] == other[-1:]
    long = min(len(word), len(other)) >= _LONG_WORDS[0]
    return long and other.isalpha() and ends_alike and OSA.distance(word, other) == 1


def differ_in_number(word: str, other: str) -> bool:
    """As “child” and “children” or “childs” do. It can't tell of a noun whose every form is a verb too."""
    import lemminflect

    if right := _irregular(word):
        return other not in right and differ_in_number(min(right), other)
    is_noun = any(set(lemminflect.getAllLemmas(each)) == {"NOUN"} for each in (word, other))
    return word != other and is_noun and not _roots(word).isdisjoint(_roots(other))


def _is_mistyped(word: str, other: str) -> bool:
    """The dictionary lacks many words that people mean, such as “unwelcoming”, “complicit” and “outed”.

    So a slip has the same letters, or shortens a common word, or begins alike and is a key or so wrong.
    In a short word, that key must be no vowel, and one of the two must be common.
    """
    short, long = sorted((word, other), key=len)
    if sorted(short) == sorted(long):
        return True
    if len(short) == len(long) <= SMALL and not (
        any(map(_is_common, (word, other))) and _VOWEL.findall(word) == _VOWEL.findall(other)
    ):
        return False  # One key makes a word of nearly any short one: “home” of “homs”, “her” of “hir”.
    if len(short) < SMALL and _is_common(long):
        return True
    stem = short.removesuffix("ed")
    if is_known(stem) and not is_known(short) and not long.startswith(stem):
        return False  # “outed” is made from “out”, so is no slip for “ousted”.
    keys = 1 + sum(len(long) >= length for length in _LONG_WORDS) * (is_known(short) or is_known(long))
    return short[:1] == long[:1] and OSA.distance(short, long) <= keys


def is_named(name: str, typed: Iterable[str]) -> bool:
    """Whether `name` is among the words: “lybia” is Libya, but “niger” isn't Nigeria, nor “iran” Iraq."""
    return any(
        word in (name, f"{name}s")
        or sorted(word) == sorted(name)
        or (len(word) >= _LONG_NAME and OSA.distance(word, name) == 1)
        for word in typed
    )


def meant(typed: str, offered: Sequence[str]) -> str:
    """If the dictionary lacks `typed`, what it is a slip for: a word or two of `offered`, or a root."""
    if not (typed.isalpha() and typed.isascii()) or is_known(typed):
        return typed
    if right := sorted(_irregular(typed).intersection(offered)):
        return right[0]
    words = sorted({each for word in offered if is_known(word) for each in (word, *_roots(word))})
    words += [" ".join(pair) for pair in pairwise(offered) if "".join(pair) == typed]
    found = process.extractOne(typed, words, scorer=OSA.normalized_similarity, score_cutoff=_A_SLIP)
    # “kinda” is no slip for “kind”.
    slip = found[0] if found and not typed.startswith(found[0]) else typed
    return slip if _is_mistyped(typed, slip) else typed


def tell_of_the_past(words: Iterable[str]) -> bool:
    """“Is respected” and “has asked” don't, though their verbs have that form."""
    pairs = pairwise(["", *words])
    return any(word in _BACK_THEN or (last not in _IS and _is_past(word)) for last, word in pairs)


def leaves_the_past(before: list[str], after: list[str]) -> bool:
    """Whether one verb does, as in “I had no say” to “I have no say”, though another may stay there."""
    old, new = ({*pairwise(one)} - {*pairwise(two)} for one, two in ((before, after), (after, before)))
    return any(
        who == same and _is_past(verb) and not _is_past(other) and _roots(verb) & _roots(other)
        for (who, verb), (same, other) in product(old, new)
        if who in _SUBJECTS
    )


def _is_past(word: str) -> bool:
    import lemminflect

    if not _roots(word):
        return word.endswith("ed")
    verbs = set(lemminflect.getAllLemmas(word).get("VERB", ())) - {word}
    forms = [lemminflect.getAllInflections(verb, "VERB") for verb in verbs]
    return any(word in each.get(tense, ()) for each in forms for tense in ("VBD", "VBN"))


def is_known(word: str) -> bool:
    return bool(_roots(word)) or _is_common(word)


def _roots(word: str) -> set[str]:
    """Empty if the dictionary lacks it. An adjective is its own, since “worse” says more than “bad”."""
    import lemminflect  # It brings NumPy, which a command that edits nothing shouldn't wait for.

    lemmas = lemminflect.getAllLemmas(word).items()
    return {word if kind in ("ADJ", "ADV") else root for kind, roots in lemmas for root in roots}


def _inflections(word: str) -> list[dict[str, tuple[str, ...]]]:
    """The forms of each word that it is a form of, by their Penn Treebank tags."""
    import lemminflect

    return [lemminflect.getAllInflections(root) for root in _roots(word)]


def _irregular(word: str) -> set[str]:
    """The right form of one that was made by rule, as “gave” is of “gived”."""
    stems = [(word.removesuffix(end), tags) for end, tags in _REGULAR.items() if word.endswith(end)]
    return {
        form
        for stem, tags in stems
        if not is_known(word) and stem in _roots(stem)
        for each, tag in product(_inflections(stem), tags)
        for form in each.get(tag, ())
    }


@cache
def _common() -> set[str]:
    return {word for each in default_interview().common_words for word in text.folded(each)}
