"""The list of a study's problems."""

from collections.abc import Callable, Sequence
from functools import partial

from axle_desktop.study.problems import Level
from axle_desktop.study.terms import Place
from axle_desktop.workflows.studies import Review
from axle_ui.widgets import Panel, button, label

_MOST_SHOWN = 100


def findings(review: Review, go: Callable[[Place], object] | None = None) -> Panel:
    """Errors first. With `go`, each that has a place leads to it."""
    problems, panel = review.problems, Panel(label(review.tally, "heading"))
    for problem in sorted(problems, key=lambda each: list(Level).index(each.level))[:_MOST_SHOWN]:
        text = str(problem) if problem.file else f"{problem.level.capitalize()}: {problem.message}"
        panel.body.addWidget(label(text, "problem" if problem.level is Level.ERROR else ""))
        if go and problem.place:
            panel.body.addWidget(link := button("Go there", partial(go, problem.place), "link"))
            link.setAccessibleDescription(text)
    if len(problems) > _MOST_SHOWN:
        panel.body.addWidget(
            label(f"{len(problems) - _MOST_SHOWN} more follow once these are mended.", "quiet")
        )
    return panel


def listed(things: Sequence[object], separator: str = "\n") -> str:
    """For a dialog."""
    more = [f"… and {len(things) - _MOST_SHOWN} more."] if len(things) > _MOST_SHOWN else []
    return separator.join([*map(str, things[:_MOST_SHOWN]), *more])
