"""A study's interview settings, as `interview.toml` holds them."""

from axle_desktop.study.terms import Id, Line, Part, Phrases, at_least


class Axis(Part):
    id: Id
    """The short name that is stored with each question."""
    label: Line
    """Its name in reports. Participants never see it."""
    keywords: Phrases = ()
    """An answer that holds one of these covers the axis."""
    neighbours: tuple[Id, ...] = ()
    """The axes to turn to next, nearest first."""


class Interview(Part):
    answers: int = at_least(2, 5, 12)
    """The most answers that a participant gives."""
    axes: tuple[Axis, ...] = ()
