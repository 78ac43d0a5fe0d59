"""Where a mended sentence gets a comma or a semicolon, and why it gets no full stop."""

from difflib import SequenceMatcher
from itertools import pairwise

import regex

from axle_desktop import text
from axle_desktop.interview.lexicon import WORD, is_known

_NEIGHBOURS = regex.compile(r"\b(\w+) (\w+)")
_WORD = regex.compile(r"\w+")
_BREAKS = (", ", ". ", "; ")
_WEAK = regex.compile(r",? +| *\.\.?")
"""What a break may stand in for: a space, a comma, or a full stop without its space."""
_SETTLED = 3
"""So many words must follow a comma as they were typed. Otherwise it may belong to a rewording."""
_ENDING = regex.compile(
    rf"([\w\p{{M}}]+)(\)?) ?[\p{{Sentence_Terminal}}--[{text.QUESTION_MARKS}]]$", regex.V1
)
_JOINS = regex.compile(r"(?:And|But|Or|So|Because|Though|Which|Especially)\b")
_AND = regex.compile(r"([\w'’]+),? and (I|we|he|she|they)\b")


def unjoined(said: str, edit: str) -> str:
    """`edit`, with a break for each new “and”, which makes a confession of “they say I'm lazy, I drink”."""

    def parted(found: regex.Match[str]) -> str:
        is_new = regex.search(rf"(?i)\b{found[1]}\W+{found[2]}(?:m|ve|re)?\b", said)
        return f"{found[1]}. {found[2].title()}" if is_new else found[0]

    return _AND.sub(parted, edit)


def copied(said: str, copy: str, edit: str) -> str:
    """`said`, with each break that `copy` puts between the same two words, unless `edit` does without it.

    The breaks of `edit` itself are lost beside each change that is refused.
    """
    typed, written = list(_WORD.finditer(said)), list(_WORD.finditer(copy))
    before, after = ([word[0].lower() for word in words] for words in (typed, written))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    places = {start + n: first + n for start, first, size in blocks for n in range(size)}
    unbroken = _NEIGHBOURS.findall(edit.lower(), overlapped=True)
    for last, at in reversed(list(pairwise(places))):
        left, right = typed[last].end(), typed[at].start()
        mark = copy[written[places[at] - 1].end() : written[places[at]].start()]
        settled = range(last, min(at + _SETTLED, len(typed)))
        if (
            mark in _BREAKS
            and _WEAK.fullmatch(said, left, right)
            and (mark == ". " or all(places.get(n) == places[at] + n - at for n in settled))
            and (before[last], before[at]) not in unbroken
        ):
            opening = said[right].upper() if mark == ". " else said[right]
            said = said[:left] + mark + opening + said[right + 1 :]
    return said


def unsplit(said: str, edit: str, comma: str = "") -> str:
    """`edit`, with a semicolon for each full stop that it adds. Outside English, give the language's `comma`.

    After a full stop, the second half of “they say we steal we never wash” would be the person's own view.
    People bring in others' words in too many ways to tell which sentences do.
    """
    whole, *others = text.sentences(edit) or [""]
    for sentence in others:
        ending = _ENDING.search(whole)
        if ending and not regex.search(rf"(?i)\b{ending[1]}\)? ?\p{{Sentence_Terminal}}+ ?\w", said):
            # Even a semicolon ends a list of others' views sooner than the comma that was typed.
            goes_on = _JOINS.match(sentence) or regex.search(rf"(?i)\b{ending[1]}\)? ?,", said)
            mark = comma or (", " if goes_on else "; ")
            whole = whole[: ending.end(2)] + mark + _going_on(said, sentence, in_english=not comma)
        else:
            whole = text.join_sentences([whole, sentence])
    return whole


def _going_on(said: str, sentence: str, *, in_english: bool) -> str:
    """With its first letter as it was typed, unless that begins an English name or “I”."""
    word = found[0] if (found := WORD.match(sentence)) else ""
    is_name = regex.match(r"I\b", word) or (word.isalpha() and not is_known(word.lower()))
    if not word or (in_english and is_name):
        return sentence
    typed = (each for each in WORD.findall(said) if text.folded(each) == text.folded(word))
    return next((each for each in typed if each[1:] == word[1:]), word.lower())[0] + sentence[1:]
