"""A study's interview settings, as `interview.toml` holds them, and the form of its prompts."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pydantic import Field

from axle_desktop.study.terms import Id, Line, Move, Part, Phrases, at_least
from axle_desktop.text import asks, count_question_marks

Place = tuple[str | int, ...]
Problem = tuple[Place, str]
"""The path to a field of the study, and what is wrong with it."""

_PLACEHOLDER = re.compile(r"\{.*?\}")
REMARKS = ("about_study", "about_stopping", "moving_on")
"""The lines that may be said before a question."""
ASKING_MOVES = (Move.ANCHOR, Move.BROADEN, Move.DEEPEN, Move.REPAIR, Move.INTEGRATE)
AIMS = {move.value: set[str]() for move in ASKING_MOVES} | {
    "broaden": {"{topic}"},
    "nearest": {"{topics}"},
    "simpler": {"{question}"},
}
"""The prompts that follow a person's answer, with the placeholders that each must hold."""
VERDICTS = {
    "fit": ("yes", "no"),
    "tact": ("standard", "slang"),
    "still": ("comment", "answer", "correction"),
    "screen": ("story", "refusal", "other"),
    "kind": ("story", "reply", "refusal", "confused", "chat"),
    "meaning": ("same", "changed"),
}
"""The prompts that ask the model for a verdict, with the replies that each allows."""
HEARING = "kind"
"""The one of those whose examples a language may translate."""
TEST_EXAMPLES = 4
"""So many of such a prompt's last examples are kept back, to test whether a model can give its verdicts."""
_SPEAKER = re.compile(r"^\[(user|assistant)\][ \t]*\r?$", re.MULTILINE | re.IGNORECASE)


class Axis(Part):
    id: Id
    """The short name that is stored with each question."""
    label: Line
    """Its name in reports. Participants never see it."""
    topic: Line = ""
    """What the model is told to ask about, in everyday words."""
    sensitive: bool = False
    """Never press after a thin answer on this axis, and don't turn to it straight after a refusal."""
    keywords: Phrases = ()
    """An answer that holds one of these covers the axis. End one with * to match any ending."""
    first_words: tuple[Line, ...] = ()
    """First words that turn to this axis and take nothing for granted. The model goes on from them."""
    scripted: tuple[Line, ...] = ()
    """Questions that raise this axis when the model's can't be used."""

    @property
    def asked_as(self) -> str:
        return self.topic or self.label


class Asking(Part):
    first_words: tuple[Line, ...] = ()
    """First words that take nothing for granted, which the model goes on from. Without any, it is free."""
    scripted: tuple[Line, ...] = ()
    """Questions for when the model's can't be used."""


class Moves(Part):
    anchor: Asking = Asking()
    """After the first answer: tie it to the person's own history."""
    broaden: Asking = Asking()
    """Bridge to an axis. Its wording serves an axis that has none of its own."""
    deepen: Asking = Asking()
    """When no axis is left: ask why a thread matters."""
    repair: Asking = Asking()
    """After a thin answer: ask for one concrete memory."""
    integrate: Asking = Asking()
    """The last question: how all this shapes the way they read such situations."""

    def of(self, move: Move) -> Asking:
        asking: Asking = getattr(self, move.value)
        return asking


class Interview(Part):
    answers: int = at_least(2, 5, 12)
    """The most answers that a participant gives."""
    thin_words: int = at_least(0, 12, 200)
    """An answer of this many words or fewer is followed by a request for one concrete memory."""
    finish_axes: int = at_least(0, 3, 50)
    """With this many axes covered, a person may finish instead of answering the last question."""
    question_words: int = at_least(10, 45, 200)
    """The most words in a question."""
    narrative_words: int = at_least(0, 120)
    """A narrative of fewer words is recorded as short. It is never padded."""
    temperature: float = Field(default=0.3, ge=0, le=2)
    """How freely the model words a question. Each retry is freer."""
    tries: int = at_least(1, 3, 10)
    """How often the model may try before a scripted question stands in."""
    patience_seconds: int = at_least(1, 30, 600)
    """The longest that a participant waits for the model, for a question or for the narrative."""
    stemmer: Line = ""
    """The Snowball stemmer, such as english, that matches the forms of one word; or empty."""
    closing: Line = ""
    """One sentence of thanks that ends the interview. It asks nothing."""
    after_distress: tuple[Line, ...] = ()
    """Asked instead of a probe when an answer signals distress."""
    after_confusion: tuple[Line, ...] = ()
    """Asked when the person asks what a question means, and the model can't put it more simply."""
    moving_on: tuple[Line, ...] = ()
    """Said before the next question when they ask what one means, and it is too late to put it again."""
    asks_about_study: Phrases = ()
    """Plain ways of asking who is behind the study, or who will read the answers. It may be left empty."""
    about_study: tuple[Line, ...] = ()
    """Said before the next question when the person asks one of those."""
    asks_to_stop: Phrases = ()
    """Plain ways of asking to end the interview. One counts only as a whole clause. It may be left empty."""
    about_stopping: tuple[Line, ...] = ()
    """Said after one of those, to tell the person how. The next question is then a scripted one."""
    moves: Moves = Moves()
    """The wording of each move."""
    axes: tuple[Axis, ...] = ()
    """The sides of a life that the questions turn to."""
    distress: Phrases = ()
    """Signs of acute distress. They bring up the break and the support contacts, and end all probing."""
    never_ask: Phrases = ()
    """What no question may touch, even if the person raised it."""
    never_say: Phrases = ()
    """Slurs and the like, which no question says back. They stay in the narrative."""
    refusals: Phrases = ()
    """Plain ways of declining. One of three words or more changes the subject wherever it stands."""
    confusion: Phrases = ()
    """Plain ways of asking what a question means. It may be left empty."""
    yes_and_no: Phrases = ()
    """An answer whose first clause is one of these needs its question. A last word * stands for the rest."""
    common_words: Phrases = ()
    """Words such as the and of, which don't count as wording that two texts share."""

    def without_remarks(self, question: str) -> str:
        """A question as it was shown, without what was said before it."""
        remarks = {line for name in REMARKS for line in getattr(self, name)}
        return "\n".join(line for line in question.splitlines() if line not in remarks)

    def stemmed(self, words: list[str]) -> list[str]:
        import snowballstemmer

        # A stemmer keeps its last word, and isn't safe to share between threads: make one each time.
        return snowballstemmer.stemmer(self.stemmer.lower()).stemWords(words) if self.stemmer else words

    def all_first_words(self) -> set[str]:
        parts: list[Axis | Asking] = [*self.axes, *map(self.moves.of, ASKING_MOVES)]
        return {words for part in parts for words in part.first_words}


