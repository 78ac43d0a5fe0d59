"""A study's marks: patterns, proper nouns and the models' findings, less whatever singles nobody out."""

from collections.abc import Iterable, Iterator, Sequence

from axle_desktop.language import ENGLISH, root
from axle_desktop.release.marking import nouns, patterns, words
from axle_desktop.release.marking.marks import Mark
from axle_desktop.release.redactions import Category, Redaction, Redactor
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.schema import Study
from axle_desktop.text import folded, sentences, tokens


class Finder:
    """Marks identifiers in a study's answers. It knows the sites' names, and the study's own words."""

    def __init__(self, study: Study, sites: Iterable[str] = ()) -> None:
        self._languages = study.language_codes
        self._only_english = {root(code) for code in self._languages} == {ENGLISH}
        seen = [in_language(study, code) for code in self._languages]
        self._function = frozenset(tokens(" ".join(w for each in seen for w in each.interview.common_words)))
        shown = [f"{item.context} {item.text}" for each in seen for item in each.items]
        shown += [each.scenario(name).vignette for each in seen for name in each.scenario_ids]
        self._shown = frozenset(folded(" ".join(words.WORD.findall(" ".join(shown)))))
        self._sites = Redactor(
            Redaction(phrase=site, category=Category.PLACE, capitalised=True) for site in sites
        )

    def is_common(self, word: str) -> bool:
        """Whether it is an everyday English word, or one that the study itself uses in any language."""
        small = words.plain(word)
        return words.is_everyday(small) or small in self._function or self._shown.issuperset(folded(word))

    def marks(self, text: str, read: Sequence[Mark] | None, *known: Redactor) -> list[Mark]:
        """The likely identifiers, in order, and none overlapping.

        `read` is what the models found, if they ran. Whatever the `known` redactors match is marked too.
        """
        named = [*self._proper_nouns(text, with_models=read is not None), *(read or ())]
        named = _joined(each for each in named if self._singles_out(text, each))
        sites = [
            Mark(each.start, each.end, each.category)
            for own in (self._sites, *known)
            for each in own.matches(text)
        ]
        kept: list[Mark] = []
        shaped = patterns.shaped(text, self._languages)
        exact = [each for each in shaped if each.kind is not Category.DETAIL or self._singles_out(text, each)]
        for mark in (*exact, *named, *sites):
            kept += _uncovered(text, mark, kept)
        return sorted(kept)

    def _proper_nouns(self, text: str, *, with_models: bool) -> Iterator[Mark]:
        """In English the models judge capitals better, unless the words before announce a name."""
        english = words.is_english(text) or (not with_models and self._only_english)
        if english and not with_models:
            yield from nouns.introduced(text)
        for mark in nouns.proper_nouns(text, self._function, english=english):
            phrase = text[mark.start : mark.end]
            own = next((each for each in sentences(text) if phrase in each), text)
            announced = nouns.cue(text, mark.start) and text[mark.start].isupper()
            slip = words.is_slip(words.plain(phrase)) and own.startswith(phrase)
            if announced or not (slip or (with_models and words.is_english(own))):
                yield mark

    def _singles_out(self, text: str, mark: Mark) -> bool:
        phrase = text[mark.start : mark.end]
        own = [each for each in folded(phrase) if each not in self._function]
        if mark.kind is Category.NAME and nouns.cue(text, mark.start) is Category.NAME:
            return bool(own or phrase[0].isupper()) and not words.is_broad(phrase)
        if mark.kind is Category.DETAIL:
            return not all(map(words.is_broad, own or [phrase]))
        return not (
            words.is_broad(phrase) or all(each in self._shown or words.is_broad(each) for each in own)
        )


def _joined(marks: Iterable[Mark]) -> list[Mark]:
    """Marks that overlap become one, of the first's kind."""
    joined: list[Mark] = []
    for mark in sorted(marks, key=lambda each: each.start):
        if joined and mark.start < joined[-1].end:
            joined[-1] = Mark(joined[-1].start, max(joined[-1].end, mark.end), joined[-1].kind)
        else:
            joined.append(mark)
    return joined


def _uncovered(text: str, mark: Mark, kept: Sequence[Mark]) -> list[Mark]:
    """The mark, or the parts of it that have words outside the marks already kept."""
    over = sorted(each for each in kept if each.touches(mark.start, mark.end))
    if not over:
        return [mark]
    starts, ends = [mark.start, *(each.end for each in over)], [*(each.start for each in over), mark.end]
    parts = (list(words.WORD.finditer(text, *span)) for span in zip(starts, ends, strict=True))
    return [
        Mark(own[0].start(), own[-1].end(), mark.kind) for own in parts if any(len(w[0]) > 3 for w in own)
    ]
