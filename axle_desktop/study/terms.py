"""The protocol's fixed words, and the base of every part of a study."""

import re
import unicodedata
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


class Move(StrEnum):
    OPEN = "open"
    ANCHOR = "anchor"
    BROADEN = "broaden"
    DEEPEN = "deepen"
    REPAIR = "repair"
    INTEGRATE = "integrate"
    CLOSE = "close"


_LINE_BREAK = re.compile("\r+\n|[\r\v\f\u2028\u2029]")
# Programs differ in how they end a line and store an accent, and that mustn't make another version.
NORMAL = AfterValidator(lambda text: unicodedata.normalize("NFC", _LINE_BREAK.sub("\n", text)))

Id = Annotated[str, Field(min_length=1, max_length=80), NORMAL]
Line = Annotated[str, Field(max_length=2_000), NORMAL]
Chosen = Annotated[str, Field(max_length=2_000, coerce_numbers_to_str=True), NORMAL]
"""An option's id, or a scale's number."""
Prose = Annotated[str, Field(max_length=20_000, json_schema_extra={"multiline": True}), NORMAL]
Reference = Annotated[str, Field(max_length=200), NORMAL]
"""The id of something else in the study, or empty for none."""
Place = tuple[str | int, ...]
"""The path to one value in a study, such as ("design", "scenarios", 0, "vignette")."""
Phrases = Annotated[tuple[Line, ...], Field(max_length=5_000)]
"""Matched as whole words, in any case; see `text.find_phrases`."""


class Part(BaseModel):
    """The base of every part of a study. A field's docstring is its help text in the editor.

    Never change a field's default: stored versions leave defaults out.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
    )


def at_least(minimum: int, default: int, maximum: int = 100_000) -> Any:
    return Field(default=default, ge=minimum, le=maximum)
