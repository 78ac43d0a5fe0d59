"""One language's translations, as a file in a study's `languages` folder holds them."""

from typing import Annotated

from pydantic import AfterValidator, Field

from axle_desktop.study.terms import NORMAL, Part

FOLDER = "languages"
MOST_LANGUAGES = 30
Code = Annotated[str, Field(pattern=r"^[A-Za-z]{2,8}([-_][A-Za-z0-9]{2,8}){0,3}$")]
_Passage = Annotated[str, Field(max_length=200_000), NORMAL]


class Translated(Part):
    id: Annotated[str, Field(min_length=1, max_length=500), NORMAL]
    """Where it stands in the study."""
    source: _Passage
    """The text that it was translated from. If that has changed since, it is stale."""
    text: _Passage


class Language(Part):
    id: Code
    scripted: bool = False
    """In this language, use no model: ask the scripted questions, and keep the person's words unedited."""
    texts: Annotated[tuple[Translated, ...], Field(max_length=200_000)] = ()


Languages = Annotated[
    tuple[Language, ...],
    Field(max_length=MOST_LANGUAGES),
    AfterValidator(lambda own: tuple(sorted(own, key=lambda each: each.id))),
]
