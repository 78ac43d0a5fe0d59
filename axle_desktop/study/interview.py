"""A study's interview settings, as `interview.toml` holds them, and the form of its prompts."""

import re
from collections.abc import Iterator, Mapping

from pydantic import Field

from axle_desktop.study.terms import Id, Line, Move, Part, Phrases, at_least
from axle_desktop.text import QUESTION_MARKS

Place = tuple[str | int, ...]
Problem = tuple[Place, str]
"""The path to a field of the study, and what is wrong with it."""

QUOTE, TOPIC = "{quote}", "{topic}"
_PLACEHOLDER = re.compile(r"\{.*?\}")
ASKING_MOVES = (Move.ANCHOR, Move.BROADEN, Move.DEEPEN, Move.REPAIR, Move.INTEGRATE)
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
    neighbours: tuple[Id, ...] = ()
    """The axes to turn to next, nearest first."""
    cues: Phrases = ()
    """The model's question must hold one of these to count as raising the axis."""
    scripted: tuple[Line, ...] = ()
    """Questions that raise this axis when the model's can't be used."""


class Asking(Part):
    openings: tuple[Line, ...] = ()
    """How the model's question may begin. It fills {quote} with a few of the person's own words."""
    scripted: tuple[Line, ...] = ()
    """Questions for when the model's can't be used."""


class Moves(Part):
    anchor: Asking = Asking()
    """After the first answer: tie it to the person's own history."""
    broaden: Asking = Asking()
    """Bridge to an axis. Its scripted questions serve an axis that has none of its own."""
    deepen: Asking = Asking()
    """When no axis is left: ask why a thread matters."""
    repair: Asking = Asking()
    """After a thin answer: ask for one concrete memory."""
    integrate: Asking = Asking()
    """The last question: how all this shapes the way they read such situations."""

    def of(self, move: Move) -> Asking:
        asking: Asking = getattr(self, move.value)
        return asking


class Grammar(Part):
    function: Phrases = ()
    """Words that carry no content of their own, such as the, of and was."""
    first_person: Phrases = ()
    """Words by which people speak of themselves."""
    second_person: Phrases = ()
    """Words that address the other person."""
    third_person: Phrases = ()
    """Words such as they, by which the prompts mean the participant. A question mustn't take them up."""
    negations: Phrases = ()
    """Words that deny."""
    hedges: Phrases = ()
    """Words that make a statement less sure."""
    feelings: Phrases = ()
    """Words for feelings. They mark what is charged in an answer, and an edit never brings one in."""
    numbers: Phrases = ()
    """Numbers written as words."""
    conditions: Phrases = ()
    """Words such as if and might have. What they only suppose is never quoted as a statement."""
    clause_words: Phrases = ()
    """Words that begin a new clause, such as but and because. A quotation doesn't run across one."""
    subjects: Phrases = ()
    """Words with which people begin a clause about themselves, such as I and we."""
    determiners: Phrases = ()
    """Words that begin a noun phrase, such as the and my."""
    prepositions: Phrases = ()
    """Words such as in, with and of."""
    conjunctions: Phrases = ()
    """Words such as and, or and but."""
    links: Phrases = ()
    """Other words that begin a new phrase, such as to and before. A quotation may stop before one."""
    relatives: Phrases = ()
    """Words such as that and who, which hang a clause on another."""
    closers: Phrases = ()
    """Small words that can end a clause, such as me and there."""
    bland: Phrases = ()
    """Words that say too little to end a quotation, such as especially and think."""


