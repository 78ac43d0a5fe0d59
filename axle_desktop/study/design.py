"""A study's design, as `study.toml` holds it."""

from datetime import date
from itertools import takewhile
from typing import Annotated

from pydantic import Field

from axle_desktop.errors import BadInput
from axle_desktop.study.forms import Form
from axle_desktop.study.kinds import Questions
from axle_desktop.study.kinds.base import Question
from axle_desktop.study.plan import TIMES, Plan
from axle_desktop.study.speech import Speech
from axle_desktop.study.stages import FormStage, PageStage, Stage, Stages, Step, StepKind
from axle_desktop.study.terms import Id, Line, Part, Prose, Reference, at_least

NO_MODEL = "none"
MOST_ARMS = 6


class Arm(Part):
    id: Id
    """The short name that is stored and exported. Participants and hosts never see it."""
    label: Line = ""
    """Its name in reports. Without one, the id is used."""
    weight: int = at_least(1, 1, 10)
    """An arm of weight 2 gets twice as many people as one of weight 1."""
    stages: Stages = ()
    """What comes between consent and the debrief, in order."""

    @property
    def caption(self) -> str:
        """The arm's name in reports and lists."""
        return self.label or self.id.replace("_", " ").capitalize()

    def has(self, kind: type[Stage]) -> bool:
        return any(isinstance(stage, kind) for stage in self.stages)


class Stratum(Part):
    id: Id
    """The short name used in results."""
    label: Line = ""
    """What the host sees."""
    answer: Line = ""
    """The answer to the screener that puts a person in this stratum."""


class Topic(Part):
    theme: Line = ""
    """What it is about, in a few words. The host sees this, and so does a page that says {theme}."""
    vignette: Prose = ""
    """A passage of 80 to 150 words that takes no side, read before the interview."""
    opening_question: Prose = ""
    """The interview's first question."""
    screener: Line = ""
    """Asked in private at the end, when the study has strata and the host didn't enter one."""
    axis_order: tuple[Id, ...] = ()
    """The axes that the interview turns to first."""
    target: int = at_least(0, 0)
    """How many complete sessions each laptop aims for; 0 for no target."""


class Scenario(Topic):
    id: Id
    """The short name that items refer to."""


class Model(Part):
    name: Line = NO_MODEL
    """The model's name in the catalogue, or `none` for scripted interviews only."""
    sha256: Annotated[str, Field(pattern="^([0-9a-f]{64})?$")] = ""
    """Identifies the weights. When empty, it is filled in as the study enters a vault."""
    allow_scripted: bool = False
    """Let a real session start with scripted questions on a laptop that lacks the model."""
    scripted_questions: bool = False
    """Let the model word no question. It still picks the next axis, and mends the narrative."""


class Labelling(Part):
    questions: Questions = ()
    """The item form: what is asked about each item."""
    per_person: int = at_least(0, 0, 20_000)
    """How many items each person gets from the pool, in random order; 0 for all of them."""
    shuffle: bool = False
    """When everyone gets all the items, give them in random order."""
    attention_checks: int = at_least(0, 0, 50)
    """How many attention checks each person meets, at random places. They never count as labels."""
    criteria: Annotated[tuple[Line, ...], Field(max_length=9)] = ()
    """What every item should meet, numbered C1, C2 and so on. You confirm them for each item."""


class Reflexivity(Part):
    compare: Reference = ""
    """The item question on which the cards show disagreement."""
    reasons: Reference = ""
    """The item's text question that a card shows with each answer, if any."""
    alone_by: Reference = ""
    """With nobody to compare with, show the person's items with the highest answer to this scale."""
    cards: int = at_least(1, 3, 10)
    """The most disagreement cards."""
    peers_per_card: int = at_least(1, 3, 10)
    """The most other people on one card."""
    fewest_words: int = at_least(0, 0)
    """The fewest words in the reflection."""


class Options(Part):
    approved_cards_only: bool = False
    """Show only cards that the researcher approved, and only from other sites."""
    several_sittings: bool = False
    """Let a participant stop after any item and go on another day, by receipt code."""
    live_narrative: bool = False
    """Beside each item, highlight the sentence of the narrative or story that best matches it."""


