"""Making, renaming, moving and merging themes. Each change is stored at once."""

import unicodedata
from collections.abc import Container
from itertools import count

from axle_desktop.coding.entries import MOST_MEMO
from axle_desktop.coding.reading.themes import MOST_DEPTH, MOST_LABEL, Theme, ThemeMemo, Themes
from axle_desktop.coding.units import scramble
from axle_desktop.errors import BadInput
from axle_desktop.records.entries import after
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault


def stored(vault: Vault) -> Themes:
    return Themes([*vault.ledgers.all(Theme.topic), *vault.ledgers.all(ThemeMemo.topic)])


def tidy(label: str) -> str:
    return " ".join(unicodedata.normalize("NFC", label).split())


def fitting(text: str) -> str:
    """A memo or a definition, if it isn't too long."""
    if len(text := text.strip()) > MOST_MEMO:
        raise BadInput(f"A memo or a definition holds up to {MOST_MEMO} characters. Shorten this one.")
    return text


def unused_id(label: str, taken: Container[str]) -> str:
    """An id from the label, so that two vaults that make the same theme make one."""
    return next(name for number in count() if (name := scramble(label.casefold(), number)) not in taken)


def save(vault: Vault, label: str, parent: str = "", definition: str = "", *, replacing: str = "") -> Theme:
    """Make a theme, or rename, redefine or move the one that it is `replacing`."""
    themes, label = stored(vault), tidy(label)
    if not 0 < len(label) <= MOST_LABEL:
        raise BadInput(f"A code’s name has 1 to {MOST_LABEL} characters.")
    if (namesake := themes.named(label)) and namesake.id != replacing:
        raise BadInput(f"There is already a code called “{label}”. Choose another name, or merge them.")
    below = {each.id: depth + 1 for each, depth in themes.under(replacing)} if replacing else {}
    if parent and (parent == replacing or parent in below or parent not in themes.live):
        raise BadInput("The code can’t go there. Choose a place outside it.")
    if themes.depth(parent) + max(below.values(), default=0) >= MOST_DEPTH:
        raise BadInput(f"Codes go at most {MOST_DEPTH} deep. Choose a place higher up.")
    theme = Theme(
        revision=after(themes.all.get(replacing)),
        id=replacing or unused_id(label, themes.all),
        label=label,
        definition=fitting(definition),
        parent=parent,
    )
    record(vault, theme)
    return theme


def merge(vault: Vault, theme: str, into: str) -> None:
    """Count a theme's excerpts, memos and children under another, until it is `separate`d again."""
    themes = stored(vault)
    if into not in themes.live or into in {theme, *(each.id for each, _ in themes.under(theme))}:
        raise BadInput("A code can’t be merged into itself or one below it. Choose another.")
    held = themes.all[theme]
    record(vault, held.model_copy(update={"revision": after(held), "merged_into": into}))


def separate(vault: Vault, theme: str) -> None:
    """Take back a merge."""
    held = stored(vault).all[theme]
    save(vault, held.label, stored(vault).resolve(held.parent), held.definition, replacing=theme)


def note(vault: Vault, coder: str, theme: str, text: str) -> None:
    """Store a coder's memo on a theme."""
    held = stored(vault).memos.get((theme, coder))
    if (text := fitting(text)) != (held.text if held else ""):
        record(vault, ThemeMemo(revision=after(held), coder=coder, theme=theme, text=text))
