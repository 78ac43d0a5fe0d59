"""A study's text files, in whichever encoding they were saved."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import charset_normalizer

from axle_desktop.errors import BadInput
from axle_desktop.study.problems import Level, Problem, excerpt

_CODE_PAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg mk ru sr uk",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh",
    "cp950": "zh-tw zh-hk zh-hant",
}
"""What Excel's plain “CSV” means on a computer that is set to each language. Elsewhere it is cp1252."""


class TextFile:
    """A text file that is read a line at a time, in the encoding that its start shows."""

    def __init__(self, path: Path, start: bytes, language: str) -> None:
        """A few accented letters can't tell one code page from another, so the language settles it."""
        tag = language.lower().replace("_", "-")
        pages = {name: page for page, names in _CODE_PAGES.items() for name in names.split()}
        usual = pages.get(tag) or pages.get(tag.partition("-")[0], "cp1252")
        if len(start) < path.stat().st_size and b"\0" not in start:
            start = start[: start.rfind(b" ") + 1]  # Not in the middle of a character.
        for candidates, tolerance in ((["utf_8", "utf_16", "utf_32"], 1e9), ([usual], 0.2), (None, 0.2)):
            found = charset_normalizer.from_bytes(start, cp_isolation=candidates, threshold=tolerance).best()
            if found is not None and "\0" not in str(found):
                break
        else:
            raise BadInput(f"{path.name} isn't a text file. Save it again as UTF-8 text.")
        self.path, self.start = path, str(found).removeprefix("\ufeff")
        self._encoding = "utf_8_sig" if found.encoding in ("utf_8", "ascii") else found.encoding
        self.problems: list[Problem] = []
        """A warning, unless the encoding is certain."""
        if not self._encoding.startswith("utf") and (
            foreign := re.search(r".{0,20}[^\x00-\x7f].*", self.start)
        ):
            doubt = (
                f"It isn't UTF-8, so it was read as {found.encoding}, which gives {excerpt(foreign[0], 60)}. "
                "If that is wrong, save it again as UTF-8."
            )
            row = self.start.count("\n", 0, foreign.start()) + 1
            self.problems.append(Problem(Level.WARNING, doubt, (), path.name, row))

    def lines(self) -> Iterator[str]:
        try:
            with self.path.open(encoding=self._encoding, newline="") as file:
                yield from file
        except UnicodeError:
            raise BadInput(f"{self.path.name} mixes encodings. Save it again as UTF-8 text.") from None

    def as_utf8(self) -> Any:
        """The file, open for reading as bytes."""
        return codecs.EncodedFile(self.path.open("rb"), "utf_8", self._encoding)


def decode(path: Path, data: bytes, language: str) -> tuple[str, list[Problem]]:
    """A whole file's text, and a warning unless its encoding is certain."""
    text = TextFile(path, data, language)
    return text.start, text.problems
