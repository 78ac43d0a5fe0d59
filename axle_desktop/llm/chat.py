"""A GGUF's own chat template, applied so that a person's text can never become one of its markers."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from axle_desktop.llm.model import Message

Piece = tuple[str, bool]
"""A stretch of a prompt, and whether the template wrote it. Only its markers become special tokens."""

_SLOT = re.compile("\ue000(\\d+)\ue001")
_GENERATION = re.compile(r"(\{%[-+]?\s*)(end)?generation(\s*[-+]?%\})")
_THINKING = re.compile(r"<think>.*?(?:</think>\s*|\Z)|\A(?:(?!<think>).)*?</think>\s*", re.DOTALL)


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def without_thinking(text: str) -> str:
    return _THINKING.sub("", text)


class Template:
    def __init__(self, source: str, bos: str = "", eos: str = "") -> None:
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        # A date that never changes keeps the prompt the same on every day and laptop.
        names = {"bos_token": bos, "eos_token": eos, "strftime_now": datetime(2025, 1, 1).strftime}
        # A generation block only marks the assistant's words for training.
        source = _GENERATION.sub(lambda tag: f"{tag[1]}{'endif' if tag[2] else 'if true'}{tag[3]}", source)
        self._template = environment.from_string(source, {**names, "raise_exception": _refuse})

    def pieces(self, messages: Sequence[Message], start: str | None) -> list[Piece]:
        """The prompt up to the reply's `start`, or without one, up to the end of the last message."""
        slots = [(role, f"\ue000{n}\ue001") for n, (role, _) in enumerate(messages)]
        try:
            frame = self._render(slots)
        except TemplateError:  # Some templates know no system role.
            frame = self._render([("user", f"{slots[0][1]}\n\n{slots[1][1]}"), *slots[2:]])
        if frame.rstrip().endswith("<think>"):
            frame += "\n</think>\n\n"
        parts = _SLOT.split(frame)
        pieces = [(messages[int(part)][1], False) if n % 2 else (part, True) for n, part in enumerate(parts)]
        return pieces[:-1] if start is None else [*pieces, (start, False)]

    def _render(self, messages: Sequence[Message]) -> str:
        return self._template.render(
            messages=[{"role": role, "content": content} for role, content in messages],
            add_generation_prompt=True,
            enable_thinking=False,
        )
