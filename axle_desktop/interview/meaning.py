"""Asking the meaning check whether one English text follows from another. Without it, none does."""

from axle_desktop.llm.model import Complete, Lane, Request

SAME = 0.96
"""It gives most faithful edits over 0.97, and a drift of one word as much as 0.95."""


def follows(given: str, claim: str, complete: Complete, least: float) -> bool:
    return sum(complete(Request(Lane.MEANING, (), given, claim=claim)).chances) >= least


def is_the_same(typed: str, edited: str, complete: Complete, least: float = SAME) -> bool:
    """Nothing is lost, and nothing added."""
    return follows(edited, typed, complete, least) and follows(typed, edited, complete, least)


def is_checked(complete: Complete) -> bool:
    """The first time, this also has the model loaded."""
    return follows("It rains.", "It rains.", complete, SAME)