class Signals(Part):
    distress: Phrases = ()
    """Signs of acute distress. They bring up the break and the support contacts, and end all probing."""
    refusals: Phrases = ()
    """Ways of declining or having nothing to say."""
    confusion: Phrases = ()
    """Ways of asking what a question means or why it is asked."""
    instructions: Phrases = ()
    """Words that show a sentence to be meant for the model, wherever in it they stand."""
    orders: Phrases = ()
    """Orders to the model. They count only where they begin a clause: “I would say that I” is no order."""
    before_orders: Phrases = ()
    """Words that may lead up to an order, such as please and can you."""
    abuse: Phrases = ()
    """Insults meant for the interviewer."""
    reporting: Phrases = ()
    """Words that report speech. An insult or refusal that follows one is part of the person's story."""
    unquotable: Phrases = ()
    """Words that the interviewer never says back, though they stay in the narrative."""


class QuestionWords(Part):
    never_ask: Phrases = ()
    """What no question may touch, even if the person raised it."""
    praise: Phrases = ()
    """Praise, thanks, sympathy and summing up."""
    framework: Phrases = ()
    """The method's own terms, and words that would echo the prompt."""
    opinion: Phrases = ()
    """Ways of asking for an opinion instead of an experience."""
    identities: Phrases = ()
    """Identities. A question holds one only inside a quotation."""
    second_question: Phrases = ()
    """Words that tack a second question on to the first."""
    presuming: Phrases = ()
    """Words that take what follows as true of the person, such as your and when you."""
    supposing: Phrases = ()
    """Longer phrases in which those words only ask whether there was such a case, such as a time when you."""
    anyones: Phrases = ()
    """What may follow those words as true of anyone who hasn't denied it, such as life and grew."""
    vocabulary: Phrases = ()
    """Neutral words that the model may ask with, besides the person's own. Leave it empty to allow any."""


class EditWords(Part):
    addable: Phrases = ()
    """Small words that an edit may add."""
    droppable: Phrases = ()
    """Fillers and small words that an edit may drop."""
    same: tuple[Line, ...] = ()
    """Spellings and forms that mean the same, each as `dont = do not`."""
    replies: Phrases = ()
    """Words that only answer a question, such as yes. They are cut from the start of an answer."""
    bare_replies: Phrases = ()
    """Those of them that are cut even when no comma follows."""
    half_replies: Phrases = ()
    """Openings such as not so much, whose whole clause makes sense only after the question. It is cut."""
    joiners: Phrases = ()
    """Words such as but, which are cut from the start of an answer. Of a phrase, only its first word is."""
    pointers: Phrases = ()
    """Words that, at the start of an answer, point back at the question, such as it and that."""
    not_pointers: Phrases = ()
    """Openings that look like those but point at nothing, such as it is * to, where * is any word."""
    after_pointers: Phrases = ()
    """Words such as is and reminds, after which a pointer stands alone and so can be named."""
    passage: Line = ""
    """Such a pointer's name in the first answer, where it means the vignette."""
    whole: Line = ""
    """Its name in the last answer, where it means all that the person has told."""
    capitals: Phrases = ()
    """Words that are always written as they are here, such as I."""
    full_stop: Line = "."
    """Ends a sentence that was left open."""


class Interview(Part):
    answers: int = at_least(2, 5, 12)
    """The most answers that a participant gives."""
    thin_words: int = at_least(0, 12, 200)
    """An answer of this many words or fewer is followed by a request for one concrete memory."""
    finish_axes: int = at_least(0, 3, 50)
    """With this many axes covered, a person may finish instead of answering the last question."""
    question_words: int = at_least(10, 45, 200)
    """The most words in a question."""
    quote_words: int = at_least(2, 10, 40)
    """The most words that a question quotes from an answer."""
    narrative_words: int = at_least(0, 120)
    """A narrative of fewer words is recorded as short. It is never padded."""
    temperature: float = Field(default=0.3, ge=0, le=2)
    """How freely the model words a question."""
    tries: int = at_least(1, 3, 10)
    """How often the model may try before a scripted question stands in."""
    patience_seconds: int = at_least(1, 30, 600)
    """The longest that a participant waits for the model, for a question or for the narrative."""
    stemmer: Line = ""
    """The Snowball stemmer that matches word forms, such as english or arabic. Empty for none."""
    closing: Line = ""
    """One sentence of thanks that ends the interview. It asks nothing."""
    after_distress: tuple[Line, ...] = ()
    """Asked instead of a probe when an answer signals distress."""
    after_confusion: tuple[Line, ...] = ()
    """Asked when the person only asks something back."""
    moves: Moves = Moves()
    """The wording of each move."""
    axes: tuple[Axis, ...] = ()
    """The sides of a life that the questions turn to."""
    grammar: Grammar = Grammar()
    """Word lists that describe the study's language."""
    signals: Signals = Signals()
    """Word lists that tell an answer from a refusal, an order or a call for help."""
    questions: QuestionWords = QuestionWords()
    """Word lists that the model's questions are checked with."""
    edits: EditWords = EditWords()
    """Word lists that the narrative is made and checked with."""


