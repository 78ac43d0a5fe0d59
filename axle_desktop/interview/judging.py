"""Sheets on which a reader ranks questions and narratives without knowing whose they are, and their tally."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from axle_desktop.errors import BadInput

MARKS = {"question": ("presumes", "garbled"), "narrative": ("adds", "distorts", "omits", "rough")}
COLUMNS = ("case", "letter", "rank", "marks")

Key = dict[str, dict[str, str]]
"""By case, such as "question 3", and then by letter: whose candidate it is."""


@dataclass(frozen=True, repr=False)
class Interview:
    """What a person was asked and answered, with the candidates of each source."""

    exchanges: Sequence[tuple[str, str | None]]
    questions: Mapping[str, Sequence[str]]
    """By source, the question that would follow each answer."""
    narratives: Mapping[str, str]


@dataclass(frozen=True)
class Score:
    kind: str
    source: str
    cases: int
    first: int
    """In how many cases it was ranked first."""
    marks: dict[str, int]

    def __str__(self) -> str:
        marks = ", ".join(f"{mark} {count}" for mark, count in self.marks.items())
        return f"{self.source}, {self.cases} {self.kind}s: ranked first {self.first}; {marks}"


def sheets(interviews: Sequence[Interview], rng: random.Random) -> tuple[list[str], Key]:
    """The sheets as plain text, and the key to their letters.

    There is one for each round of questions and a last for the narratives. They are read in order, since a
    later one shows what was really asked next.
    """
    key: Key = {}

    def case(kind: str, interview: Interview, turns: int, candidates: Mapping[str, str]) -> Iterator[str]:
        name = f"{kind} {sum(each.startswith(kind) for each in key) + 1}"
        key[name] = dict(zip(ascii_uppercase, rng.sample(sorted(candidates), len(candidates)), strict=False))
        yield f"===== {name} ====="
        for question, answer in interview.exchanges[:turns]:
            yield f"Asked:\n{_indented(question)}\nAnswered:\n{_indented(answer or '(declined)')}"
        yield from (f"{letter}:\n{_indented(candidates[source])}" for letter, source in key[name].items())

    lengths = [min(map(len, each.questions.values())) for each in interviews]
    pages = [
        [
            part
            for each, length in zip(interviews, lengths, strict=True)
            if turn < length
            for part in case(
                "question", each, turn + 1, {who: own[turn] for who, own in each.questions.items()}
            )
        ]
        for turn in range(max(lengths, default=0))
    ]
    pages.append(
        [
            part
            for each in interviews
            for part in case("narrative", each, len(each.exchanges), each.narratives)
        ]
    )
    return ["\n\n".join(page) + "\n" for page in pages], key


def blank_marks(key: Key) -> list[list[str]]:
    return [list(COLUMNS), *([case, letter, "", ""] for case, letters in key.items() for letter in letters)]


def tally(key: Key, rows: Mapping[int, Mapping[str, str]]) -> list[Score]:
    """`rows` are the reader's, by row number and column. A case with no rank at all isn't counted."""
    ranks: dict[str, dict[str, int]] = {}
    marked = Counter[tuple[str, str, str]]()
    for number, row in rows.items():
        case, letter, rank = " ".join(row["case"].lower().split()), row["letter"].upper(), row["rank"]
        if letter not in key.get(case, ()):
            raise BadInput(
                f"Row {number} names a case or letter that the key lacks. Use the key of these sheets."
            )
        kind, marks = case.split()[0], set(re.findall(r"\w+", row["marks"].lower()))
        if marks - set(MARKS[kind]):
            raise BadInput(f"Row {number} has an unknown mark. For a {kind} use {', '.join(MARKS[kind])}.")
        if not rank and not marks:
            continue
        if not re.fullmatch(r"\d\d?([.,]0+)?", rank) or letter in ranks.get(case, ()):
            raise BadInput(f"Row {number} must give its candidate's one rank, as a number from 1.")
        ranks.setdefault(case, {})[letter] = int(re.split("[.,]", rank)[0])
        marked.update((kind, key[case][letter], mark) for mark in marks)
    cases, firsts = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for case, given in ranks.items():
        if sorted(given.values()) != list(range(1, len(key[case]) + 1)):
            raise BadInput(f"Rank every candidate of {case}, from 1 and with no ties.")
        for letter, place in given.items():
            cases[case.split()[0], key[case][letter]] += 1
            firsts[case.split()[0], key[case][letter]] += place == 1
    return [
        Score(kind, who, count, firsts[kind, who], {mark: marked[kind, who, mark] for mark in MARKS[kind]})
        for (kind, who), count in sorted(
            cases.items(), key=lambda each: (each[0][0] != "question", each[0][1])
        )
    ]


def _indented(passage: str) -> str:
    """So that nobody's text can look like a heading of the sheet."""
    return "\n".join(f"    {line}" for line in passage.splitlines())
