"""How much of an answer that is still being typed the model works from."""

import regex

from axle_desktop import text

READ_CHARACTERS = 16
"""A draft is read in steps of about this much: four tokens cost only twice as much as one."""
_WORDS_BETWEEN = (5, 14)
"""A new question is written at a sentence's end after the first many words, and anywhere after the second."""
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}\W*$")


def ends_a_sentence(draft: str | None) -> bool:
    return bool(_SENTENCE_END.search((draft or "")[-8:]))


def settled(draft: str) -> str:
    """The whole words in as much of the draft as has been read."""
    read = draft[: len(draft) // READ_CHARACTERS * READ_CHARACTERS]
    return (read.rpartition(" ")[0] or read).strip()


def basis(draft: str, thin_words: int) -> str:
    """The beginning of the draft that the ready question is written from. It moves on every few words."""
    end = words = 0
    for count, (start, stop) in enumerate(text.word_spans(draft), 1):
        # A long answer takes longer to check, so its question is written anew less often.
        least = max(_WORDS_BETWEEN[0 if ends_a_sentence(draft[start:stop]) else 1], count // 5)
        if stop < len(draft) and (count - words >= least or count in (thin_words // 2, thin_words + 1)):
            end, words = stop, count
    return "" if is_outgrown(draft[:end], draft, thin_words) else draft[:end]


def is_outgrown(beginning: str, draft: str, thin_words: int) -> bool:
    """Whether a question was meant for a thin answer, which the draft no longer is."""
    return text.count_words(beginning) <= thin_words < text.count_words(draft)
