"""The editor's words for fields whose names and help in the schema speak of files and ids.

A field that isn't named here is shown as the schema has it, and unfolded.
"""

from dataclasses import replace

from axle_desktop.study.fields import Spec
from axle_desktop.study.terms import Place

RARE = (
    "id",
    "needs",
    "decline",
    "first",
    "lines",
    "domain",
    "axis_order",
    "target",
    "sha256",
    "meaning",
    "cards",
    "peers_per_card",
    "alone_by",
)
"""An entry's fields that are folded away."""
LAST = ("optional", "shown_if")
"""A question's fields that come after those of its kind."""
ONLY_WITH_CHOICES = ("answers", "scenario", "criteria", "screener_check")
"""Fields that are hidden while there is nothing to pick."""

_WORDS: dict[tuple[str, ...], tuple[str, str | None]] = {
    ("prompt",): ("Question", None),
    ("body",): ("Text", None),
    ("title",): ("Heading", None),
    ("questions", "title"): ("Short name", "For reports and lists. Participants don’t see it."),
    ("demographics", "title"): ("Short name", "For reports and lists. Participants don’t see it."),
    **{(key, "title"): ("Short name", None) for key in ("indicators", "scores", "changes")},
    ("arms", "label"): ("The arm’s name", ""),
    ("shown_if", "question"): ("Ask it only after", "An earlier scale or choice."),
    ("shown_if", "answers"): ("is answered with one of", ""),
    ("indicators", "answers"): ("The answers that count as yes", ""),
    ("stages", "form"): ("Form", ""),
    ("needs",): ("While it is unanswered", None),
    ("first",): ("First number", None),
    ("contrasts", "first"): ("This arm", ""),
    ("contrasts", "second"): ("Against this arm", ""),
    ("per_person",): ("Items for each person", None),
    ("labelling", "attention_checks"): ("Attention checks for each person", None),
    ("reflexivity", "compare"): ("The question that the cards compare", ""),
    ("reflexivity", "alone_by"): ("When there is nobody to compare with", "Show the items rated highest on:"),
    ("plan", "outcomes"): ("Primary outcomes", "Everything else is reported as secondary."),
    ("plan", "contrasts"): ("Primary contrasts", "With none, every pair of arms is primary."),
    ("model", "name"): ("Model", "The one that interviews at every site."),
    ("model", "allow_scripted"): ("Allow sessions without the model", None),
    ("model", "scripted_questions"): ("Ask only the scripted questions", None),
    ("items", "scenario"): ("Scenario", "An attention check with none serves all of them."),
    ("support", "contacts"): ("Support contacts", None),
}
_ONE = {"strata": "a stratum", "axes": "an axis", "options": "an option", "indicators": "an indicator"}


def worded(place: Place, spec: Spec) -> Spec:
    """`spec`, with the editor's own title and help if it has any."""
    keys = tuple(key for key in place if isinstance(key, str))
    title, hint = _WORDS.get(keys[-2:]) or _WORDS.get(keys[-1:]) or (spec.title, None)
    return (
        spec
        if place[0] == "prompts"
        else replace(spec, title=title, help=spec.help if hint is None else hint)
    )


def one_of(place: Place) -> str:
    """One entry of the list at `place`, such as "a scenario"."""
    noun = str(place[-1]).removesuffix("s").replace("_", " ")
    return _ONE.get(str(place[-1]), f"{'an' if noun[0] in 'aeio' else 'a'} {noun}")