def dialogue(prompt: str) -> list[tuple[str, str]]:
    """A prompt as (role, text): an instruction, then examples under `[user]` and `[assistant]` lines."""
    instruction, *rest = _SPEAKER.split(prompt)
    pairs = [("system", instruction), *zip(rest[::2], rest[1::2], strict=True)]
    return [(role.lower(), content.strip()) for role, content in pairs]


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
    if not interview.closing or set(interview.closing) & set(QUESTION_MARKS):
        yield ("closing",), "The closing line must be a sentence of thanks that asks nothing."
    yield from _script_problems(("after_distress",), interview.after_distress, needed=True)
    yield from _script_problems(("after_confusion",), interview.after_confusion, needed=False)
    ids = [axis.id for axis in interview.axes]
    for n, axis in enumerate(interview.axes):
        if axis.id in ids[:n]:
            yield ("axes", n, "id"), f"Two axes have the id {axis.id}. Rename one."
        for unknown in (name for name in axis.neighbours if name not in ids):
            yield ("axes", n, "neighbours"), f"The neighbour {unknown} is no axis. Correct or remove it."
        yield from _script_problems(
            ("axes", n, "scripted"), axis.scripted, needed=not interview.moves.broaden.scripted
        )
    for move in ASKING_MOVES:
        asking = interview.moves.of(move)
        yield from _script_problems(
            ("moves", move.value, "scripted"), asking.scripted, needed=move != Move.BROADEN
        )
        if any(_PLACEHOLDER.findall(each) not in ([], [QUOTE]) for each in asking.openings):
            yield (
                ("moves", move.value, "openings"),
                f"An opening may hold {QUOTE} once, and no other placeholder.",
            )
    for line in interview.edits.same:
        if line.count("=") != 1 or not all(side.strip() for side in line.split("=")):
            yield ("edits", "same"), f"Write “{line}” in the form “dont = do not”."


def _script_problems(place: Place, questions: tuple[str, ...], *, needed: bool) -> Iterator[Problem]:
    if needed and not questions:
        yield place, "A scripted question is needed here. Write at least one."
    for number, question in enumerate(questions, 1):
        if not question or sum(map(question.count, QUESTION_MARKS)) > 1:
            yield place, f"Scripted question {number} must ask exactly one thing."


def _prompt_problems(prompts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    moves = [move.value for move in ASKING_MOVES]
    for name in ("interviewer", *moves, "narrative"):
        if not prompts.get(name, "").strip():
            yield name, "The prompt is missing or empty. Write one, or delete its file to use the default."
        elif name in moves:
            wanted = {TOPIC} if name == Move.BROADEN else set()
            if set(_PLACEHOLDER.findall(prompts[name])) != wanted:
                yield name, f"The prompt must hold {f'{TOPIC} and no other' if wanted else 'no'} placeholder."
        else:
            roles = [role for role, _ in dialogue(prompts[name])[1:]]
            if roles != ["user", "assistant"] * (len(roles) // 2):
                yield name, "Each example must have a [user] line and then an [assistant] line."
