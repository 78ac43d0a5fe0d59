"""What hosts and the lead record about fieldwork, in ledgers: numbers, payments, notes and targets.

An entry that is filed under a session is erased with it.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from axle_desktop.language import tr
from axle_desktop.records import entries
from axle_desktop.records.entries import Entry, Revised
from axle_desktop.records.events import Record
from axle_desktop.records.ledger import Ledger

LONGEST_NUMBER, LONGEST_NOTE = 40, 5_000
_Name = Annotated[str, Field(max_length=200)]


class Enrolled(Revised):
    """What the host entered before a session."""

    topic = "enrolled"
    number: _Name = ""
    stratum: _Name = ""


class Paid(Revised):
    """Filed under a session, so that its host can see who is still to be paid."""

    topic = "paid"
    paid: bool


class Payment(Entry):
    """Money that was handed over. It names no session and no day, so it outlasts a withdrawal."""

    topic = "payment"
    token: _Name
    site: _Name
    amount: float = Field(ge=0, le=1e9)
    currency: _Name
    count: int = Field(ge=-1, le=1)
    """-1 takes back a mark that was made by mistake."""


class Note(Entry):
    """A host's, on a session or on the day."""

    topic = "note"
    site: _Name
    day: _Name
    text: Annotated[str, Field(max_length=LONGEST_NOTE)]


class Target(Record):
    site: _Name
    scenario: _Name = ""
    stratum: _Name = ""
    """Empty for people of any."""
    complete: int = Field(ge=0, le=100_000)


class Targets(Revised):
    """The lead's, for every site. Updates carry them."""

    topic = "targets"
    cells: tuple[Target, ...] = ()


TOPICS = frozenset(each.topic for each in (Enrolled, Paid, Payment, Note, Targets))


def enrolled(ledgers: Iterable[Ledger]) -> dict[str, Enrolled]:
    """By session."""
    return entries.standing(entries.read(ledgers, Enrolled))


def targets(ledgers: Iterable[Ledger]) -> Targets | None:
    return entries.standing(entries.read(ledgers, Targets)).get("")


def same_number(typed: str) -> str:
    """Equal for two spellings of one number: P-007, p 7 and P٧."""
    plain = unicodedata.normalize("NFKC", typed).casefold()
    return " ".join(
        str(int(part)) if part.isdecimal() else part for part in re.findall(r"\d+|[^\W\d_]+", plain)
    )


def repeat_warnings(ledgers: Iterable[Ledger]) -> list[str]:
    numbers = [each.number for each in enrolled(ledgers).values() if each.number]
    counts = Counter(map(same_number, numbers))
    repeated = {same_number(each): each for each in sorted(numbers) if counts[same_number(each)] > 1}
    told = tr(
        "These participant numbers were given to more than one session: {numbers}.",
        numbers=", ".join(repeated.values()),
    )
    return [told] * bool(repeated)
