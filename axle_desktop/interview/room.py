"""Whether a study's prompts leave the model room for a person's answer."""

from functools import lru_cache

from axle_desktop.language import english_name
from axle_desktop.llm import counting, runtime
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.llm.model import CONTEXT, Lane
from axle_desktop.study.defaults import default_prompts
from axle_desktop.study.interview import AIMS, HEARING, VERDICTS, dialogue
from axle_desktop.study.languages.translating import translation
from axle_desktop.study.schema import Study

_LANES = {"interviewer": Lane.QUESTION, "narrative": Lane.EDIT} | {name: Lane(name) for name in VERDICTS}
SHARE = 0.6
"""The most of its lane that a prompt may fill."""
_HEARING_TOKENS = CONTEXT[Lane.KIND] - 256
"""The most for the prompt that is followed only by one short sentence."""


def faults(study: Study, model: ModelFile | None) -> dict[str, str]:
    """By name, each of the study's own prompts that is too long.

    Without the model only words can be counted, each of which is at least a token.
    """
    own = study.base.prompts
    prompts = {
        name: _prompt(_instruction(name), own.get(_instruction(name), ""), prompt if name in AIMS else "")
        for name, prompt in own.items()
        if name in (*_LANES, *AIMS) and prompt != default_prompts()[name]
    }
    found = {}
    for name, tokens in zip(prompts, _tokens(model, tuple(prompts.values())), strict=True):
        most = _HEARING_TOKENS if name == HEARING else int(CONTEXT[_LANES[_instruction(name)]] * SHARE)
        if tokens > most and _instruction(name) not in found:
            size = f"{tokens} tokens of {model.name}" if model else f"at least {tokens} tokens"
            found[name] = f"The prompt takes {size}, and only {most} leave room for an answer. Shorten it."
    return found


def crowded(study: Study, model: ModelFile | None) -> dict[str, str]:
    """By code, each language whose own translation of the model's examples is too long for it to read."""
    translations = (translation(study, code) for code in study.language_codes)
    prompts = {
        each.code: _prompt(HEARING, each.study.prompts[HEARING])
        for each in translations
        if each.has_own_examples
    }
    return {
        code: f"With its examples in {english_name(code)} ({code}), the prompt takes {tokens} tokens, and "
        f"only {_HEARING_TOKENS} fit. Shorten them in the translators' sheet, or it will miss refusals."
        for code, tokens in zip(prompts, _tokens(model, tuple(prompts.values())), strict=True)
        if tokens > _HEARING_TOKENS
    }


def _instruction(name: str) -> str:
    """The prompt that the model has read before this one's text."""
    return "interviewer" if name in AIMS else name


def _prompt(name: str, fixed: str, message: str = "") -> counting.Prompt:
    return _LANES[name], (*dialogue(fixed), ("user", message))


@lru_cache(maxsize=4)
def _tokens(model: ModelFile | None, prompts: tuple[counting.Prompt, ...]) -> list[int]:
    if model and prompts and not runtime.obstacle():
        return counting.count(model, prompts)
    return [sum(len(content.split()) for _, content in messages) for _, messages in prompts]
