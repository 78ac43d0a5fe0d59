"""A GGUF's own chat template, applied so that a person's text can never become one of its markers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from axle_desktop.language import tr
from axle_desktop.llm.model import Message

Piece = tuple[str, bool]
"""A stretch of a prompt, and whether the template wrote it. Only its markers become special tokens."""

_SLOT = re.compile("\ue000(\\d+)\ue001")
_GENERATION = re.compile(r"(\{%[-+]?\s*)(end)?generation(\s*[-+]?%\})")
_ARROW = "→"
_THINKING = re.compile(r"<think>.*?(?:</think>\s*|\Z)|\A(?:(?!<think>).)*?</think>\s*", re.DOTALL)


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def without_thinking(text: str) -> str:
    return _THINKING.sub("", text)


class Unusable(ValueError):
    """A chat template that can't carry an instruction, examples and a person's text."""


class Template:
    def __init__(self, source: str, bos: str = "", eos: str = "") -> None:
        """Raises `Unusable`, with the reason."""
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        # A date that never changes keeps the prompt the same on every day and laptop.
        names = {"bos_token": bos, "eos_token": eos, "strftime_now": datetime(2025, 1, 1).strftime}
        # A generation block only marks the assistant's words for training.
        source = _GENERATION.sub(lambda tag: f"{tag[1]}{'endif' if tag[2] else 'if true'}{tag[3]}", source)
        try:
            self._template = environment.from_string(source, {**names, "raise_exception": _refuse})
            kept = _SLOT.findall(self._frame(("system", "user", "assistant", "user")))
        except Exception as error:  # A template is a program, and may raise anything.
            raise Unusable(
                tr("Its chat template can't be read ({error}). Use another model.", error=error)
            ) from error
        if set(kept) != set("0123") or kept[-1] != "3":
            raise Unusable(tr("Its chat template leaves out part of a conversation. Use another model."))

    def pieces(self, messages: Sequence[Message], *, reply: bool = True) -> list[Piece]:
        """The prompt up to where the reply begins, or without `reply`, to the end of the last message."""
        frame = self._frame([role for role, _ in messages])
        if frame.rstrip().endswith("<think>"):
            frame += "\n</think>\n\n"
        parts = _SLOT.split(frame)
        pieces = [(messages[int(part)][1], False) if n % 2 else (part, True) for n, part in enumerate(parts)]
        return pieces if reply else pieces[:-1]

    def listing(self, messages: Sequence[Message], *, reply: bool = True) -> list[Piece]:
        """The same, with all but the instruction in one reply, as “case → verdict” again and again.

        Then one token lies between a case and its verdict, where a change of turn may take nine.
        """
        instruction, *cases = messages
        pieces = self.pieces([instruction, ("user", "Go on.")])
        for role, text in cases:
            own = text.replace(_ARROW, "-")
            parts = (own, f" {_ARROW}") if role == "user" else (f" {own}", "\n\n")
            pieces += [(part, False) for part in parts]
        return pieces if reply else pieces[:-1]

    def _frame(self, roles: Sequence[str]) -> str:
        """The prompt with a numbered slot for each message. Some templates drop a system message."""
        slots = [(role, f"\ue000{n}\ue001") for n, role in enumerate(roles)]
        with suppress(TemplateError):
            if slots[0][1] in (frame := self._render(slots)):
                return frame
        return self._render([("user", f"{slots[0][1]}\n\n{slots[1][1]}"), *slots[2:]])

    def _render(self, messages: Sequence[Message]) -> str:
        return self._template.render(
            messages=[{"role": role, "content": content} for role, content in messages],
            add_generation_prompt=True,
            enable_thinking=False,
        )
