"""Whether a study's prompts leave the model room for a person's answer."""

from functools import lru_cache

from axle_desktop.llm import counting, runtime
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.model import CONTEXT, Lane, Message
from axle_desktop.study.defaults import default_prompts
from axle_desktop.study.interview import AIMS, VERDICTS, dialogue
from axle_desktop.study.schema import Study

_LANES = {"interviewer": Lane.QUESTION, "narrative": Lane.EDIT} | {name: Lane(name) for name in VERDICTS}
SHARE = 0.6
"""The most of its lane that a prompt may fill."""


def faults(study: Study, model: ModelFile | None) -> dict[str, str]:
    """By name, each of the study's own prompts that is too long.

    Without the model only words can be counted, each of which is at least a token.
    """
    prompts = {
        name: (*dialogue(study.prompts.get(_instruction(name), "")), ("user", prompt if name in AIMS else ""))
        for name, prompt in study.prompts.items()
        if name in (*_LANES, *AIMS) and prompt != default_prompts()[name]
    }
    found = {}
    for name, tokens in zip(prompts, _tokens(model, tuple(prompts.values())), strict=True):
        most = int(CONTEXT[_LANES[_instruction(name)]] * SHARE)
        if tokens > most and _instruction(name) not in found:
            size = f"{tokens} tokens of {model.name}" if model else f"at least {tokens} tokens"
            found[name] = f"The prompt takes {size}, and only {most} leave room for an answer. Shorten it."
    return found


def _instruction(name: str) -> str:
    """The prompt that the model has read before this one's text."""
    return "interviewer" if name in AIMS else name


@lru_cache(maxsize=4)
def _tokens(model: ModelFile | None, prompts: tuple[tuple[Message, ...], ...]) -> list[int]:
    if model and prompts and not runtime.obstacle():
        return counting.count(model, prompts)
    return [sum(len(content.split()) for _, content in messages) for messages in prompts]
