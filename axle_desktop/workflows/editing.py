"""A study while it is being edited: plain values that may, for a while, make no valid study."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from axle_desktop import language
from axle_desktop.llm import catalogue
from axle_desktop.study import edits, format1, naming, references, speech
from axle_desktop.study.checks import check
from axle_desktop.study.design import NO_MODEL, Design
from axle_desktop.study.edits import ITEMS
from axle_desktop.study.fields import Shape, Spec, Values, entry_name, name_of, spec_at
from axle_desktop.study.item import Item
from axle_desktop.study.media.importing import Library
from axle_desktop.study.places import value_at, within
from axle_desktop.study.problems import complaint, error, refusals
from axle_desktop.study.reading import Reading
from axle_desktop.study.references import Choices
from axle_desktop.study.schema import Study
from axle_desktop.study.terms import Place
from axle_desktop.study.wording import app_words
from axle_desktop.text import count_words
from axle_desktop.workflows.importing import ItemFile
from axle_desktop.workflows.studies import Review, model_problems

MOST_UNDONE = 500
"""How many edits can be undone."""
SPEECH: Place = ("design", "speech")
CLIPS: Place = (*SPEECH, "clips")


def nearest(place: Place, among: Iterable[Place]) -> Place | None:
    """The innermost of some places that is `place` or holds it."""
    return max((each for each in among if within(place, each)), key=len, default=None)


@dataclass(frozen=True)
class _Edit:
    values: Values
    """The study on the other side of the edit."""
    place: Place


class Draft:
    """Every edit can be undone. Values are never changed in place, so the history shares most of them."""

    def __init__(self, study: Study) -> None:
        self.values: Values = study.model_dump(mode="json", exclude={"media"})
        self._origin, self._library = study, Library.of(study)
        self._saved: Values = self.values
        self._past: deque[_Edit] = deque(maxlen=MOST_UNDONE)
        self._future: list[_Edit] = []
        self._typing: _Edit | None = None
        self._design = self.values["design"], study.design
        self._items = self.values["items"], study.items

    @property
    def changed(self) -> bool:
        return self.values != self._saved

    def mark_saved(self) -> None:
        self._saved, self._typing = self.values, None

    def get(self, place: Place) -> Any:
        return value_at(self.values, place)

    def spec(self, place: Place) -> Spec:
        return spec_at(self.values, place)

    @property
    def design(self) -> Design:
        """The design as it is now, or else as it last was when the schema took it."""
        if self._design[0] is not self.values["design"]:
            with suppress(ValidationError):
                self._design = self.values["design"], Design.model_validate(self.values["design"])
        return self._design[1]

    def set(self, place: Place, value: Any) -> None:
        """Change one value. A word or an id that is typed letter by letter is one edit.

        Raises BadInput for an id that isn't free, and then puts back the one from before the typing began.
        """
        if value == self.get(place):
            return
        if self._typing and self._typing.place == place and self._continues(place, value):
            # Starting again keeps an id that is half typed from taking over another's references.
            self.values, self._typing = self._past.pop().values, None
        values = edits.with_value(self.values, place, value)
        if self._names_entry(place):
            entry = place[:-1]
            values = edits.with_value(values, (*entry, "id"), naming.made_from(values, entry, value))
        if self._record(values, place):
            self._typing = self._past[-1]

    def _continues(self, place: Place, value: Any) -> bool:
        shape = self.spec(place).shape
        if place[-1] == "id" or shape in (Shape.WHOLE, Shape.NUMBER):
            return True
        if shape is Shape.FLAG or self.choices(place) is not None:
            return False
        old, new = ("\n".join(each) if shape is Shape.LINES else each for each in (self.get(place), value))
        return abs(len(new) - len(old)) == 1 and not new.endswith(" ")

    def _names_entry(self, place: Place) -> bool:
        """Whether this is the name of an entry whose id was never saved nor chosen, and so follows it."""
        entry = place[:-1]
        if place[-1] not in naming.NAMING_FIELDS or "id" not in self.get(entry):
            return False
        saved = references.matching(self._saved, references.pattern_of(entry))
        path = _path(self.values, entry)
        made = naming.is_made(entry, self.get(entry)["id"], self.get(place))
        return made and all(_path(self._saved, each) != path for each, _ in saved)

    def _record(self, values: Values, place: Place) -> bool:
        self._typing = None
        if values == self.values:
            return False
        self._past.append(_Edit(self.values, place))
        self._future.clear()
        self.values = values
        return True

    def add(self, place: Place, index: int, kind: str = "") -> None:
        self._record(edits.added(self.values, place, index, kind), (*place, index))

    def duplicate(self, entry: Place) -> None:
        self._record(edits.duplicated(self.values, entry), entry)

    def remove(self, entry: Place) -> None:
        self._record(edits.removed(self.values, entry), entry)

    def move(self, entry: Place, to: int) -> None:
        self._record(edits.moved(self.values, entry, to), entry)

    def change_kind(self, entry: Place, kind: str) -> None:
        self._record(edits.of_kind(self.values, entry, kind), entry)

    def items_lost_with(self, entry: Place) -> int:
        """How many other items go if this entry is removed."""
        left = edits.removed(self.values, entry)["items"]
        return 0 if within(entry, ITEMS) else len(self.values["items"]) - len(left)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> Place:
        """Returns where the edit was made, which may no longer exist."""
        edit = self._past.pop()
        self._future.append(_Edit(self.values, edit.place))
        self.values, self._typing = edit.values, None
        return edit.place

    def redo(self) -> Place:
        edit = self._future.pop()
        self._past.append(_Edit(self.values, edit.place))
        self.values, self._typing = edit.values, None
        return edit.place

    def choices(self, place: Place) -> Choices | None:
        """What the value at `place` is picked from, with whatever it holds; `None` if it is typed."""
        offered, held = self._offered(place), self.get(place)
        if offered is None:
            return None
        names = [held] if isinstance(held, str) else held
        return offered | {
            name: f"{name} (can’t be used)" if name else "Choose…" for name in names if name not in offered
        }

    def _offered(self, place: Place) -> Choices | None:
        if link := references.link_at(place):
            design = self.design
            offered = (
                link.offer(design, self.values, place) if self._design[0] is self.values["design"] else {}
            )
            return ({"": link.none} if link.none else {}) | offered
        match place:
            case ("items", _, "criteria"):
                return {f"C{n}": f"C{n}: {each}" for n, each in enumerate(self.design.labelling.criteria, 1)}
            case ("design", "model", "name"):
                known = [*(entry.name for entry in catalogue.listing()), self.get(place)]
                return {name: name for name in known} | {NO_MODEL: "None: scripted questions"}
            case ("design", "speech", "model"):
                return {name: f"{each['title']}. {each['note']}" for name, each in speech.pinned().items()}
            case ("design", "speech", "dictation" | "record_only" | "read_aloud"):
                codes = [self.design.language, *(each["id"] for each in self.values["languages"])]
                return {code: language.english_name(code) for code in codes}
            case ("interview", "stemmer"):
                import snowballstemmer

                return {"": "None"} | {name: name for name in sorted(snowballstemmer.algorithms())}
        return {name: name.replace("_", " ").capitalize() for name in self.spec(place).options} or None

    def remark(self, place: Place) -> str:
        """A note on a value as it stands: its length, its column or the English that it replaces."""
        value, spec, holder, remarks = self.get(place), self.spec(place), self.get(place[:-1]), []
        if spec.shape is Shape.PROSE and place[-1] != "prompt" and value:
            remarks.append(f"Words: {count_words(value)}")
        if (
            place[-1] in naming.NAMING_FIELDS
            and "id" in holder
            and place[-3] in ("questions", "demographics")
        ):
            remarks.append(f"Its column in exports: {holder['id']}")
        if place[-1] == "axis_order" and value:
            remarks.append(f"In the order ticked: {', '.join(value)}")
        if place[0] == "text" and spec.shape is not Shape.LINES and self.design.language != "en":
            english = value_at(app_words(), place[1:])
            remarks += [f"In English: {english}"] * (english != value)
        return "\n".join(remarks)

    def expected(self, item: Place) -> list[tuple[str, str, Choices, str]]:
        """For each question with fixed answers: its id, name and answers, and the one that is expected."""
        held = Item.model_construct(id="", expected=self.get(item)["expected"]).expected_answers
        questions = {name: each for name, each in self.design.item_questions().items() if each.categories}
        found = []
        for name in questions | held:
            answer, question = held.get(name, ""), questions.get(name)
            offered = {"": "Any answer"} | (references.answer_choices(question) if question else {})
            offered.setdefault(answer, f"{answer} (can’t be used)")
            found.append((name, question.caption if question else name, offered, answer))
        return found

    def expect(self, item: Place, question_id: str, answer: str) -> None:
        """An empty `answer` takes the expectation away."""
        answers = {name: held for name, _, _, held in self.expected(item)} | {question_id: answer}
        place = (*item, "expected")
        self._record(edits.with_value(self.values, place, references.expected_text(answers)), place)

    def item_file(self, path: Path) -> ItemFile:
        return ItemFile(path, self.design, self._library)

    def showing(self, items: Sequence[Item]) -> Study:
        """A study in which to show items that haven't been taken yet."""
        return self._library.given_to(self._origin.model_copy(update={"items": tuple(items)}))

    def take_medium(self, place: Place, path: Path | None) -> None:
        """Give an item the picture or the sound in a file, or none."""
        name = self._library.take(str(place[-1]), path) if path else ""
        self._record(edits.with_value(self.values, place, name), place)

    def take_clips(self, code: str, sounds: Mapping[str, Path | bytes | None]) -> None:
        """Give paragraphs in one language a recording each: a file, a WAV that was just made, or none."""
        clips = [each for each in self.get(CLIPS) if each["language"] != code or each["words"] not in sounds]
        for words, sound in sounds.items():
            if isinstance(sound, Path):
                clips.append({"language": code, "words": words, "file": self._library.take("sound", sound)})
            elif sound:
                clips.append({"language": code, "words": words, "file": self._library.take_recorded(sound)})
        self._record(edits.with_value(self.values, CLIPS, clips), CLIPS)

    def take_items(self, items: Sequence[Item], *, replace: bool) -> None:
        taken = ([] if replace else self.get(ITEMS)) + [item.model_dump(mode="json") for item in items]
        self._record(edits.with_value(self.values, ITEMS, taken), ITEMS)

    def take_languages(self, study: Study) -> None:
        """Make the draft's languages those of `study`."""
        own = [each.model_dump(mode="json") for each in study.languages]
        self._record({**self.values, "languages": own}, ("languages",))

    def review(self) -> Review:
        """The study and its problems. One from format 1 keeps its hash while its content is the same."""
        dumped, parsed = self._items
        known = {id(entry): item for entry, item in zip(dumped, parsed, strict=True)}
        items = [known.get(id(entry), entry) for entry in self.values["items"]]
        try:
            study = Study.model_validate({**self.values, "items": items})
        except ValidationError as refusal:
            problems = [
                error(detail["loc"], f"{name_of(self.values, detail['loc'])} {complaint(detail)}")
                for detail in refusals(refusal, self.values)
            ]
            return Review(None, problems, None)
        self._items = self.values["items"], study.items
        study = format1.inherit(self._library.given_to(study), self._origin)
        return Review.of(Reading(study, check(study) + model_problems(study)))


def _path(values: Values, place: Place) -> tuple[str, ...]:
    """A place by ids instead of indexes, which is the same wherever its entries are moved."""
    return tuple(
        entry_name(value_at(values, place[:end]), key) if isinstance(key, int) else key
        for end, key in enumerate(place, 1)
    )
