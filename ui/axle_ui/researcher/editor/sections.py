"""Which tab of the editor holds each field. One that isn't named here goes to its part's general tab."""

from axle_desktop.study.fields import spec_at
from axle_desktop.study.terms import Place

ITEMS = "Items"
_NAMED: dict[str, tuple[str, str]] = {
    "Design": ("design", ""),
    "Consent and support": ("text", "consent support debrief"),
    "Scenarios": ("design", "scenarios"),
    ITEMS: ("items", ""),
    "Scales": ("design", "harm resonance targets"),
    "People": ("design", "strata connections demographics"),
    "Page text": ("text", ""),
    "Interview": ("interview", ""),
    "Axes": ("interview", "axes"),
    "Word lists": ("interview", "grammar signals questions edits"),
    "Prompts": ("prompts", ""),
}


def _places(part: str, names: str) -> list[Place]:
    if part in ("items", "prompts"):
        return [(part,)]
    named = {name for own, each in _NAMED.values() if own == part for name in each.split()}
    return [(part, name) for name in names.split() or spec_at((part,)).fields if names or name not in named]


def sections() -> dict[str, list[Place]]:
    return {title: _places(*held) for title, held in _NAMED.items()}
