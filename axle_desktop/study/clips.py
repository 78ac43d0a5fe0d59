"""The paragraphs that a participant can hear, and the researcher's own recordings of them."""

import re
from collections.abc import Iterator

from axle_desktop.placeholders import PLACEHOLDER
from axle_desktop.study.interview import REMARKS
from axle_desktop.study.languages.sources import Sort
from axle_desktop.study.languages.translating import translation
from axle_desktop.study.schema import Study

_NEVER_SHOWN = ("distress", "never_ask")
_NUMBERED = re.compile(r"\d+ ")


def paragraphs(text: str) -> list[str]:
    """The lines that have something to say."""
    return [" ".join(line.split()) for line in text.splitlines() if any(map(str.isalnum, line))]


def script(study: Study, code: str) -> list[str]:
    """Each fixed paragraph on the pages in one language: the study's own first, and then the app's."""
    entries = sorted(translation(study, code).entries, key=lambda each: each.source.may_be_the_apps)
    shown = (
        each.text
        for each in entries
        if each.met
        and (each.source.sort in (Sort.TEXT, Sort.LINES) or each.source.place[-1] in REMARKS)
        and each.source.place[-1] not in _NEVER_SHOWN
    )
    return list(dict.fromkeys(each for text in shown for each in paragraphs(text) if _wording(each)))


def _wording(paragraph: str) -> bool:
    return any(map(str.isalpha, PLACEHOLDER.sub("", paragraph)))


class Clips:
    """One language's."""

    def __init__(self, study: Study, code: str) -> None:
        own = (each for each in study.design.speech.clips if each.language == code)
        self.files = {" ".join(each.words.split()): each.file for each in own}
        """By paragraph."""

    def file_for(self, paragraph: str) -> str | None:
        """A scale's point is found without its number, and a placeholder stands for any number."""
        return next(filter(None, self._candidates(" ".join(paragraph.split()))), None)

    def _candidates(self, shown: str) -> Iterator[str | None]:
        yield self.files.get(shown)
        if number := _NUMBERED.match(shown):
            yield self.files.get(shown[number.end() :])
        for words, file in self.files.items():
            if "{" in words and re.fullmatch(
                r"\d+".join(map(re.escape, PLACEHOLDER.split(words)[::2])), shown
            ):
                yield file
