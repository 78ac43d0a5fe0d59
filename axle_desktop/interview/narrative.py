"""The narrative: the person's sentences, freed from the questions, copy-edited one at a time and checked."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

import regex
from rapidfuzz.distance import OSA

from axle_desktop import text
from axle_desktop.interview import standalone
from axle_desktop.interview.fidelity import Fidelity
from axle_desktop.interview.language import Language
from axle_desktop.interview.questions import Complete
from axle_desktop.interview.standalone import Passage
from axle_desktop.llm.model import Lane, Request
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import dialogue
from axle_desktop.study.schema import Study

LONGEST_EDIT = 700
"""In characters. A longer sentence is left as it was typed."""
PARAGRAPH_WORDS = (35, 130)
"""A new answer begins a paragraph once the last has the first many words; any sentence, past the second."""
_WORD = regex.compile(r"[\w'’]+")
_OPEN_END = regex.compile(r"[\p{L}\p{N}\p{M})%]$")


class Narrator:
    def __init__(self, study: Study) -> None:
        self._interview = study.interview
        self._language = Language(study.interview)
        self._fidelity = Fidelity(self._language)
        self._fixed = tuple(dialogue(study.prompts["narrative"]))

    def reading(self) -> Request:
        return Request(Lane.NARRATIVE, self._fixed, (("user", ""),))

    def passage(self, turn: Turn) -> Passage:
        return standalone.passage(self._language, turn)

    def edit(self, sentence: str, complete: Complete) -> str | None:
        """The model's copy-edit, as far as it is faithful."""
        if len(sentence) > LONGEST_EDIT or self._language.is_foreign(sentence):
            return None
        most = len(sentence.encode(errors="replace")) // 2 + 12
        talk = (("user", sentence),)
        written = complete(
            Request(Lane.NARRATIVE, self._fixed, talk, "", most, expected=self._tidy(sentence))
        )
        edit = written.text.strip()
        if not (written.whole and edit):
            return None
        return self._mended(sentence, edit) if self._fidelity.faults(sentence, edit) else edit

    def _mended(self, sentence: str, edit: str) -> str | None:
        """The person's sentence, with only those of an unfaithful edit's words that mend a slip."""
        said, edited = list(_WORD.finditer(sentence)), _WORD.findall(edit)
        matcher = SequenceMatcher(None, [word[0].lower() for word in said], [word.lower() for word in edited])
        mended = sentence
        for kind, start, end, first, last in reversed(matcher.get_opcodes()):
            if kind == "replace" and end - start == last - first:
                for old, new in reversed(list(zip(said[start:end], edited[first:last], strict=True))):
                    trial = mended[: old.start()] + new + mended[old.end() :]
                    slip = OSA.distance(old[0].lower(), new.lower()) < len(new) / 2
                    if slip and not self._fidelity.faults(sentence, trial):
                        mended = trial
        return mended if mended != sentence else None

    def assemble(self, turns: Sequence[Turn], edits: Mapping[str, str | None]) -> ev.NarrativeDrafted:
        """A sentence with no faithful edit stands as the person typed it."""
        sentences: list[ev.Sentence] = []
        seen = set()
        paragraph = length = 0
        for number, turn in enumerate(turns):
            passage = self.passage(turn)
            for place, said in enumerate(passage.sentences):
                if (words := tuple(text.tokens(said))) in seen:
                    continue
                seen.add(words)
                new_subject = place == 0 and not passage.goes_on
                if length >= PARAGRAPH_WORDS[0 if new_subject else 1]:
                    paragraph, length = paragraph + 1, 0
                edit = edits.get(said)
                length += text.count_words(said)
                sentences += [
                    ev.Sentence(
                        text=self._tidy(each),
                        answer=number,
                        source="model" if edit else "verbatim",
                        paragraph=paragraph,
                    )
                    for each in (text.sentences(edit) if edit else [said])
                ]
        total = sum(text.count_words(sentence.text) for sentence in sentences)
        return ev.NarrativeDrafted(sentences=tuple(sentences), short=total < self._interview.narrative_words)

    def _tidy(self, sentence: str) -> str:
        """Capitals, spacing and a full stop: what can be mended without reading."""
        edits = self._interview.edits
        capitals = {word.casefold(): word for word in edits.capitals}
        tidy = regex.sub(r" +(?=[,.](?: |$))", "", " ".join(sentence.split())).rstrip(",;: ")
        tidy = regex.sub(
            r"(?<!\S)[\p{L}'’]+(?!\S)", lambda word: capitals.get(word[0].replace("’", "'"), word[0]), tidy
        )
        return tidy[:1].upper() + tidy[1:] + (edits.full_stop if _OPEN_END.search(tidy) else "")
