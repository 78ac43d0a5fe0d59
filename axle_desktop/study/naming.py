"""The ids that the editor gives to new entries, and the ones that it lets a researcher choose."""

import re
from itertools import count

from axle_desktop.errors import BadInput
from axle_desktop.study import names, references
from axle_desktop.study.fields import Values
from axle_desktop.study.places import value_at
from axle_desktop.study.problems import excerpt
from axle_desktop.study.references import ANY, Named
from axle_desktop.study.stages import STORY, StepKind
from axle_desktop.study.terms import Place

NAMING_FIELDS = ("label", "title")
"""A new entry's id is made from whichever of these it has."""
_STEMS = {"demographics": "question", "strata": "stratum", "axes": "axis", "stages": "page"}
_COLUMNS = ("questions", "demographics", *(place[-1] for place in references.DERIVED_LISTS))
_LONGEST = 80
_LONGEST_MADE = 30


def _stem(entries: Place) -> str:
    return _STEMS.get(str(entries[-1]), str(entries[-1]).removesuffix("s"))


def _others(values: Values, entry: Place) -> set[str]:
    """The ids, case-folded, that the entry at this place can't share. It need not exist yet."""
    lists = [entry[:-1]]
    if entry[-2] in _COLUMNS:
        lists = [*references.QUESTION_LISTS, *references.DERIVED_LISTS]
    found = (each for place in lists for each in references.matching(values, (*place, ANY)))
    return {other["id"].casefold() for place, other in found if place != entry and "id" in other}


def _reserved(values: Values, entries: Place) -> set[str]:
    """The ids that would make the check complain of an entry of this list."""
    if entries[-1] in _COLUMNS:
        return {*names.COLUMNS, STORY}
    if entries[-1] not in ("forms", "stages"):
        return {name.casefold() for name in names.RESULTS}
    pages = references.matching(values, ("design", "arms", ANY, "stages", ANY, "id"))
    steps = [name for _, name in pages] if entries[-1] == "forms" else references.ids(values)[Named.FORM]
    return {STORY, *StepKind, *steps}


def following(values: Values, entries: Place, before: str = "") -> str:
    """A free id for a new entry of a list. If `before` ends in a number, it is the next such."""
    numbered = re.fullmatch(r"(.{0,60}?)(\d{1,9})", before)
    stem, digits = numbered.groups() if numbered else (_stem(entries), "0")
    taken = _others(values, (*entries, len(value_at(values, entries)))) | _reserved(values, entries)
    made = (f"{stem}{number:0{len(digits)}}" for number in count(int(digits) + 1))
    return next(name for name in made if name.casefold() not in taken)


def _slug(words: str) -> str:
    return "_".join(re.findall(r"\w+", words.casefold()))[:_LONGEST_MADE].strip("_")


def is_made(entry: Place, name: str, words: str) -> bool:
    """Whether `name` is one that the editor would give the entry that is called `words`."""
    return bool(re.fullmatch(rf"{_stem(entry[:-1])}\d+|{re.escape(_slug(words))}(_\d+)?", name))


def made_from(values: Values, entry: Place, words: str) -> str:
    """A free id for the entry that is called `words`."""
    if not (stem := _slug(words)):
        return following(values, entry[:-1])
    taken = _others(values, entry) | _reserved(values, entry[:-1])
    made = (stem + f"_{number}" * (number > 1) for number in count(1))
    return next(name for name in made if name not in taken)


def require_free(values: Values, entry: Place, name: str) -> None:
    """Raises BadInput for an id that references couldn't follow."""
    own = value_at(values, entry)["id"]
    if not 0 < len(name) <= _LONGEST:
        raise BadInput(f"An id has 1 to {_LONGEST} characters. Until this one does, it stays {own}.")
    if name != own and name.casefold() in _others(values, entry):
        raise BadInput(f"The id {excerpt(name)} is taken. Until you choose another, it stays {own}.")
    if entry[-2] in ("questions", "options") and name != own and set(name) & set("=;"):
        raise BadInput(f"This id can't hold = or ;. Until you take that out, it stays {own}.")
