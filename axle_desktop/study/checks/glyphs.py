"""The check that the app's own fonts can draw everything that participants are shown."""

import unicodedata
from collections.abc import Iterator

from axle_desktop.display import without_glyph
from axle_desktop.study.places import strings
from axle_desktop.study.problems import Problem, warning
from axle_desktop.study.schema import Study

_SHOWN = ("text", "context", "alt_text", "content_warning", "correction")


def problems(study: Study) -> Iterator[Problem]:
    """One warning for each place at which a character that can't be drawn first appears."""
    texts = list(strings(study.model_dump(include={"design", "text"})))
    for index, item in enumerate(study.items):
        texts += [(("items", index, name), getattr(item, name)) for name in _SHOWN]
    texts = [(place, text) for place, text in texts if not text.isascii()]
    lacking = set(without_glyph("".join({character for _, text in texts for character in text})))
    for place, text in texts:
        if found := sorted(lacking.intersection(text)):
            lacking.difference_update(found)
            first = f"U+{ord(found[0]):04X} ({unicodedata.name(found[0], 'unnamed').lower()})"
            more = f" and {len(found) - 1} more characters" * (len(found) > 1)
            yield warning(
                place,
                f"The app's fonts have no glyph for {first}{more}, so a laptop may show a box. "
                "Replace it, or install a font that has it on every laptop.",
            )
