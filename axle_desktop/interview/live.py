"""Bringing the narrative forward beside an item."""

from collections import Counter
from itertools import pairwise

from axle_desktop import text
from axle_desktop.interview.language import Language
from axle_desktop.study.schema import Study


def best_sentence(study: Study, narrative_text: str, item_text: str) -> str | None:
    """The sentence that shares the most telling words with the item, or `None` if none shares any."""
    language = Language(study.interview)
    everyday = {language.stem(word) for word in language.listed(study.interview.questions.vocabulary)}
    wanted = _terms(language, item_text)
    shared = {sentence: _terms(language, sentence) & wanted for sentence in text.sentences(narrative_text)}
    spread = Counter(term for terms in shared.values() for term in terms)

    def weight(sentence: str) -> float:
        return sum((0.3 if term in everyday else 1) / spread[term] for term in sorted(shared[sentence]))

    telling = [sentence for sentence, terms in shared.items() if terms - everyday or len(terms) > 1]
    return max(telling, key=weight, default=None)


def _terms(language: Language, passage: str) -> set[str]:
    """Stems; and in a script without spaces, where one character says little, pairs of characters."""
    terms = {stem for stem in language.stems(passage) if len(stem) > 1}
    pairs = pairwise(text.tokens(passage))
    return terms | {
        a + b for a, b in pairs if text.count_words(a + b) == 2 and not language.function.issuperset((a, b))
    }
