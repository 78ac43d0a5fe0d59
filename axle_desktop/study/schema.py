"""A whole study: everything that is read from its folder and frozen in a version."""

from collections import deque
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, PrivateAttr

from axle_desktop.errors import BadInput
from axle_desktop.language import ENGLISH, root
from axle_desktop.study.design import Design, Topic
from axle_desktop.study.interview import Interview
from axle_desktop.study.item import MOST_ITEMS, FileName, Item
from axle_desktop.study.languages.language import Language, Languages
from axle_desktop.study.media.source import Source
from axle_desktop.study.terms import Part, Prose
from axle_desktop.study.wording import Wording

NO_SCENARIO = ""
"""The scenario of every session and item in a study that has none."""


class _Index:
    """A study's items, arranged so that no page has to go through all of them."""

    def __init__(self, items: tuple[Item, ...]) -> None:
        self.items = items
        self.by_id = {item.id: item for item in items}
        self.checks = [item for item in items if item.attention_check]
        pools: dict[str, list[Item]] = {}
        for item in items:
            if not item.attention_check:
                pools.setdefault(item.scenario, []).append(item)
        self.pools = {scenario: tuple(pool) for scenario, pool in pools.items()}


_RECENT: deque[_Index] = deque(maxlen=32)


def _index(items: tuple[Item, ...]) -> _Index:
    """Cached here and not on the study, whose copies would inherit the index of other items."""
    index = next((each for each in tuple(_RECENT) if each.items is items), None)
    if index is None:
        _RECENT.appendleft(index := _Index(items))
    return index


class Study(Part):
    design: Design
    text: Wording
    interview: Interview
    items: Annotated[tuple[Item, ...], Field(max_length=MOST_ITEMS)]
    prompts: dict[str, Prose]
    """By file name without its ending: the defaults, with the study's own laid over them."""
    media: dict[FileName, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field(default_factory=dict)
    """By name, the SHA-256 of each picture and sound that an item has."""

    languages: Languages = ()
    """Its translations. Its own language is among them only to hold a setting or the app's words."""
    _base: "Study | None" = None
    _source: Source = PrivateAttr(default_factory=Source)
    _format1: str = ""
    """The format-1 document that it was upgraded from, by which it keeps its hash until it is edited."""

    @property
    def scenario_ids(self) -> tuple[str, ...]:
        """What a session's scenario may be."""
        return tuple(scenario.id for scenario in self.design.scenarios) or (NO_SCENARIO,)

    def scenario(self, scenario_id: str) -> Topic:
        if scenario_id not in self.scenario_ids:
            known = ", ".join(self.scenario_ids) or "none"
            raise BadInput(f"The study has no scenario {scenario_id}. It has {known}.")
        return next((each for each in self.design.scenarios if each.id == scenario_id), self.design.topic)

    def item(self, item_id: str) -> Item:
        return _index(self.items).by_id[item_id]

    def pool(self, scenario_id: str) -> tuple[Item, ...]:
        """A scenario's items in their listed order, without attention checks."""
        return _index(self.items).pools.get(scenario_id, ())

    def attention_checks(self, scenario_id: str) -> tuple[Item, ...]:
        return tuple(
            each for each in _index(self.items).checks if each.scenario in (scenario_id, NO_SCENARIO)
        )

    @property
    def media_names(self) -> list[str]:
        """The pictures and sounds that its items name, and its clips."""
        own = dict.fromkeys(name for item in self.items for name in item.media.values())
        texts = (each for language in self.languages for each in language.texts)
        translated = (
            each.text for each in texts if each.id.endswith((".image", ".sound")) and each.source in own
        )
        return list(own | dict.fromkeys([*translated, *(each.file for each in self.design.speech.clips)]))

    @property
    def base(self) -> "Study":
        """The study as it was written, of which this may be the form in one language."""
        return self._base or self

    @property
    def in_english(self) -> bool:
        """Whether it is in the language of the prompts and their examples."""
        return root(self.design.language) == ENGLISH

    @property
    def language_codes(self) -> tuple[str, ...]:
        """The language that it was written in, and then the others."""
        return tuple(dict.fromkeys([self.base.design.language, *(each.id for each in self.base.languages)]))

    def language(self, code: str) -> Language:
        held = (each for each in self.base.languages if each.id == code)
        return next(held, None) or Language.model_construct(id=code)

    def scripted(self, code: str) -> bool:
        """Whether interviews in this language use no model."""
        return self.language(code).scripted or self.design.speech.only_records(code)

    def with_model_settings(self, **settings: str | bool) -> Self:
        model = self.design.model.model_copy(update=settings)
        return self.model_copy(update={"design": self.design.model_copy(update={"model": model})})

    def with_language(self, language: Language) -> Self:
        others = (each for each in self.languages if each.id != language.id)
        return self.model_copy(
            update={"languages": tuple(sorted([*others, language], key=lambda each: each.id))}
        )

    @property
    def source(self) -> Source:
        return self._source

    def with_source(self, source: Source) -> Self:
        study = self.model_copy()
        study._source = source
        return study

    def with_media(self, hashes: Mapping[str, str], source: Source) -> Self:
        """With those of `hashes`, by name, that its items use."""
        used = {name: hashes[name] for name in self.media_names if name in hashes}
        return self.model_copy(update={"media": used}).with_source(source)

    def medium(self, name: str) -> bytes | None:
        """A picture's or sound's file. None where it isn't at hand, as for a version from a bundle."""
        return self._source(self.media[name]) if name in self.media else None

    def media_hashes(self, item: Item) -> list[str]:
        """What tells an item's picture and sound from others, whatever their names."""
        return [self.media.get(name, name) for name in item.media.values()]

    def same_as(self, other: "Study") -> bool:
        """Whether the two have the same content, whichever format each was read from."""
        return dict(self) == dict(other)
