"""Taking items from a researcher's own file, with the pictures and sounds that it names."""

from dataclasses import dataclass, replace
from pathlib import Path

from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.study import folder
from axle_desktop.study.design import Design
from axle_desktop.study.item import MOST_ITEMS
from axle_desktop.study.itemfiles import writing
from axle_desktop.study.itemfiles.reading import Choices, Found, read_items
from axle_desktop.study.media.importing import Finder, Library, over_the_limit
from axle_desktop.study.problems import Level, Problem, errors, repeats, tally
from axle_desktop.study.reading import read_folder
from axle_desktop.workflows import studies

ROLES = {
    "text": "Text",
    "id": "Id",
    "scenario": "Scenario",
    "context": "The message before it",
    "image": "Picture",
    "sound": "Sound",
}
"""The item's fields whose columns the researcher picks. The others go by their headings."""
PREVIEWED = 3
ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson")


def errors_in(found: Found) -> list[Problem]:
    """The problems that keep a file's items from being taken."""
    return errors(found.problems)


@dataclass(frozen=True)
class ItemFile:
    """A file, and the study that its items are for."""

    path: Path
    design: Design
    library: Library
    """Takes in the pictures and sounds."""

    def preview(self, choices: Choices) -> Found:
        """The first few items, with no sample drawn."""
        return self._read(replace(choices, sample=0), PREVIEWED, silent)

    def read(self, choices: Choices, progress: Progress = silent) -> Found:
        found = self._read(choices, None, progress)
        if not (found.items or errors(found.problems)):
            found.report(Level.ERROR, None, "It holds no items. Check that it's the right file.")
        return found

    def _read(self, choices: Choices, first: int | None, progress: Progress) -> Found:
        scenarios = [each.id for each in self.design.scenarios]
        found = read_items(
            self.path, scenarios, self.design.language, choices, first=first, progress=progress
        )
        level, left = (Level.WARNING, "Left out: ") if choices.skip_bad_rows else (Level.ERROR, "")
        find, size, read = Finder(self.path), 0, list(zip(found.rows, found.items, strict=True))
        found.rows, found.items = [], []
        for done, (row, item) in enumerate(read):
            if item.media:
                progress("Copying pictures and sounds", done, len(read))
            try:
                names = {role: self.library.take(role, find(role, name)) for role, name in item.media.items()}
            except BadInput as fault:
                found.report(level, row, f"{left}{fault}")
                continue
            found.rows.append(row)
            found.items.append(item.model_copy(update=names) if names else item)
            size += self.library.size_of(found.items[-1])
            if too_large := over_the_limit(size):
                found.report(Level.ERROR, None, too_large)
                break
        return found


@dataclass(frozen=True)
class Imported:
    found: Found
    review: studies.Review | None
    """Of the folder afterwards. None if the file had errors, and so nothing was changed."""


def into_folder(
    path: Path, item_file: Path, choices: Choices, *, add: bool = False, progress: Progress = silent
) -> Imported:
    """Make a file's items the study's, in `items.csv`; or, with `add`, put them after those that it has."""
    reading = folder.read(path)
    if reading.study is None and not add:  # The items that are to be replaced may be what can't be read.
        reading = read_folder(path, with_items=False)
    if (study := reading.study) is None:
        faults = errors(reading.problems)
        raise BadInput(f"The study can't be read: it has {tally(faults)}. {faults[0]}")
    library = Library.of(study)
    found = ItemFile(item_file, study.design, library).read(choices, progress)
    items = (*study.items * add, *found.items)
    for _, name in repeats(item.id for item in items):
        found.report(Level.ERROR, None, f"The study already has an item called {name}. Choose other ids.")
    if len(items) > MOST_ITEMS:
        found.report(Level.ERROR, None, f"A study may have {MOST_ITEMS:,} items. Draw a smaller sample.")
    if errors(found.problems):
        return Imported(found, None)
    study = library.given_to(study.model_copy(update={"items": items}))
    folder.save(study, path, as_csv=True)
    if row := writing.excel_would_change(items):
        risk = (
            "Excel would make a formula, number or date of a cell. Edit the items in the app, not in Excel."
        )
        found.problems.append(Problem(Level.NOTE, risk, (), "items.csv", row))
    return Imported(found, studies.review(path))
