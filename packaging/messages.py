"""Collect the app's own words into `axle.pot`, and bring each shipped PO file up to date with it.

Run it after changing any text in `tr`, `trn` or `marked`, or in `resources/study`. Then translate what is
empty in each PO file.
"""

import ast
import io
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from axle_desktop import language
from axle_desktop.study.languages.sources import Sort
from axle_desktop.study.languages.translating import app_sources

ROOT = Path(__file__).resolve().parents[1]
TEMPLATE = language.SHIPPED / "axle.pot"
_TEXTS_IN = {"tr": 1, "marked": 1, "trn": 2}
_LIST = "A list, one entry to a line. Write what people say in this language; it needn't match line for line."
_EXAMPLE = "An example for the model. Write it as a participant would type it, in a hurry if this is."


def in_code() -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Each text and its file. Babel's own extractor passes over calls inside f-strings."""
    for path in sorted([*(ROOT / "axle_desktop").rglob("*.py"), *(ROOT / "ui").rglob("*.py")]):
        calls = (each for each in ast.walk(ast.parse(path.read_bytes())) if isinstance(each, ast.Call))
        for call in sorted(calls, key=lambda each: each.lineno):
            given = call.args[: _TEXTS_IN.get(getattr(call.func, "id", ""), 0)]
            if any(isinstance(each, ast.JoinedStr | ast.BinOp) for each in given):
                raise SystemExit(
                    f"{path}, line {call.lineno}: use placeholders, so that it can be translated."
                )
            if texts := tuple(str(each.value) for each in given if isinstance(each, ast.Constant)):
                yield path, texts


def template() -> Catalog:
    found = Catalog(project="axle", fuzzy=False, header_comment="# The app's own words.")
    for source in app_sources():
        notes = [source.key, *[_LIST] * (source.sort in (Sort.LINES, Sort.AID))]
        notes += [_EXAMPLE] * (source.sort is Sort.EXAMPLE)
        found.add(source.text, context=language.PARTICIPANT, auto_comments=notes)
    for path, texts in in_code():
        found.add(texts if len(texts) > 1 else texts[0], auto_comments=[f"{path.parent.name}/{path.stem}"])
    for note in re.findall(r'^note = "(.*)"', (ROOT / "models" / "manifest.toml").read_text("utf-8"), re.M):
        found.add(note, auto_comments=["models/manifest"])
    return found


def _write(catalogue: Catalog, path: Path) -> None:
    """Without the dates and addresses that Babel puts in a header, which would change with every run."""
    write_po(out := io.BytesIO(), catalogue, width=0, ignore_obsolete=True)
    dropped = (
        '"POT-',
        '"PO-',
        '"Report-',
        '"Last-',
        '"Language-Team',
        '"Generated-',
        '"Project-',
        "#, python",
    )
    lines = (line for line in out.getvalue().decode().splitlines() if not line.startswith(dropped))
    path.write_text("\n".join(lines).rstrip() + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    _write(wanted := template(), TEMPLATE)
    for path in sorted(language.SHIPPED.glob("*.po")):
        held = read_po(io.BytesIO(path.read_bytes()), locale=path.stem)
        held.update(wanted, no_fuzzy_matching=True)
        _write(held, path)
        print(f"{path.name}: {len(wanted) - len(language.catalogue(path.stem).forms)} to translate")


if __name__ == "__main__":
    main()
