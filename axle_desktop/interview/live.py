"""Bringing the narrative forward beside an item."""

from collections import Counter
from itertools import pairwise

from axle_desktop import text
from axle_desktop.interview.checks import pages
from axle_desktop.study.schema import Study


def best_sentence(study: Study, narrative_text: str, item_text: str) -> str | None:
    """The sentence that shares the most telling words with the item, or `None` if none shares any."""
    common = set(text.tokens(" ".join(study.interview.common_words)))

    def terms(passage: str) -> set[str]:
        """Stems; and in a script without spaces, where one character says little, pairs of characters."""
        words = text.tokens(passage)
        content = [word for word in set(words) - common if len(word) > 1]
        pairs = (pair for pair in pairwise(words) if not common.issuperset(pair))
        return {*study.interview.stemmed(content)} | {a + b for a, b in pairs if text.count_words(a + b) == 2}

    everyday = terms(pages(study))
    wanted = terms(item_text)
    shared = {sentence: terms(sentence) & wanted for sentence in text.sentences(narrative_text)}
    spread = Counter(term for each in shared.values() for term in each)

    def weight(sentence: str) -> float:
        return sum((0.3 if term in everyday else 1) / spread[term] for term in sorted(shared[sentence]))

    telling = [sentence for sentence, each in shared.items() if each - everyday or len(each) > 1]
    return max(telling, key=weight, default=None)
