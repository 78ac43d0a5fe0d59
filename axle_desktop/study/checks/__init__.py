"""What can be wrong with a study whose every value, taken alone, fits the schema."""

from collections.abc import Callable, Collection, Iterable

from axle_desktop.study.checks import (
    arms,
    glyphs,
    items,
    languages,
    media,
    plan,
    questions,
    speech,
    topics,
    words,
)
from axle_desktop.study.problems import Problem
from axle_desktop.study.schema import Study

_CHECKS: tuple[tuple[set[str], Callable[[Study], Iterable[Problem]]], ...] = (
    ({"design"}, arms.problems),
    ({"design"}, questions.problems),
    ({"design"}, plan.problems),
    ({"design"}, topics.problems),
    ({"design", "interview"}, topics.interview_problems),
    ({"items"}, items.problems),
    ({"items"}, media.problems),
    ({"design", "items"}, items.pool_problems),
    ({"items", "text"}, items.correction_problems),
    ({"design", "items", "text"}, speech.problems),
    (set(), glyphs.problems),
    ({"text"}, words.problems),
    ({"design", "text"}, words.priming),
    ({"design", "text", "interview"}, words.language),
    ({"design", "text", "interview", "items"}, languages.problems),
)
"""Each check, with the parts of the study that it reads."""


def check(study: Study, unread: Collection[str] = ()) -> list[Problem]:
    """Every problem, apart from those that turn on a part of the study that is `unread`."""
    return [problem for reads, run in _CHECKS if reads.isdisjoint(unread) for problem in run(study)]
