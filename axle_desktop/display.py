"""What it takes to show any text whole: its direction, places to wrap it, and fonts for its characters."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from axle_desktop import assets

if TYPE_CHECKING:
    import regex

_NOT_ITS_OWN = r"^RT\b|[@#][\w.]+|\b(?:https?://|www\.)\S+|\b(?:USER|URL)\b|<[a-z]+>|\{\w+\}|\u2068[^\u2069]*"
_LONG = 25
_LONG_RUN = rf"[^\s\p{{Han}}\p{{Hiragana}}\p{{Katakana}}]{{{_LONG},}}"
_PIECE = r"\X{1,12}?(?:[/.\-_?&=]+|$)|\X{12}"
_MARKS = {False: "\u200e", True: "\u200f"}
_UNSEEN = r"[\s\p{Default_Ignorable_Code_Point}\p{Cc}\x20-\x7e\xa0-\u017f‘’“”–—…]"
_FIRST = "DejaVuSans.ttf"


@cache
def _pattern(source: str) -> "regex.Pattern[str]":
    """The first window needs none, and doesn't wait for the library."""
    import regex

    return regex.compile(source)


def _strong(text: str) -> list[bool]:
    kinds = map(unicodedata.bidirectional, text)
    return [kind != "L" for kind in kinds if kind in ("L", "R", "AL")]


def right_to_left(paragraph: str) -> bool | None:
    """By most of its own letters, which aren't those of a mention or an address. None if it has none."""
    if paragraph.isascii():
        return False if any(map(str.isalpha, paragraph)) else None
    letters = _strong(_pattern(_NOT_ITS_OWN).sub("", paragraph)) or _strong(paragraph)
    return 2 * sum(letters) > len(letters) if letters else None


def laid_out(text: str) -> str:
    """With invisible marks by which each paragraph takes its own direction, and a long address wraps."""
    paragraphs = []
    for paragraph in text.split("\n"):
        own = right_to_left(paragraph) if not paragraph.isascii() and any(_strong(paragraph)) else None
        mark = _MARKS[own] if own is not None and [own] != _strong(paragraph)[:1] else ""
        if any(len(run) >= _LONG for run in paragraph.split()):
            paragraph = _pattern(_LONG_RUN).sub(
                lambda run: "\u200b".join(_pattern(_PIECE).findall(run[0])), paragraph
            )
        paragraphs.append(mark + paragraph)
    return "\n".join(paragraphs)


@cache
def fonts() -> list[Path]:
    """The fonts that come with the app: the general one, and then the others from the smallest up."""
    found = (assets.RESOURCES / "fonts").glob("*.ttf")
    return sorted(found, key=lambda path: (path.name != _FIRST, path.stat().st_size))


@cache
def _characters(font: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(font, lazy=True) as opened:
        return frozenset(opened.getBestCmap())


def _font_of(character: str) -> Path | None:
    return next((font for font in fonts() if ord(character) in _characters(font)), None)


def without_glyph(text: str) -> str:
    """Each character of `text` that none of the app's fonts can draw."""
    return "".join(each for each in dict.fromkeys(_pattern(_UNSEEN).sub("", text)) if not _font_of(each))


def fonts_for(text: str) -> list[Path]:
    """The app's fonts that `text` needs besides the general one."""
    needed = dict.fromkeys(map(_font_of, dict.fromkeys(_pattern(_UNSEEN).sub("", text))))
    return [font for font in needed if font and font.name != _FIRST]
