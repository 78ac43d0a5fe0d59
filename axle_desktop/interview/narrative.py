"""The narrative: the person's sentences, freed from the questions, copy-edited one at a time and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex

from axle_desktop import text
from axle_desktop.interview import answers
from axle_desktop.interview.fidelity import Fidelity
from axle_desktop.interview.language import Language, clauses, leading, word_set
from axle_desktop.interview.questions import Complete
from axle_desktop.llm.model import Lane, Request
from axle_desktop.records import events as ev
from axle_desktop.records.session import Turn
from axle_desktop.study.interview import dialogue
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Move

LONGEST_EDIT = 700
"""In characters. A longer sentence is left as it was typed."""
PARAGRAPH_WORDS = (35, 130)
"""A new answer begins a paragraph once the last has the first many words; any sentence, past the second."""
_FIRST_WORD = regex.compile(r"^\W*[\p{L}\p{M}]+")
_OPEN_END = regex.compile(r"[\p{L}\p{N}\p{M})%]$")
_SELF_SUFFICIENT = 3


@dataclass(frozen=True, repr=False)
class Passage:
    """What one answer gives to the narrative."""

    sentences: tuple[str, ...] = ()
    goes_on: bool = False
    """It points back at the answer before it, so it stays in that paragraph."""


class Narrator:
    def __init__(self, study: Study) -> None:
        self._interview = study.interview
        self._language = Language(study.interview)
        self._fidelity = Fidelity(self._language)
        self._fixed = tuple(dialogue(study.prompts["narrative"]))

    def reading(self) -> Request:
        return Request(Lane.NARRATIVE, self._fixed, (("user", ""),))

    def passage(self, turn: Turn) -> Passage:
        """An answer's own sentences, without an opening that makes sense only after the question."""
        told = list(answers.read(self._language, turn.answer).told)
        edits = self._interview.edits
        while told:
            first = self._without_reply(told.pop(0))
            words = text.tokens(first)
            content = set(self._language.content(first)) - word_set(edits.replies)
            personal = bool(self._language.first_person.intersection(words))
            points = leading(words, edits.pointers) and not leading(words, edits.not_pointers)
            # "At school" and "It does a lot" need their question; "I cried" doesn't.
            enough = len(content) + personal >= _SELF_SUFFICIENT
            leads_in = bool(told) and len(words) > _SELF_SUFFICIENT + 1
            if not (enough or (content and not points and (personal or leads_in))):
                continue
            if not points:
                return Passage((first, *told))
            if turn.question.move == Move.OPEN:
                named = _FIRST_WORD.sub(lambda _: edits.passage, first) if edits.passage else first
                return Passage((named, *told))
            # Other moves ask about the person's own last words, which the pointer then still finds.
            if turn.question.move != Move.BROADEN:
                return Passage((first, *told), goes_on=True)
        return Passage()

    def edit(self, sentence: str, complete: Complete) -> str | None:
        """The model's copy-edit, if it is faithful."""
        if len(sentence) > LONGEST_EDIT or self._language.is_foreign(sentence):
            return None
        most = len(sentence.encode(errors="replace")) // 2 + 12
        talk = (("user", sentence),)
        written = complete(
            Request(Lane.NARRATIVE, self._fixed, talk, "", most, expected=self._tidy(sentence))
        )
        edit = written.text.strip()
        return edit if written.whole and edit and not self._fidelity.faults(sentence, edit) else None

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

    def _without_reply(self, sentence: str) -> str:
        """Cuts "Yes," and "Not really, but", which answer the question and say nothing without it."""
        edits = self._interview.edits
        parts = clauses(sentence)
        hedges = {" ".join(text.tokens(hedge)) for hedge in self._interview.grammar.hedges}
        filler = word_set(edits.replies)
        while parts and leading(words := text.tokens(parts[0]), edits.replies) and filler.issuperset(words):
            if " ".join(words) in hedges:  # "Maybe, I was too young" must not become certain.
                break
            del parts[0]
        rest = "".join(parts).strip()
        while first := _FIRST_WORD.match(rest):
            word, *after = text.tokens(rest)
            # Without a comma, "no" may be a reply ("no I didn't") or a negation ("no one came").
            reply = word in word_set(edits.bare_replies) and (
                word not in self._language.negations
                or bool(self._language.first_person.intersection(after[:1]))
            )
            if not (reply or word in word_set(edits.joiners)) or rest[first.end() :][:1] in "'’-":
                break
            rest = rest[first.end() :].lstrip(" ,")
        return rest

    def _tidy(self, sentence: str) -> str:
        """Capitals, spacing and a full stop: what can be mended without reading."""
        edits = self._interview.edits
        capitals = {word.casefold(): word for word in edits.capitals}
        tidy = regex.sub(r" +(?=[,.](?: |$))", "", " ".join(sentence.split())).rstrip(",;: ")
        tidy = regex.sub(
            r"(?<!\S)[\p{L}'’]+(?!\S)", lambda word: capitals.get(word[0].replace("’", "'"), word[0]), tidy
        )
        return tidy[:1].upper() + tidy[1:] + (edits.full_stop if _OPEN_END.search(tidy) else "")
