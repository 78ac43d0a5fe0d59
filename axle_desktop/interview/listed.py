"""What the study's lists of phrases tell of a sentence, with no model."""

from collections.abc import Sequence

import regex

from axle_desktop import text
from axle_desktop.study.interview import Interview

_AROUND_A_PHRASE = 3
_SURE_PHRASE = 3
"""A listed refusal of fewer words, as “no comment” is, turns up in stories too."""
_AND_SO_ON = " *"
_CLAUSE_END = regex.compile(r"\p{Terminal_Punctuation}")
_SOMEONE_ELSE = regex.compile(
    r"\b(?:(?:s?he|they|we)d?|people|(?:my|our|his|her|their|the) \w+|(?<!\byou )(?:said|says|asked|told))\b"
)


def tells_of_another(words: str) -> bool:
    """Whether English words tell of somebody else, as “My parents don't…” does."""
    return bool(_SOMEONE_ELSE.search(" ".join(text.folded(words))))


def _around(phrase: str, sentence: str) -> list[tuple[str, str]]:
    """The words before it and those after it, in each clause that holds it."""
    clauses = (" ".join(text.folded(each)) for each in _CLAUSE_END.split(sentence))
    parts = (each.partition(" ".join(text.folded(phrase))) for each in clauses)
    return [(lead, rest.partition(" ")[2]) for lead, found, rest in parts if found]


def _is_little_but(phrases: Sequence[str], sentence: str) -> bool:
    """Whether it holds one of the phrases, as the person's own, and hardly more."""
    found = text.find_phrases(sentence, phrases)
    own = (each for each in found if not any(tells_of_another(lead) for lead, _ in _around(each, sentence)))
    words = text.count_words(sentence)
    return any(words - length <= _AROUND_A_PHRASE * (length > 1) for length in map(text.count_words, own))


class Lists:
    def __init__(self, interview: Interview) -> None:
        self._interview = interview
        self._stops = [text.folded(each) for each in interview.asks_to_stop]
        self._tell_nothing = set(text.folded(" ".join(interview.refusals + interview.common_words)))

    def is_refusal(self, sentence: str) -> bool:
        return _is_little_but(self._interview.refusals, sentence)

    def is_confusion(self, sentence: str) -> bool:
        return _is_little_but(self._interview.confusion, sentence)

    def asks_about_study(self, sentence: str) -> bool:
        short = text.asks(sentence) and text.count_words(sentence) <= self._interview.thin_words
        return short and bool(text.find_phrases(sentence, self._interview.asks_about_study))

    def stopping(self, sentence: str) -> list[str]:
        """The words of a clause that only asks to stop, as “I want to stop the hate” doesn't."""
        clauses = map(text.folded, _CLAUSE_END.split(sentence))
        return next((each for each in clauses if each in self._stops), [])

    def only_asks_to_stop(self, sentence: str) -> bool:
        stopping = self.stopping(sentence)
        return bool(stopping) and text.count_words(sentence) - len(stopping) <= _AROUND_A_PHRASE

    def withholds(self, passage: str) -> bool:
        """Whether it holds a refusal, whatever else it tells."""
        refusals = text.find_phrases(passage, self._interview.refusals)
        return any(text.count_words(each) >= _SURE_PHRASE for each in refusals)

    def refuses_with_other_words(self, sentence: str) -> bool:
        """Whether it holds a refusal, and a word that is neither a common one nor on that list."""
        found = text.find_phrases(sentence, self._interview.refusals)
        return bool(found) and not self._tell_nothing.issuperset(text.folded(sentence))

    def goes_on(self, sentence: str) -> bool:
        """Whether its refusal has an object that may tell something: “I'd rather not say I'm gay”."""
        found = text.find_phrases(sentence, self._interview.refusals)
        rests = [rest.split() for phrase in found for _, rest in _around(phrase, sentence)]
        return bool(rests) and not any(map(self._tell_nothing.issuperset, rests))

    def is_yes_or_no(self, words: str) -> bool:
        listed = (each for each in self._interview.yes_and_no if not each.endswith(_AND_SO_ON))
        return text.folded(words) in map(text.folded, listed)

    def says_yes_or_no(self, sentence: str) -> bool:
        """In its first clause or its second, as in “At home, no, because…”."""
        return any(map(self.is_yes_or_no, _CLAUSE_END.split(sentence)[:2]))

    def begins_as_a_reply(self, sentence: str) -> bool:
        listed = (text.folded(each) for each in self._interview.yes_and_no if each.endswith(_AND_SO_ON))
        words = text.folded(sentence)
        return self.says_yes_or_no(sentence) or any(each and words[: len(each)] == each for each in listed)
