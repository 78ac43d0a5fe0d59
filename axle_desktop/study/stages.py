"""The kinds of stage from which an arm is built, and the steps that a participant takes through them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, ClassVar, Literal, get_args

from pydantic import Field

from axle_desktop.study.forms import Form
from axle_desktop.study.kinds import Text
from axle_desktop.study.terms import Id, Line, Part, Prose, Reference, at_least


class StepKind(StrEnum):
    """What sort of page a step is. A step that a session can have only once has its kind as its id."""

    CONSENT = "consent"
    RECEIPT = "receipt"
    PAGE = "page"
    FORM = "form"
    VIGNETTE = "vignette"
    INTERVIEW = "interview"
    NARRATIVE = "narrative"
    REREAD = "reread"
    ITEMS = "items"
    REFLEXIVITY = "reflexivity"
    BACKGROUND = "background"
    DEBRIEF = "debrief"
    DONE = "done"


@dataclass(frozen=True)
class Step:
    """A place in a session. A stage has one or more, and the app adds consent and the closing ones."""

    id: str
    kind: StepKind
    form: Form | None = None
    """The heading, text and any questions of a page or a form."""

    @classmethod
    def of(cls, kind: StepKind) -> "Step":
        return cls(kind.value, kind)


class Stage(Part):
    name: ClassVar[str]
    """The kind's name in the editor and the printed instrument."""
    gives_account: ClassVar[bool] = False
    """Whether it leaves the person with an account of their own, which stays at hand beside the items."""

    kind: str

    def steps(self, forms: dict[str, Form]) -> tuple[Step, ...]:
        """`forms` are the study's, by id."""
        return (Step.of(StepKind(self.kind)),)


class PageStage(Stage):
    name: ClassVar[str] = "A page to read"

    kind: Literal["page"]
    id: Id
    """Its name in reports of where people stopped. Pages of different arms may share one."""
    title: Line = ""
    """The page's heading."""
    body: Prose = ""
    """{items} is the number of items; {theme} and {vignette} are the scenario's."""

    def steps(self, forms: dict[str, Form]) -> tuple[Step, ...]:
        return (Step(self.id, StepKind.PAGE, Form(id=self.id, title=self.title, body=self.body)),)


class FormStage(Stage):
    name: ClassVar[str] = "A form"

    kind: Literal["form"]
    form: Reference = ""
    """The id of one of the study's forms."""

    def steps(self, forms: dict[str, Form]) -> tuple[Step, ...]:
        return (Step(self.form, StepKind.FORM, forms[self.form]),) if self.form in forms else ()


class InterviewStage(Stage):
    name: ClassVar[str] = "The interview, with its narrative"
    gives_account: ClassVar[bool] = True

    kind: Literal["interview"]

    def steps(self, forms: dict[str, Form]) -> tuple[Step, ...]:
        return tuple(map(Step.of, (StepKind.VIGNETTE, StepKind.INTERVIEW, StepKind.NARRATIVE)))


STORY = "story"
"""The id of the story's step, of its form and of that form's one question."""


class StoryStage(Stage):
    name: ClassVar[str] = "The person’s own story"
    gives_account: ClassVar[bool] = True

    kind: Literal["story"]
    title: Line = ""
    """The page's heading."""
    body: Prose = ""
    """Shown above the box. {theme} and {vignette} are the scenario's."""
    prompt: Prose = ""
    """What the person is asked to tell. No model sees the answer."""
    fewest_words: int = at_least(0, 0)
    """The fewest words in the story."""

    def steps(self, forms: dict[str, Form]) -> tuple[Step, ...]:
        question = Text(kind="text", id=STORY, prompt=self.prompt, fewest_words=self.fewest_words, lines=10)
        form = Form(id=STORY, title=self.title, body=self.body, questions=(question,))
        return (Step(STORY, StepKind.FORM, form),)


class ItemsStage(Stage):
    name: ClassVar[str] = "The items"

    kind: Literal["items"]

    def steps(self, forms: dict[str, Form]) -> tuple[Step, ...]:
        return Step.of(StepKind.REREAD), Step.of(StepKind.ITEMS)


class ReflexivityStage(Stage):
    name: ClassVar[str] = "Reflexivity"

    kind: Literal["reflexivity"]


AnyStage = PageStage | FormStage | InterviewStage | StoryStage | ItemsStage | ReflexivityStage
STAGES: tuple[type[Stage], ...] = get_args(AnyStage)
Stages = Annotated[tuple[Annotated[AnyStage, Field(discriminator="kind")], ...], Field(max_length=50)]
