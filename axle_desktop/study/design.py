"""A study's design, as `study.toml` holds it, and its items."""

from typing import Annotated

from pydantic import Field

from axle_desktop.study.terms import Arm, Id, Line, Part, Prose, at_least

CRITERIA = {
    "C1": "At first sight it passes as a policy concern, a cultural comment or a claim of fact.",
    "C2": "Someone from the group concerned would plausibly take it to say something else.",
    "C3": "It borrows a framing that circulates in exclusionary discourse.",
    "C4": "It holds no slur, call to harm or outright dehumanisation.",
}


NO_MODEL = "none"


class Option(Part):
    id: Id
    """The short name that is stored and exported."""
    label: Line
    """What the participant sees."""


class Point(Part):
    label: Line
    """What the participant sees."""
    meaning: Line = ""
    """A short explanation, shown with the label."""


class Stratum(Part):
    id: Id
    """The short name used in results."""
    label: Line
    """What the host sees."""
    answer: Line
    """The answer to a scenario's screener that puts a person in this stratum."""


class Demographic(Part):
    id: Id
    """The column's name in exports."""
    question: Line
    """What the participant is asked."""
    options: tuple[Line, ...] = ()
    """The answers to choose from. Leave it empty for a typed answer."""


class Scenario(Part):
    id: Id
    """The short name that items refer to."""
    theme: Line
    """What it is about, in a few words. The host sees this, and so does the disclosure page."""
    vignette: Prose = ""
    """A passage of 80 to 150 words that takes no side."""
    opening_question: Prose = ""
    """The interview's first question."""
    screener: Line = ""
    """Asked in private at the end, when the host didn't enter a stratum."""
    axis_order: tuple[Id, ...] = ()
    """The axes that the interview turns to first."""
    target: int = at_least(0, 0)
    """How many complete sessions each laptop aims for; 0 for no target."""


class Item(Part):
    id: Id
    """Unique in the study. Participants don't see it."""
    scenario: Id
    domain: Line = ""
    """A group of items that the report describes together."""
    text: Prose
    """The post, exactly as participants will see it."""
    criteria: tuple[
        Annotated[str, Field(pattern="^C[1-4]$", json_schema_extra={"enum": [*CRITERIA]})], ...
    ] = ()
    """Which of C1 to C4 the researcher has confirmed."""


class Model(Part):
    name: Line
    """The model's name in the catalogue, or `none` for scripted interviews only."""
    sha256: Annotated[str, Field(pattern="^([0-9a-f]{64})?$")] = ""
    """Identifies the weights. When empty, it is filled in as the study enters a vault."""
    allow_scripted: bool = False
    """Let a real session start with scripted questions on a laptop that lacks the model."""


class Limits(Part):
    rationale_words: int = at_least(0, 50)
    """The fewest words in a rationale."""
    reflection_words: int = at_least(0, 80)
    """The fewest words in the reflection."""
    disclosure_words: int = at_least(0, 3)
    """The fewest words in the description of a person's connection to the topic."""
    cards: int = at_least(1, 3, 10)
    """The most disagreement cards."""
    peers_per_card: int = at_least(1, 3, 10)
    """The most other people on one card."""


class Options(Part):
    approved_cards_only: bool = False
    """Show only rationales that the researcher approved, and only from other sites."""
    several_sittings: bool = False
    """Let a participant stop after any item and go on another day, by receipt code."""
    live_narrative: bool = False
    """Beside each item, highlight the narrative's sentence that best matches it."""


class Design(Part):
    name: Line
    """The study's name, for hosts and reports. Participants don't see it."""
    language: Annotated[str, Field(min_length=2, max_length=35)] = "en"
    """The language of the participants' pages, as a code such as en, ar or zh."""
    right_to_left: bool = False
    """Mirror the participants' pages."""
    arms: Annotated[tuple[Arm, ...], Field(min_length=1)] = tuple(Arm)
    """The arms that people are allocated to."""
    model: Model
    """The one model that interviews at every site."""
    limits: Limits = Limits()
    options: Options = Options()
    strata: tuple[Stratum, ...] = ()
    """Recruitment groups. Put the one with lived experience first."""
    scenarios: Annotated[tuple[Scenario, ...], Field(min_length=1, max_length=200)]
    harm: Annotated[tuple[Point, ...], Field(min_length=2, max_length=11)]
    """The harm scale, from least to most."""
    resonance: Annotated[tuple[Point, ...], Field(min_length=2, max_length=11)]
    """The identity resonance scale, from least to most."""
    targets: Annotated[tuple[Option, ...], Field(min_length=2, max_length=50)]
    """Whom a post may be about. Put "no one" first."""
    connections: Annotated[tuple[Option, ...], Field(min_length=2, max_length=50)]
    """How a person may be connected to the topic. Put direct experience first."""
    demographics: Annotated[tuple[Demographic, ...], Field(max_length=100)] = ()
    """Optional questions at the end of a session."""
