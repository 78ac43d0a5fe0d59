"""Themes: the codes that are made while reading. They form a tree, and one may be merged into another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated

from pydantic import Field

from axle_desktop.coding.codebook import Name, Slug
from axle_desktop.coding.entries import MOST_MEMO
from axle_desktop.records.entries import Revised, read, standing
from axle_desktop.records.ledger import Ledger

MOST_DEPTH = 12
MOST_LABEL = 120
Words = Annotated[str, Field(max_length=MOST_MEMO)]


class Theme(Revised):
    topic = "theme"
    id: Slug
    label: Name
    definition: Words = ""
    parent: str = ""
    merged_into: str = ""
    """The theme under which its excerpts, memos and children now count. They are never rewritten."""


class ThemeMemo(Revised):
    topic = "theme-memo"
    coder: Name
    theme: str
    text: Words


def _without_loops(links: Mapping[str, str]) -> dict[str, str]:
    """Two vaults may each put one theme under the other. Such a loop is cut at its least id."""
    kept = {start: end for start, end in links.items() if end in links}
    cleared: set[str] = set()
    for start in sorted(kept):
        path, at = list[str](), start
        while at in kept and at not in cleared:
            cleared.add(at)
            path.append(at)
            at = kept[at]
        if at in path:
            del kept[min(path[path.index(at) :])]
    return kept


class Themes:
    """The tree as it stands. It is the same whatever the order of merging."""

    def __init__(self, ledgers: Sequence[Ledger]) -> None:
        self.history = [each for _, each in read(ledgers, Theme)]
        self.all = dict(sorted(standing((each.id, each) for each in self.history).items()))
        self.memos = standing(((each.theme, each.coder), each) for _, each in read(ledgers, ThemeMemo))
        self._merges = _without_loops({name: each.merged_into for name, each in self.all.items()})
        self.live = {name: each for name, each in self.all.items() if name not in self._merges}
        self.parents = _without_loops({name: self.resolve(each.parent) for name, each in self.live.items()})

    @property
    def revision(self) -> int:
        """It rises with every change to a theme."""
        return sum(each.revision for each in self.all.values())

    def resolve(self, theme: str) -> str:
        """The id under which a theme's work counts."""
        while theme in self._merges:
            theme = self._merges[theme]
        return theme

    @cached_property
    def _children(self) -> dict[str, list[Theme]]:
        children = defaultdict(list)
        for each in sorted(self.live.values(), key=lambda each: each.label.casefold(), reverse=True):
            children[self.parents.get(each.id, "")].append(each)
        return dict(children)

    def under(self, top: str = "") -> Iterator[tuple[Theme, int]]:
        """The themes below one, or all of them, each before its children and with its depth from 0."""
        waiting = [(each, 0) for each in self._children.get(top, ())]
        while waiting:
            yield (taken := waiting.pop())
            waiting += [(each, taken[1] + 1) for each in self._children.get(taken[0].id, ())]

    def depth(self, theme: str) -> int:
        """How many themes lead down to it, itself included."""
        count = 0
        while theme:
            count, theme = count + 1, self.parents.get(theme, "")
        return count

    def named(self, label: str) -> Theme | None:
        wanted = label.casefold()
        return next((each for each in self.live.values() if each.label.casefold() == wanted), None)

    def merged_in(self, theme: str) -> list[Theme]:
        return [self.all[each] for each in self._merges if self.resolve(each) == theme]

    def memos_on(self, theme: str) -> list[ThemeMemo]:
        """Everyone's, with those on the themes that were merged into it."""
        return [
            each for _, each in sorted(self.memos.items()) if each.text and self.resolve(each.theme) == theme
        ]
