"""A codebook: dimensions and their codes. It is no part of a study version."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import Field, ValidationError, model_validator

from axle_desktop import files
from axle_desktop.errors import BadInput, NewerFormat
from axle_desktop.study import templates
from axle_desktop.study.folder import CODEBOOK
from axle_desktop.study.problems import complaint
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Line, Part
from axle_desktop.study.toml_file import TomlFile, read_toml

FORMAT = 2
NEUTRAL = "blank"
"""The template whose codebook assumes nothing about a study."""
KEYS = "1234567890QWERTYUIOP"
"""The key of each of a dimension's codes, in order."""

Slug = Annotated[str, Field(pattern=r"^[\w-]{1,80}$")]
Name = Annotated[str, Field(min_length=1, max_length=120)]


def _require_distinct(ids: Iterable[str], what: str) -> None:
    seen = set()
    for each in ids:
        if each in seen:
            raise ValueError(f"two {what} have the id {each}")
        seen.add(each)


class Code(Part):
    id: Slug
    label: Name
    definition: Line = ""
    situated: bool = False
    """It shows the writer drawing on their own life. The report compares the arms on such codes together."""
    alone: bool = False
    """It rules out the dimension's other codes."""


class Dimension(Part):
    id: Slug
    label: Name
    unit: Annotated[str, Field(pattern=r"^[\w.-]{0,200}$")] = ""
    """The id of the kind of unit that it codes. Left empty, it is the study's main text."""
    several: bool = False
    question: Line = ""
    codes: Annotated[tuple[Code, ...], Field(min_length=2, max_length=len(KEYS))]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        _require_distinct((code.id for code in self.codes), "codes")
        return self

    @property
    def situated(self) -> frozenset[str]:
        return frozenset(code.id for code in self.codes if code.situated)

    def accepts(self, chosen: Collection[str]) -> bool:
        """Whether these codes are a whole answer. One given before a revision may no longer be."""
        known = [code for code in self.codes if code.id in chosen]
        may_combine = self.several and not any(code.alone for code in known)
        return len(known) == len(chosen) > 0 and (len(known) == 1 or may_combine)

    def pressing(self, code: Code, chosen: Collection[str]) -> tuple[str, ...]:
        """The codes after `code` is pressed: it takes their place or, among several, is toggled."""
        if not self.several:
            return (code.id,)
        toggled = {*chosen} ^ {code.id}
        company = [code] if code.alone else [each for each in self.codes if not each.alone]
        return tuple(each.id for each in company if each.id in toggled)

    def spell(self, chosen: Iterable[str]) -> str:
        """The codes' labels, in one line."""
        labels = {code.id: code.label for code in self.codes}
        return "; ".join(labels.get(each, f"{each} (no longer a code)") for each in chosen)


class Codebook(Part):
    dimensions: Annotated[tuple[Dimension, ...], Field(min_length=1, max_length=40)]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        _require_distinct((each.id for each in self.dimensions), "dimensions")
        return self

    @property
    def kinds(self) -> list[str]:
        """The kinds of unit that it codes, in the order of their first dimensions."""
        return list(dict.fromkeys(each.unit for each in self.dimensions))

    def of(self, kind: str) -> list[Dimension]:
        return [each for each in self.dimensions if each.unit == kind]

    def coding_by_default(self, kind: str) -> Self:
        """The same codebook, with `kind` as the unit of each dimension that names none."""
        named = tuple(each.model_copy(update={"unit": each.unit or kind}) for each in self.dimensions)
        return self.model_copy(update={"dimensions": named})

    def get(self, dimension_id: str) -> Dimension | None:
        return next((each for each in self.dimensions if each.id == dimension_id), None)


def checked(values: dict[str, Any], name: str, file: TomlFile | None = None) -> Codebook:
    """The codebook that `values` make. Raises `BadInput` with the first fault, in the file called `name`."""
    try:
        return Codebook.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        row = file.row(first["loc"]) if file else None
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        problem = complaint(first).replace("Value error, ", "")
        raise BadInput(f"{name}{f', row {row}' if row else ''}: {place or 'it'} {problem}") from error


def read(path: Path) -> Codebook:
    file = read_toml(path)
    if file.values is None:
        raise BadInput(str(file.problems[0]))
    if isinstance(found := file.values.pop("format", FORMAT), int) and found > FORMAT:
        raise NewerFormat(path.name, found, FORMAT)
    return checked(file.values, path.name, file)


def write(codebook: Codebook, path: Path) -> None:
    values = codebook.model_dump(mode="json", exclude_defaults=True)
    files.write_text(path, tomli_w.dumps({"format": FORMAT, **values}))


def starting_point(study: Study) -> Codebook:
    """The codebook of the template that has this study's item form. Any other study gets the neutral one."""
    asked = study.design.item_questions().keys()
    own = (name for name in templates.NAMES if templates.study(name).design.item_questions().keys() == asked)
    return of_template(next(own, NEUTRAL))


@cache
def of_template(name: str) -> Codebook:
    return read(templates.folder(name) / CODEBOOK)