def dialogue(prompt: str) -> list[tuple[str, str]]:
    """A prompt as (role, text): an instruction, then examples under `[user]` and `[assistant]` lines."""
    instruction, *rest = _SPEAKER.split(prompt)
    pairs = [("system", instruction), *zip(rest[::2], rest[1::2], strict=True)]
    return [(role.lower(), content.strip()) for role, content in pairs]


def exchanges(examples: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """A dialogue's examples as what was said and its reply."""
    return [(said, reply) for (_, said), (_, reply) in zip(examples[::2], examples[1::2], strict=True)]


def with_examples(prompt: str, said: Sequence[str]) -> str:
    """The prompt with other words under each `[user]`, and the same replies."""
    (_, instruction), *examples = dialogue(prompt)
    pairs = zip(said, exchanges(examples), strict=True)
    shown = (f"[user]\n{_SPEAKER.sub('', words)}\n[assistant]\n{reply}" for words, (_, reply) in pairs)
    return "\n".join([f"{instruction}\n", *shown])


def problems(interview: Interview, prompts: Mapping[str, str]) -> list[Problem]:
    """What would keep an interview from running as the protocol says."""
    found = [(("interview", *place), message) for place, message in _setting_problems(interview)]
    return [*found, *((("prompts", name), message) for name, message in _prompt_problems(prompts))]


def _setting_problems(interview: Interview) -> Iterator[Problem]:
    import snowballstemmer

    if interview.stemmer and interview.stemmer.lower() not in snowballstemmer.algorithms():
        known = ", ".join(sorted(snowballstemmer.algorithms()))
        yield (
            ("stemmer",),
            f"There is no stemmer called {interview.stemmer}. Leave it empty or choose from: {known}.",
        )
    if not interview.closing or asks(interview.closing):
        yield ("closing",), "The closing line must be a sentence of thanks that asks nothing."
    yield from _script_problems(("after_distress",), interview.after_distress, needed=True)
    yield from _script_problems(("after_confusion",), interview.after_confusion, needed=False)
    for name in REMARKS:
        if any(map(asks, getattr(interview, name))):
            yield (name,), "A question follows this, so it must ask nothing itself."
    ids = [axis.id for axis in interview.axes]
    for n, axis in enumerate(interview.axes):
        if axis.id in ids[:n]:
            yield ("axes", n, "id"), f"Two axes have the id {axis.id}. Rename one."
        yield from _script_problems(
            ("axes", n, "scripted"), axis.scripted, needed=not interview.moves.broaden.scripted
        )
    for move in ASKING_MOVES:
        asking = interview.moves.of(move)
        yield from _script_problems(
            ("moves", move.value, "scripted"), asking.scripted, needed=move != Move.BROADEN
        )


def _script_problems(place: Place, questions: tuple[str, ...], *, needed: bool) -> Iterator[Problem]:
    if needed and not questions:
        yield place, "A scripted question is needed here. Write at least one."
    for number, question in enumerate(questions, 1):
        if not question or count_question_marks(question) > 1:
            yield place, f"Scripted question {number} must ask exactly one thing."


def _prompt_problems(prompts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name in ("interviewer", *AIMS, "narrative", *VERDICTS):
        if not prompts.get(name, "").strip():
            yield name, "The prompt is missing or empty. Write one, or delete its file to use the default."
            continue
        examples = dialogue(prompts[name])[1:]
        replies = [reply for _, reply in examples[1::2]]
        if name in AIMS:
            if set(_PLACEHOLDER.findall(prompts[name])) != AIMS[name]:
                wanted = f"{min(AIMS[name])} and no other" if AIMS[name] else "no"
                yield name, f"The prompt must hold {wanted} placeholder."
        elif [role for role, _ in examples] != ["user", "assistant"] * len(replies):
            yield name, "Each example must have a [user] line and then an [assistant] line."
        elif name in VERDICTS and (len(replies) < TEST_EXAMPLES or set(replies) - set(VERDICTS[name])):
            allowed = ", ".join(VERDICTS[name])
            yield name, f"The prompt needs {TEST_EXAMPLES} or more examples, each with one of: {allowed}."
