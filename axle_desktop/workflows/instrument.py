"""The whole instrument as one document, for an ethics board."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import jinja2

from axle_desktop import __version__, assets, files
from axle_desktop.display import right_to_left
from axle_desktop.study.design import Arm
from axle_desktop.study.fields import Shape, leaves, name_of, shown, spec_at
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.languages.translating import in_language, named
from axle_desktop.study.media import pictures
from axle_desktop.study.places import within
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage, ItemsStage, Step, StepKind
from axle_desktop.study.terms import Place
from axle_desktop.study.versions import StudyVersion

_ITEM_FORM: Place = ("design", "labelling", "questions")
_WORD_LISTS = (
    "distress",
    "never_ask",
    "never_say",
    "refusals",
    "confusion",
    "yes_and_no",
    "common_words",
)
_SET_APART = ("topic", "scenarios", "arms", "forms", "labelling", "reflexivity", "demographics", "plan")
_PICTURE = (420, 420)
_SPELT_OUT = ("id", "prompt", "title", "shown_if")


@dataclass(frozen=True)
class Row:
    name: str
    lines: list[str]
    help: str = ""
    picture: tuple[str, int] | None = None
    """As a data address, with its width."""
    sound: str = ""
    """As a data address."""


@dataclass(frozen=True)
class Block:
    title: str
    rows: list[Row]


def html(version: StudyVersion, language: str = "") -> str:
    """The instrument, in HTML plain enough for a browser, a word processor and Qt's typesetter alike."""
    template = jinja2.Template(
        (assets.RESOURCES / "instrument.html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return template.render(
        design=version.study.design,
        interviews=version.study.design.has(InterviewStage),
        hash=version.hash,
        app=__version__,
        chapters=list(
            _Instrument(in_language(version.study, language and named(version.study, language))).chapters()
        ),
        right_to_left=right_to_left,
    )


def save_pdf(path: Path, typeset: bytes) -> None:
    """Write the instrument as the window has typeset it, whole or not at all."""
    files.write_bytes(path, typeset)


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


class _Instrument:
    def __init__(self, study: Study) -> None:
        self.study, self.design = study, study.design
        self.values = study.model_dump(mode="json")
        background = {question.id: question for question in self.design.demographics}
        self.questions = self.design.form_questions() | self.design.item_questions() | background

    def chapters(self) -> Iterator[tuple[str, list[Block]]]:
        design = self.design
        settings = self.rows(("design",), *(("design", name) for name in _SET_APART))
        yield "Design", [Block("Settings", settings), Block("Arms", list(map(self.summary, design.arms)))]
        for index, arm in enumerate(design.arms):
            yield f"The arm “{arm.caption}”, step by step", list(self.steps(index, arm))
        paged = {"checks", "ending", *(kind.value for kind in StepKind)}
        yield "On every page", [self.page(name) for name in self.values["text"] if name not in paged]
        topics = [block for each in enumerate(self.study.scenario_ids) for block in self.topic(*each)]
        if any(block.rows for block in topics):
            yield "Scenarios and items" if design.scenarios else "Topic and items", [*topics, *self.checks()]
        yield "The analysis plan", [Block("What is primary", list(self.plan()))]
        if design.has(InterviewStage):
            yield from self.interview()

    def rows(self, place: Place, *without: Place) -> list[Row]:
        """A row for each value under `place`, named from there down."""
        rows = []
        above = name_of(self.values, place)
        for leaf, value in leaves(self.values, place):
            if shown(value) and not any(within(leaf, outer) for outer in without):
                spec = spec_at(self.values, leaf)
                sentences = spec.shape is Shape.LINES and any(len(line) > 40 for line in value)
                name = name_of(self.values, leaf).removeprefix(f"{above} › " if above else "")
                rows.append(Row(name, value if sentences else shown(value).split("\n"), spec.help))
        return rows

    def page(self, name: str) -> Block:
        return Block(spec_at(self.values, ("text", name)).title, self.rows(("text", name)))

    def summary(self, arm: Arm) -> Row:
        total = sum(each.weight for each in self.design.arms)
        share = f"Weight {arm.weight} of {total}: {arm.weight / total:.0%} of participants."
        return Row(arm.caption, [share, " → ".join(stage.name for stage in arm.stages)], arm.id)

    def steps(self, index: int, arm: Arm) -> Iterator[Block]:
        """Every page of an arm, numbered. The words of the page for rereading stand with the narrative's."""
        steps = (Step.of(StepKind.CONSENT), *self.design.steps(arm))
        blocks = [self.step(step) for step in steps if step.kind is not StepKind.REREAD]
        if all(step.kind is not StepKind.RECEIPT for step in steps):
            receipt = [replace(each, name=f"Receipt › {each.name}") for each in self.page("receipt").rows]
            blocks[1].rows.extend(receipt)
        for number, block in enumerate([*blocks, self.page("ending")], 1):
            yield Block(f"Step {number}: {block.title}", block.rows)
        for at, stage in enumerate(arm.stages):
            if not any(step.form for step in stage.steps({each.id: each for each in self.design.forms})):
                place = ("design", "arms", index, "stages", at)
                yield Block(f"Settings: {stage.name}", self.rows(place, (*place, "kind")))

    def step(self, step: Step) -> Block:
        if form := step.form:
            texts = {"Heading": form.title, "Text": form.body}
            rows = [Row(name, text.split("\n")) for name, text in texts.items() if text]
            return Block(f"{step.kind.capitalize()} “{form.id}”", rows + self.asked(form.questions))
        own = self.page(step.kind) if step.kind in self.values["text"] else Block(step.kind.capitalize(), [])
        more: list[Row] = []
        if step.kind is StepKind.ITEMS:
            more = self.asked(self.design.labelling.questions) + self.rows(_ITEM_FORM[:-1], _ITEM_FORM)
        elif step.kind is StepKind.BACKGROUND:
            more = self.asked(self.design.demographics)
        elif step.kind is StepKind.REFLEXIVITY:
            more = self.rows(("design", "reflexivity"))
        return Block(own.title, more + own.rows)

    def asked(self, questions: Sequence[Question]) -> list[Row]:
        return [
            Row(f"Question {number}: {each.caption}", list(self.question(each)), f"{each.name} · {each.id}")
            for number, each in enumerate(questions, 1)
        ]

    def question(self, question: Question) -> Iterator[str]:
        """A question's prompt, answers, condition and limits."""
        yield from question.prompt.split("\n")
        others = {each.id for each in getattr(question, "options", ()) if each.other}
        for each in question.categories:
            notes = [each.meaning, "asks for the person’s own words" * (each.value in others)]
            yield " – ".join([f"○ {each.label} [{each.value}]", *filter(None, notes)])
        if (condition := question.shown_if).question:
            yield f"Asked only after: {self.answers(condition.question, condition.answers)}"
        own = question.model_dump(mode="json")
        for name, spec in spec_at(self.values, _ITEM_FORM).kinds[question.kind].fields.items():
            said = own[name] or (own[name] is not None and spec.optional)
            if said and name not in _SPELT_OUT and spec.shape is not Shape.ENTRIES:
                yield from f"{spec.title}: {shown(own[name])}".split("\n")

    def answers(self, question_id: str, answers: Sequence[str]) -> str:
        """Some of a question's answers, by their labels."""
        question = self.questions[question_id]
        labels = {str(each.value): each.label for each in question.categories}
        return f"{question.caption} is " + " or ".join(f"“{labels.get(each, each)}”" for each in answers)

    def topic(self, index: int, scenario: str) -> Iterator[Block]:
        place: Place = ("design", "scenarios", index) if scenario else ("design", "topic")
        yield Block(f"Scenario {scenario}" if scenario else "The topic", self.rows(place))
        if self.design.has(ItemsStage):
            title = f"The items of scenario {scenario}" if scenario else "The items"
            yield Block(title, list(map(self.item, self.study.pool(scenario))))

    def checks(self) -> Iterator[Block]:
        if self.design.has(ItemsStage):
            checks = [self.item(each) for each in self.study.items if each.attention_check]
            yield Block("Attention checks", checks)

    def item(self, item: Item) -> Row:
        lines = f"Context: {item.context}".split("\n") * bool(item.context) + item.text.split("\n")
        for name, answer in item.expected_answers.items():
            lines.append(f"Expected: {self.answers(name, [answer])}")
        fields = spec_at(self.values, ("items",)).kinds[""].fields
        spelt = {"id", "context", "text", "expected", "attention_check", "scenario", "domain", "criteria"}
        for name, value in item.model_dump(mode="json", exclude=spelt, exclude_defaults=True).items():
            lines += f"{fields[name].title}: {shown(value)}".split("\n")
        scenario = f"scenario {item.scenario}" * bool(item.attention_check and item.scenario)
        row = Row(item.id, lines, shown([scenario, item.domain, *item.criteria]))
        if picture := self.study.medium(item.image):
            small, width = pictures.small(picture, *_PICTURE)
            row = replace(row, picture=(_address("image/png", small), width))
        if sound := self.study.medium(item.sound):
            row = replace(row, sound=_address("audio/mpeg", sound))
        return row

    def plan(self) -> Iterator[Row]:
        design, plan, titles = self.design, self.design.plan, self.design.outcomes()
        outcomes = [f"{titles[name]} [{name}]" for name in plan.outcomes]
        yield Row("Primary outcomes", outcomes or ["None is named."])
        named = [(design.arm(each.first), design.arm(each.second)) for each in plan.contrasts]
        pairs = named or list(combinations(design.arms, 2))
        contrasts = [f"{first.caption} against {second.caption}" for first, second in pairs]
        yield Row("Primary contrasts", contrasts or ["None: the study has one arm."])
        for each in plan.indicators:
            meaning = f"Yes when {self.answers(each.question, each.answers)}"
            yield Row(f"Indicator: {titles[each.id]}", [meaning], each.id)
        place = ("design", "plan")
        yield from self.rows(place, *((*place, name) for name in ("outcomes", "contrasts", "indicators")))

    def interview(self) -> Iterator[tuple[str, list[Block]]]:
        apart: list[Place] = [("interview", name) for name in ("moves", "axes", *_WORD_LISTS)]
        blocks = [
            Block("Settings and fixed lines", self.rows(("interview",), *apart)),
            Block("First words and scripted questions, by move", self.rows(apart[0])),
            Block("Axes, with their scripted questions", self.rows(apart[1])),
            Block("Prompts to the model", self.rows(("prompts",))),
        ]
        yield "The interview", blocks
        lists = [*apart[2:], ("text", "checks")]
        yield "Word lists", [Block(spec_at(self.values, place).title, self.rows(place)) for place in lists]
