"""A study's text files, in whichever encoding they were saved."""

import re
from pathlib import Path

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


def decode(path: Path, data: bytes, language: str) -> tuple[str, list[Problem]]:
    """The text, and a warning unless its encoding is certain.

    A few accented letters can't tell one code page from another, so the study's language settles it.
    """
    tag = language.lower().replace("_", "-")
    pages = {name: page for page, names in _CODE_PAGES.items() for name in names.split()}
    usual = pages.get(tag) or pages.get(tag.partition("-")[0], "cp1252")
    for candidates, tolerance in ((["utf_8", "utf_16", "utf_32"], 1e9), ([usual], 0.2), (None, 0.2)):
        found = charset_normalizer.from_bytes(data, cp_isolation=candidates, threshold=tolerance).best()
        if found is not None and "\0" not in str(found):
            break
    else:
        raise BadInput(f"{path.name} isn't a text file. Save it again as UTF-8 text.")
    text = str(found).removeprefix("\ufeff")
    foreign = re.search(r".{0,20}[^\x00-\x7f].*", text)
    if found.encoding.startswith("utf") or not foreign:
        return text, []
    doubt = (
        f"It isn't UTF-8, so it was read as {found.encoding}, which gives {excerpt(foreign[0], 60)}. "
        "If that is wrong, save it again as UTF-8."
    )
    return text, [Problem(Level.WARNING, doubt, (), path.name, text.count("\n", 0, foreign.start()) + 1)]
