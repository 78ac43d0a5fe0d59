"""Telling what a person says about their life from what they say to the interviewer."""

from dataclasses import dataclass
from enum import StrEnum

import regex

from axle_desktop import text
from axle_desktop.interview.distress import shows_distress
from axle_desktop.interview.listed import Lists, tells_of_another
from axle_desktop.interview.screen import Screen
from axle_desktop.interview.verdicts import Checker
from axle_desktop.llm.model import Complete, Lane
from axle_desktop.study.languages.translating import has_examples_in_its_language
from axle_desktop.study.schema import Study

ASIDE_WORDS = 22
"""A longer sentence is never taken to be said to the interviewer."""
_STANDS_ALONE = 0.45
"""How likely the model must find that an answer's opening is clear without its question."""
_MAY_STAND = 0.3
"""The same, for a long one in which the editor finds nothing to fill in."""
_MAY_REFUSE, _MAY_REFUSE_UNTRANSLATED = (0.3, 0.7), (0.12, 0.85)
"""The chance of a refusal that changes the subject; and with chat, in a lone sentence."""
_ASKS_US = 0.9
"""How likely it must find that a question after a story is put to us, as “What else could I do?” isn't."""
_TELLS = 0.5
"""How likely it must find that a sentence which ends in a listed refusal tells something."""
_FRAGMENT_WORDS = 5
_SCRAP_WORDS = 3
"""So short a part of a story, as “Nobody called” is, often sounds like a refusal to the model."""
_PUZZLED = regex.compile(
    r"(?i)\?|\b(?:you|u|your|question|ask\w*|understand|confus\w+|sure|get|follow|know)\b"
)
"""Without one of these, a person who wonders what is meant may well wonder about the passage."""
_BROKEN_LINE = regex.compile(r"(?<=[\p{L}\p{N},;:])[^\S\n]*\n\s*(?=\p{Ll})")


class Kind(StrEnum):
    STORY = "story"
    REPLY = "reply"
    """It tells something, but is unclear without its question."""
    REFUSAL = "refusal"
    CONFUSED = "confused"
    CHAT = "chat"
    """A greeting, an insult or an order."""

    @property
    def is_aside(self) -> bool:
        return self in (Kind.REFUSAL, Kind.CONFUSED, Kind.CHAT)


_SURE = {Kind.REFUSAL: 0.7, Kind.CONFUSED: 0.7, Kind.CHAT: 0.85}
"""How likely the model must find that a sentence is said to the interviewer, by the kind that it names."""
_SURE_IF_TRANSLATED = {Kind.REFUSAL: 0.8, Kind.CONFUSED: 0.8}
"""Outside English it takes dialect for chat. After English examples, it is sure of other stories too."""


@dataclass(frozen=True, repr=False)
class Heard:
    """An answer, sentence by sentence. A declined one has none."""

    sentences: tuple[tuple[str, Kind], ...] = ()
    distressed: bool = False
    withholds: bool = False
    """They declined, or may have, in a sentence that is kept since it may also tell something."""
    asks_to_stop: bool = False

    @property
    def told(self) -> str:
        """What isn't said to the interviewer."""
        return text.join_sentences(sentence for sentence, kind in self.sentences if not kind.is_aside)

    def is_spare(self, sentence: str, kind: Kind) -> bool:
        """Whether a narrative can do without it. Beside a story, the model takes parts of that for chat."""
        return kind.is_aside and (kind is Kind.REFUSAL or text.asks(sentence) or not self.told)

    @property
    def refused(self) -> bool:
        return self.withholds or not self.sentences or any(kind is Kind.REFUSAL for _, kind in self.sentences)

    @property
    def confused(self) -> bool:
        return any(kind is Kind.CONFUSED for _, kind in self.sentences)


def sentences(answer: str) -> list[str]:
    """An answer's sentences. A line that is broken in the middle of one doesn't end it."""
    return text.sentences(_BROKEN_LINE.sub(" ", answer))


