"""Saying a question over in the first person, as people do before they answer: “Do I cook? Most days.”"""

import regex

from axle_desktop import text
from axle_desktop.interview import fidelity, meaning
from axle_desktop.llm.model import Complete

_ASKED = 0.8
"""How likely the meaning check must find that an echo asks what the question did."""
_WAY_IN = regex.compile(
    r"^(?:When you (?:say|said|mention)|Reflecting on)[^,]*,\W*|^You (?:said|mentioned)[^;]*;"
    r"|\b[Cc](?:an|ould) you (?:share|recall|describe|think of|give me|tell me)(?: a bit| more| about)* "
)
"""The interviewer's way into a question, which the model would hand to the person."""
_TURNED = {"are you": "am I", "were you": "was I", "you're": "I'm", "you've": "I've", "you": "I"}
_TURNED |= {"your": "my", "yours": "mine", "yourself": "myself"}
_YOU = regex.compile(rf"\b(?i:{'|'.join(_TURNED)})\b")
_OVERLOOKED = regex.compile(rf"(?i)(?=are|were|your|you'|(?<=\b(?:do|did|have|would) )you){_YOU.pattern}")
"""Each “you” that is surely no “me”."""
_EITHER = regex.compile(r", or\b")


def asking(question: str) -> str:
    """A question without the remarks around it."""
    return text.join_sentences(filter(text.asks, text.sentences(question))) or question


def plain(question: str) -> str:
    """Only what is asked."""
    parts = (_WAY_IN.sub("", each).strip() for each in text.sentences(asking(question).replace("’", "'")))
    return text.join_sentences(each[:1].upper() + each[1:] for each in parts)


def turned(question: str) -> str:
    """In the first person, well enough for the meaning check but not for a reader."""
    return _YOU.sub(_turn, plain(question))


def checked(question: str, written: str, complete: Complete) -> str:
    """The model's echo, if it asks a part of the question in its words, and offers the choice that it did."""
    asked, echo = turned(question), _OVERLOOKED.sub(_turn, written)
    true = (
        echo.endswith("?")
        and len(text.sentences(echo)) == 1
        and not _YOU.search(echo)
        and not fidelity.brings_in(asked, echo)
        and ("or" in text.folded(echo) or not _EITHER.search(text.sentences(asked)[0]))
        and meaning.follows(asked, echo, complete, _ASKED)
    )
    return echo[:1].upper() + echo[1:] if true else ""


def _turn(word: regex.Match[str]) -> str:
    return _TURNED[word[0].lower()]
