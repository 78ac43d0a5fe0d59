"""What the editor reads before a person's sentence. After English examples, a model translates the rest."""

from itertools import accumulate

import regex

from axle_desktop import text
from axle_desktop.interview.checks import scripts
from axle_desktop.llm.model import Message
from axle_desktop.study.defaults import default_prompts
from axle_desktop.study.interview import dialogue
from axle_desktop.study.schema import Study

_MARK = regex.compile(r"\p{Terminal_Punctuation}")
_MOST_BYTES = 400
"""Of examples. In a script that the model knows poorly, each byte is a token."""


def editors_prompt(study: Study) -> tuple[Message, ...]:
    """Outside English, the examples are the interviewer's own statements, as if typed in a hurry."""
    prompt = study.prompts["narrative"]
    instruction, *examples = dialogue(prompt)
    written_for_it = study.design.language == study.base.design.language
    if study.in_english or (written_for_it and prompt != default_prompts()["narrative"]):
        return (instruction, *examples)
    return (instruction, *(each for line in _statements(study) for each in _example(line)))


def _statements(study: Study) -> list[str]:
    """The best comes last. A question would teach it to ask."""
    interview = study.interview
    lines = [*scripts(study), *interview.about_study, *interview.about_stopping, *interview.moving_on]
    told = dict.fromkeys(each for line in lines for each in text.sentences(line) if not text.asks(each))
    best = sorted(told, key=_worth, reverse=True)
    sizes = accumulate(len(each.encode()) for each in best)
    return [each for each, size in zip(best, sizes, strict=True) if size <= _MOST_BYTES][::-1]


def _worth(statement: str) -> tuple[int, int]:
    """Accents count for it, and commas against: shown many, a model strews them where it knows no better."""
    words = (word.replace("'", "") for word in text.tokens(statement))
    return len({*words} - {*text.folded(statement)}), -len(_MARK.findall(statement))


def _example(statement: str) -> tuple[Message, Message]:
    return ("user", _hurried(statement)), ("assistant", statement)


def _hurried(statement: str) -> str:
    return " ".join(filter(None, ("".join(text.folded(word)) for word in statement.split())))
