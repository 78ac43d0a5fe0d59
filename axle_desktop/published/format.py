"""One session in the published format, validated. Whatever a file lacks is `None` or empty."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from axle_desktop import text

ELICITATION, CONTROL = "elicitation", "control"
LIVED_EXPERIENCE, OTHERS = STRATA = ("LE", "nonLE")

# The words by which each option is recognised, in the order of its scale.
_HARM = ("not harmful", "likely not harmful", "ambiguous", "likely harmful", "clearly harmful")
_TARGETS = ("no one", "individual", "immigrants", "religious", "gender", "multiple", "unclear")
_CONNECTIONS = ("direct personal experience", "close community", "professional*", "observer")


@dataclass(frozen=True)
class Choice:
    position: int
    """Its place among the published options, counted from 0."""
    wording: str
    """As the file has it, with one spelling of the dash."""


def _choice_among(options: tuple[str, ...]) -> Callable[[Any], Choice | None]:
    def choose(value: Any) -> Choice | None:
        if _blank_as_none(value) is None:
            return None
        wording = " ".join(str(value).replace("--", "—").replace(" – ", " — ").replace(" - ", " — ").split())
        found = text.find_phrases(wording.partition("—")[0], options)
        if not found:
            raise ValueError("it isn't one of the published options")
        return Choice(options.index(max(found, key=len)), wording)

    return choose


def _blank_as_none(value: Any) -> Any:
    return None if isinstance(value, str) and not value.strip() else value


_NONE_IF_BLANK = BeforeValidator(_blank_as_none)
_EMPTY_IF_NULL = BeforeValidator(lambda value: () if value is None else value)
Name = Annotated[Annotated[str, Field(max_length=80)] | None, _NONE_IF_BLANK]
Text = Annotated[Annotated[str, Field(max_length=200_000)] | None, _NONE_IF_BLANK]


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, hide_input_in_errors=True, coerce_numbers_to_str=True
    )


class Message(_Part):
    role: Literal["assistant", "user", "system"]
    content: Text = None


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: str | None


class Annotation(_Part):
    item: Name = Field(None, alias="datapoint_id")
    domain: Name = None
    post: Text = Field(None, alias="tweet_text")
    harm: Annotated[Choice | None, BeforeValidator(_choice_among(_HARM))] = Field(
        None, alias="participant_label"
    )
    target: Annotated[Choice | None, BeforeValidator(_choice_among(_TARGETS))] = Field(
        None, alias="participant_target"
    )
    rationale: Text = None
    resonance: Annotated[Annotated[int, Field(ge=1, le=5)] | None, _NONE_IF_BLANK] = Field(
        None, alias="positionality_salience"
    )
    """From 1 to 5, as in the file."""
    seconds: Annotated[float, Field(ge=0, le=1e9)] | None = Field(None, alias="seconds_on_item")
    ended_at: Name = Field(None, alias="timestamp_end")


class PublishedSession(_Part):
    participant: Annotated[str, Field(min_length=1, max_length=80)] = Field(alias="participant_id")
    arm: str
    stratum: str
    scenario: Annotated[str, Field(min_length=1, max_length=80)] = Field(alias="scenario_id")
    created_at: Name = None
    status: Name = None
    connection: Annotated[Choice | None, BeforeValidator(_choice_among(_CONNECTIONS))] = Field(
        None, alias="connection_type"
    )
    duration: Text = None
    description: Text = Field(None, alias="disclosure_text")
    chat: Annotated[tuple[Message, ...], _EMPTY_IF_NULL] = Field((), alias="chat_log", max_length=1_000)
    narrative: Text = Field(None, alias="micronarrative")
    annotations: Annotated[tuple[Annotation, ...], _EMPTY_IF_NULL] = Field((), max_length=20_000)
    reflection: Text = Field(None, alias="reflexivity_response")
    demographics: dict[str, str] = Field(default_factory=dict)
    seconds: float | None = None
    """The whole session's time, from the demographics file."""

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        """Each answer, with the question before it."""
        exchanges, question = [], ""
        for message in self.chat:
            if message.role == "assistant":
                question = message.content or ""
            elif message.role == "user":
                exchanges.append(Exchange(question, message.content))
                question = ""
        return tuple(exchanges)

    @property
    def closing(self) -> str | None:
        """What the interviewer said last, if nobody answered it."""
        return self.chat[-1].content if self.chat and self.chat[-1].role == "assistant" else None
