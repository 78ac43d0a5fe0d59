"""Reading and searching all of the text, quoting from it, and taking in codes from other software."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from axle_desktop import files
from axle_desktop.coding.reading.room import Room
from axle_desktop.coding.refi import importing, parsing
from axle_desktop.coding.refi.importing import Imported
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.release import quoting
from axle_desktop.release.quoting import Unquotable
from axle_desktop.release.reviewing import Reviewer
from axle_desktop.release.verdicts import Review
from axle_desktop.text import counted
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault

__all__ = ["Room"]

_PREVIEWED = 10


@dataclass(frozen=True)
class Quotations:
    lines: list[str]
    """Each in quotation marks, with its author's pseudonym."""
    left_out: Counter[Unquotable]

    @property
    def summary(self) -> str:
        made = f"{counted(len(self.lines), 'quotation')}."
        reasons = [each.value.format(count=self.left_out[each]) for each in Unquotable if self.left_out[each]]
        return " ".join([made, *["Some passages are left out."] * bool(reasons), *reasons])

    @property
    def preview(self) -> str:
        return "\n\n".join([*self.lines[:_PREVIEWED], *["…"] * (len(self.lines) > _PREVIEWED)])


def open_room(vault: Vault, coder: str = "", progress: Progress = silent, *, practice: bool = False) -> Room:
    return Room(vault, coder, progress, practice=practice)


def may_quote(room: Room) -> bool:
    """Only the lead vault has the pseudonyms' key, and they would link a blind coder's units."""
    return room.vault.settings.role is Role.LEAD and not room.blind


def branch_named(room: Room, label: str) -> str:
    """The id of the one code that has this name."""
    found = [each.id for each in room.branches() if each.label.casefold() == label.strip().casefold()]
    if len(found) != 1:
        raise BadInput(f"No single code is called “{label}”. `axle codes table` lists them.")
    return found[0]


def quotations(
    room: Room, places: Sequence[int], branch: str = "", progress: Progress = silent
) -> Quotations:
    """Of these passages, or of the stretches of them that are under a code."""
    vault = room.vault
    if not (may_quote(room) and (key := vault.settings.study_key)):
        raise BadInput("Quotations come from the lead vault, and never during a blind pass.")
    review = Review(
        vault.ledgers.all(),
        {each.id for each in vault.sessions.summaries() if each.practice == room.practice},
    )
    made, session = Quotations([], Counter()), None
    for done, place in enumerate(places):
        progress("Quoting", done, len(places))
        text = room.corpus.texts[place]
        if session is None or session.id != text.session:
            session = vault.sessions.get(text.session)
        for span in room.spans(place, branch) if session else ():
            assert session is not None
            study = vault.versions.get(session.start.study_version).study
            words = quoting.quote(review, session, study, text.passage.key, *span)
            if isinstance(words, Unquotable):
                made.left_out[words] += 1
            else:
                made.lines.append(f"“{words}” ({quoting.pseudonym(session.id, key)})")
    return made


def write_quotations(made: Quotations, path: Path) -> None:
    """To a text file, since no participant's words go to the clipboard."""
    if not made.lines:
        raise BadInput(made.summary)
    if path.suffix.casefold() != ".txt":
        raise BadInput(f"Quotations are plain text. Give {path.name} the ending .txt.")
    files.write_text(path, "\n\n".join(made.lines) + "\n")


def review_of(room: Room, place: int, progress: Progress = silent) -> Reviewer:
    """The release review, at this passage."""
    text, reviewer = room.corpus.texts[place], Reviewer(room.vault, progress, practice=room.practice)
    keys = [(each.session, each.passage.key) for each in reviewer.candidates]
    if (text.session, text.passage.key) not in keys:
        raise BadInput("This can’t be quoted: it is a draft, or its author didn’t agree to be quoted.")
    reviewer.at = keys.index((text.session, text.passage.key))
    return reviewer


def import_codes(
    vault: Vault, path: Path, progress: Progress = silent, *, practice: bool = False
) -> Imported:
    """Take in a REFI-QDA codebook, or the codes of a project that this vault exported."""
    return importing.take_in(vault, parsing.read(path), progress, practice=practice)
