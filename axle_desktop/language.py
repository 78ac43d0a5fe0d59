"""The app's own words in other languages, from gettext's PO files, with their digits and dates.

A file in this user's own `languages` folder is laid over the one that ships. Babel is slow to import, so an
app in English never does.
"""

import codecs
import gettext
import io
import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from axle_desktop import assets
from axle_desktop.placeholders import PLACEHOLDER, Numbered, fill

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
PARTICIPANT = "participant"
"""The context, in a PO file, of the words that participants read."""
SHIPPED = assets.RESOURCES / "languages"
_ZEROS = {"arab": "٠", "arabext": "۰", "beng": "০", "deva": "०", "mymr": "၀", "tibt": "༠", "olck": "᱐"}
_in_use = ENGLISH


class Catalogue:
    """One language's translations."""

    def __init__(self) -> None:
        self.forms: dict[tuple[str, str], tuple[str, ...]] = {}
        """By context and English text: its translation, or one for each plural form."""
        self.plural: Callable[[int], int] = lambda count: int(count != 1)
        self.faults: list[str] = []
        """What was passed over, and why."""


def own_folder() -> Path:
    return assets.home() / "languages"


def root(code: str) -> str:
    """A language's code without its region or script."""
    return re.split("[-_]", code.lower())[0]


def _locale(code: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(code.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return None


def name(code: str) -> str:
    """As its own speakers write it."""
    own = (locale.get_display_name() if (locale := _locale(code)) else None) or english_name(code)
    return own[:1].upper() + own[1:]


def english_name(code: str) -> str:
    english = _locale(ENGLISH)
    assert english is not None
    return str((locale.english_name if (locale := _locale(code)) else english.languages.get(code)) or code)


def code_for(typed: str) -> str | None:
    """The code of the language that has this code, or this name in English or in itself."""
    english, wanted = _locale(ENGLISH), typed.strip().casefold()
    assert english is not None
    if re.fullmatch(r"[a-z]{2,3}([-_]\w{2,4})*", wanted) and root(wanted) in english.languages:
        return str(_locale(wanted) or wanted).replace("_", "-")
    named = (code for code, each in english.languages.items() if each.casefold() == wanted)
    native = (
        code for code in map(str, english.languages) if len(code) == 2 and name(code).casefold() == wanted
    )
    return (next(named, None) or next(native, "")).replace("_", "-") or None


@lru_cache(maxsize=64)
def right_to_left(code: str) -> bool:
    return root(code) != ENGLISH and (locale := _locale(code)) is not None and locale.text_direction == "rtl"


@lru_cache(maxsize=64)
def zero(code: str) -> str:
    """The first of the digits that the language writes."""
    locale = None if root(code) == ENGLISH else _locale(code)
    return _ZEROS.get(locale.default_numbering_system, "0") if locale else "0"


def _files(code: str) -> list[Path]:
    names = dict.fromkeys((root(code), code.replace("-", "_"), code))
    paths = (folder / f"{each}.po" for each in names for folder in (SHIPPED, own_folder()))
    return [path for path in paths if path.is_file()]


@lru_cache(maxsize=32)
def _read(paths: tuple[tuple[Path, int], ...]) -> Catalogue:
    found = Catalogue()
    for path, _ in paths:
        from babel.messages.pofile import PoFileError, read_po

        try:
            held = read_po(io.BytesIO(path.read_bytes().removeprefix(codecs.BOM_UTF8)), abort_invalid=True)
            if held.locale:
                found.plural = gettext.c2py(held.plural_expr)
        except (OSError, PoFileError, ValueError, LookupError):
            found.faults.append(f"{path} isn't a PO file that can be read. Save it again with Poedit.")
            continue
        for message in held:
            sources, forms = (
                (each,) if isinstance(each, str) else each for each in (message.id, message.string)
            )
            if not (sources and sources[0]) or message.fuzzy or not (forms and all(forms)):
                continue
            # A plural form may spell its number out, as Arabic's dual does.
            wanted, free = set(PLACEHOLDER.findall(sources[-1])), {"count"} if message.pluralizable else set()
            if all(wanted - free <= set(PLACEHOLDER.findall(each)) <= wanted for each in forms):
                found.forms[message.context or "", sources[0]] = tuple(forms)
            else:
                found.faults.append(
                    f"{path}, line {message.lineno}: the placeholders aren't those of the English."
                )
    return found


def catalogue(code: str) -> Catalogue:
    return _read(tuple((path, path.stat().st_mtime_ns) for path in _files(code)))


def offered() -> list[str]:
    """The codes of the languages that the host's pages come in."""
    found = (
        path.stem.replace("_", "-") for each in (SHIPPED, own_folder()) for path in each.glob("[!.]*.po")
    )
    return [ENGLISH, *sorted(set(found) - {ENGLISH})]


def use(code: str) -> None:
    """Set the host's language. The command line never does, so what it prints stays the same."""
    global _in_use, _words
    _in_use, _words = code, catalogue(code)


_words = Catalogue()


def in_use() -> str:
    return _in_use


def marked(text: str) -> str:
    """English that is translated later, with `tr`, once the host's language is known."""
    return text


def tr(text: str, /, **values: object) -> str:
    """The text in the host's language, with values in place of its placeholders."""
    return _filled(_words.forms.get(("", text), (text,))[0], values)


def _filled(text: str, values: dict[str, object]) -> str:
    """Amid right-to-left words a value is isolated, or else the parts of a code would change places."""
    if right_to_left(_in_use):
        values |= {name: f"\u2068{each}\u2069" for name, each in values.items() if not isinstance(each, int)}
    return fill(Numbered.of(text, zero(_in_use)), **values)


def tr_in(code: str, text: str) -> str:
    """As `tr`, in a given language."""
    return catalogue(code).forms.get(("", text), (text,))[0]


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """As `tr`, in the plural form for `count`, which is also a placeholder."""
    forms = _words.forms.get(("", one))
    text = forms[min(_words.plural(count), len(forms) - 1)] if forms else one if count == 1 else many
    return _filled(text, {"count": count, **values})


def when(moment: datetime, *, time: bool = True) -> str:
    """A date as the host's language writes it."""
    if root(_in_use) == ENGLISH or not (locale := _locale(_in_use)):
        return f"{moment:%d %B %Y}" + f", {moment:%H:%M}" * time
    from babel import dates

    clock = f" {dates.format_time(moment.time(), 'short', locale=locale)}" * time
    return Numbered.of("", zero(_in_use)).digits(dates.format_date(moment.date(), "long", locale) + clock)