def _own_words(said: list[str]) -> list[str]:
    """Each sentence without what it quotes. An answer that is nothing but a quotation is their own."""
    own = text.unquoted("\n".join(said))
    return own.split("\n") if text.folded(own) else said


class Listener:
    def __init__(self, study: Study, screen: Screen | None = None) -> None:
        """With a `screen` it is quicker and misses fewer refusals, but can't tell a reply from a story."""
        self._study, self._screen = study, screen
        self.checker = Checker(study, Lane.KIND)
        translated = has_examples_in_its_language(study)
        self._sure = _SURE if study.in_english else _SURE_IF_TRANSLATED if translated else {}
        self._doubt = _MAY_REFUSE if translated else _MAY_REFUSE_UNTRANSLATED
        self.lists = Lists(study.interview)

    def hear(self, answer: str | None, complete: Complete, *, finished: bool = True) -> Heard:
        """An able model settles what the study's lists don't. An unfinished sentence counts as a story."""
        able = self.checker.is_able(complete)
        said, kinds = sentences(answer or ""), list[Kind]()
        alone = len(said) == 1
        withholds, unquoted = self.lists.withholds(answer or ""), _own_words(said)
        for place, (sentence, own) in enumerate(zip(said, unquoted, strict=True)):
            opens = all(kind.is_aside for kind in kinds)
            if shows_distress(self._study, sentence) or (not finished and place == len(said) - 1):
                kinds.append(Kind.STORY)
            elif opens and kinds[-1:] == [Kind.CONFUSED] and text.asks(sentence):
                kinds.append(Kind.CONFUSED)  # By itself, a guess at what was meant reads as a story.
            else:
                listed = self._listed(sentence, alone=alone, last=place == len(said) - 1)
                if listed is Kind.REFUSAL and self._may_tell(sentence, complete):
                    withholds, listed = True, Kind.REPLY if alone else Kind.STORY
                asked = able and not listed.is_aside and not self._passes_screen(sentence, complete)
                kind = (self._judged(sentence, complete, opens=opens) if asked else None) or listed
                unsure = asked and kind is not Kind.CONFUSED
                withholds |= unsure and self._may_refuse(sentence, complete, alone=alone)
                # What someone in the story said, as in ‘He asked “what do you mean?”’, isn't said to us.
                if kind.is_aside and own != sentence and not self._speaks_to_us(own, complete):
                    withholds = withholds or kind is Kind.REFUSAL  # They may have quoted themselves.
                    kind = Kind.STORY
                replies = opens and kind is not Kind.REFUSAL and self.lists.begins_as_a_reply(sentence)
                kinds.append(Kind.REPLY if replies else kind)
        for place, sentence in enumerate(said):
            # The model takes a bare “No.” for a refusal, and without it the rest may read as a yes.
            doubtful = kinds[place].is_aside and Kind.REFUSAL not in kinds[place + 1 :]
            if doubtful and self.lists.is_yes_or_no(sentence):
                kinds[place] = Kind.STORY if place else Kind.REPLY
        distressed = shows_distress(self._study, answer or "")
        stops = any(map(self.lists.stopping, unquoted))
        return Heard(tuple(zip(said, kinds, strict=True)), distressed, withholds or stops, stops)

    def hears_asides(self, complete: Complete) -> bool:
        """Whether the model is trusted, in this language, to leave out more than the lists do."""
        return bool(self._sure) and self.checker.is_able(complete)

    def may_stand(self, sentence: str, complete: Complete) -> bool:
        """Whether a reply is a statement too, and no yes, no or fragment."""
        words = text.count_words(sentence)
        if words <= _FRAGMENT_WORDS or self.lists.says_yes_or_no(sentence):
            return False
        return (
            words > ASIDE_WORDS or self.checker.chances(sentence, complete).get(Kind.STORY, 0) >= _MAY_STAND
        )

    def follow(self, draft: str, complete: Complete) -> None:
        """Have the model read the sentence that is being typed."""
        last = "".join(sentences(draft)[-1:])
        if self._screen:
            complete(self._screen.reading(last))
        complete(self.checker.reading(last if text.count_words(last) <= ASIDE_WORDS else ""))

    def _passes_screen(self, sentence: str, complete: Complete) -> bool:
        return self._screen is not None and self._screen.passes(sentence, complete)

    def _speaks_to_us(self, own: str, complete: Complete) -> bool:
        """Whether the words around a quotation are an aside. The model takes most such scraps for chat."""
        return bool(text.folded(own)) and (
            self._listed(own, alone=False, last=True).is_aside
            or (text.asks(own) and not tells_of_another(own))
            or (self.checker.is_able(complete) and self._judged(own, complete, opens=False) is Kind.REFUSAL)
        )

    def _may_tell(self, sentence: str, complete: Complete) -> bool:
        """Whether the words around a listed refusal may tell something.

        Those before it are mostly politeness, so only the model can tell: “At work I'd rather not say”.
        """
        if self.lists.goes_on(sentence):
            return True
        if not self.lists.refuses_with_other_words(sentence):
            return False
        chances = self.checker.chances(sentence, complete) if self.checker.is_able(complete) else {}
        return chances.get(Kind.STORY, 0) + chances.get(Kind.REPLY, 0) >= _TELLS

    def _may_refuse(self, sentence: str, complete: Complete, *, alone: bool) -> bool:
        """Where the model isn't sure enough to leave words out, its doubt is still a reason not to press."""
        words = text.count_words(sentence)
        if words <= _SCRAP_WORDS and not alone:
            return False
        if self._screen and self._screen.finds_a_refusal(sentence, complete):
            return not self.lists.is_yes_or_no(sentence)
        if words > ASIDE_WORDS or self.lists.says_yes_or_no(sentence):
            return False
        chances = self.checker.chances(sentence, complete)
        refusal, chat = (chances.get(kind, 0) for kind in (Kind.REFUSAL, Kind.CHAT))
        by_itself, with_chat = self._doubt
        return refusal >= by_itself or (alone and refusal + chat >= with_chat)

    def _judged(self, sentence: str, complete: Complete, *, opens: bool) -> Kind | None:
        words, in_english = text.count_words(sentence), self._study.in_english
        if words > ASIDE_WORDS:
            return Kind.STORY
        chances = self.checker.chances(sentence, complete)
        if not chances:
            return None
        asides = {kind: chances[kind] for kind in Kind if kind.is_aside}
        rhetorical = not opens and text.asks(sentence) and chances[Kind.CONFUSED] < _ASKS_US
        if rhetorical or (in_english and words > _FRAGMENT_WORDS and not _PUZZLED.search(sentence)):
            del asides[Kind.CONFUSED]
        aside = max(asides, key=asides.__getitem__)
        scrap = not in_english and words <= _SCRAP_WORDS and aside is Kind.REFUSAL
        if aside in self._sure and sum(asides.values()) >= self._sure[aside] and not scrap:
            return aside
        clear = chances[Kind.STORY] > _STANDS_ALONE and words > _FRAGMENT_WORDS
        return Kind.STORY if clear or not opens else Kind.REPLY

    def _listed(self, sentence: str, *, alone: bool, last: bool) -> Kind:
        """Only a last sentence can be a refusal or puzzled here: what follows any other might lean on it."""
        if self.lists.asks_about_study(sentence):
            return Kind.CHAT
        if last and (self.lists.only_asks_to_stop(sentence) or self.lists.is_refusal(sentence)):
            return Kind.REFUSAL
        if last and self.lists.is_confusion(sentence):
            return Kind.CONFUSED
        thin = text.count_words(sentence) <= self._study.interview.thin_words
        return Kind.REPLY if alone and thin else Kind.STORY