class Fieldwork(Part):
    participant_numbers: bool = False
    """The host enters a number from your own list for each person. It is exported, and never released."""
    payment: float = Field(default=0, ge=0, le=1e9)
    """What each participant is paid, also if they stop or withdraw; 0 for nothing."""
    currency: Annotated[Line, Field(max_length=20)] = ""
    """Such as KES or EUR."""
    keep_until: Annotated[Line, Field(max_length=40)] = ""
    """The last day on which the data may be kept, as 2029-12-31. After it, the app offers to wipe itself."""

    @property
    def last_day(self) -> date | None:
        try:
            return date.fromisoformat(self.keep_until)
        except ValueError:
            return None


class Design(Part):
    name: Line = ""
    """The study's name, for hosts and reports. Participants don't see it."""
    language: Annotated[str, Field(min_length=2, max_length=35)] = "en"
    """The language that the study is written in, as a code such as en, ar or zh."""
    right_to_left: bool = False
    """Mirror the participants' pages."""
    model: Model = Model()
    """The one model that interviews at every site."""
    options: Options = Options()
    speech: Speech = Speech()
    """Speaking answers, and hearing pages. It is off until languages are listed here."""
    fieldwork: Fieldwork = Fieldwork()
    topic: Topic = Topic()
    """In a study without scenarios, this takes their place."""
    scenarios: Annotated[tuple[Scenario, ...], Field(max_length=200)] = ()
    """Topics for the host to choose among, each with its own items."""
    strata: tuple[Stratum, ...] = ()
    """Recruitment groups. The report compares the first with the others."""
    arms: Annotated[tuple[Arm, ...], Field(max_length=MOST_ARMS)] = ()
    """What people are allocated to."""
    forms: Annotated[tuple[Form, ...], Field(max_length=50)] = ()
    """Each is written once, and can be a stage of any arm."""
    labelling: Labelling = Labelling()
    reflexivity: Reflexivity = Reflexivity()
    demographics: Questions = ()
    """Asked in every arm, just before the debrief."""
    plan: Plan = Plan()

    def arm(self, arm_id: str) -> Arm:
        for arm in self.arms:
            if arm.id == arm_id:
                return arm
        raise BadInput(f"The study has no arm {arm_id}. It has {', '.join(arm.id for arm in self.arms)}.")

    def has(self, kind: type[Stage]) -> bool:
        """Whether any arm has a stage of this kind."""
        return any(arm.has(kind) for arm in self.arms)

    def steps(self, arm: Arm) -> tuple[Step, ...]:
        """Every step after consent that someone in this arm may take, in order.

        The receipt code is shown straight after consent: on the first page, or else on one of its own.
        """
        forms = {form.id: form for form in self.forms}
        own = [step for stage in arm.stages for step in stage.steps(forms)]
        receipt = [] if own and own[0].kind is StepKind.PAGE else [Step.of(StepKind.RECEIPT)]
        return (*receipt, *own, Step.of(StepKind.BACKGROUND), Step.of(StepKind.DEBRIEF))

    def form_questions(self) -> dict[str, Question]:
        """By id, the questions that a person answers once, in any arm. Demographics aren't among them."""
        forms = (step.form for arm in self.arms for step in self.steps(arm) if step.form)
        return {question.id: question for form in forms for question in form.questions}

    def baseline_questions(self) -> set[str]:
        """The questions (ids) on the forms that all of several arms begin with, after any introduction."""
        arms = [
            arm.stages[any(isinstance(each, PageStage) for each in arm.stages[:1]) :] for arm in self.arms
        ]
        alike = takewhile(lambda each: len({*each}) == 1, zip(*arms, strict=False)) if len(arms) > 1 else ()
        forms = [each[0].form for each in takewhile(lambda each: isinstance(each[0], FormStage), alike)]
        # Where the arms differ by their introductions alone, everything comes after they part.
        parted = len({*arms}) > 1
        return {
            question.id for form in self.forms if parted and form.id in forms for question in form.questions
        }

    def item_questions(self) -> dict[str, Question]:
        """By id, the questions that are asked about each item."""
        return {question.id: question for question in self.labelling.questions}

    def outcomes(self) -> dict[str, str]:
        """By id, the title of everything that the plan may name as an outcome."""
        questions = (self.item_questions() | self.form_questions()).values()
        measured = {each.name: each.title for q in questions for each in q.columns() if each.level}
        return measured | {each.id: each.title or each.id for each in self.plan.derived} | TIMES
