"""What a study says about speaking and listening, and which languages can be spoken and heard."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from axle_desktop import assets, language
from axle_desktop.study.item import FileName
from axle_desktop.study.terms import Line, Part, Prose

_WHISPER = """
    af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ht hu
    hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc pa pl ps pt
    ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo zh
"""
_WHISPER_SPELLS = {"jv": "jw", "nb": "no", "fil": "tl", "cmn": "zh"}
_VOICE_SPELLS = {"zh": "cmn", "no": "nb"}
_Codes = Annotated[tuple[Line, ...], Field(max_length=200)]


class Clip(Part):
    """A researcher's own recording of one paragraph."""

    language: Line
    words: Prose
    file: FileName
    """Its name in the study's media folder."""


class Speech(Part):
    model: Line = "whisper-small"
    """The model that writes down what people say."""
    dictation: _Codes = ()
    """The languages in which people may speak their answers."""
    record_only: _Codes = ()
    """The languages in which spoken answers are only recorded, for a researcher to write down later."""
    keep_recordings: bool = False
    """Ask each person, apart from their consent, whether recordings of their voice may be kept."""
    read_aloud: _Codes = ()
    """The languages in which the laptop can read each page aloud."""
    witnessed_consent: bool = False
    """Let a person give consent aloud, before a witness who confirms it."""
    clips: Annotated[tuple[Clip, ...], Field(max_length=20_000)] = ()
    """Your own recordings of the pages' words, which are played in place of the offline voice."""

    @property
    def is_on(self) -> bool:
        return bool(self.dictation or self.record_only or self.read_aloud or self.witnessed_consent)

    def dictates(self, code: str) -> bool:
        return among(code, self.dictation) and bool(whisper_code(code)) and not self.only_records(code)

    def only_records(self, code: str) -> bool:
        return self.keep_recordings and among(code, self.record_only)

    def records(self, code: str) -> bool:
        return self.keep_recordings and (self.dictates(code) or self.only_records(code))

    def reads(self, code: str) -> bool:
        return among(code, self.read_aloud)


def among(code: str, listed: Iterable[str]) -> bool:
    """Whether a language is listed. `es` covers `es-MX`."""
    return bool({code.lower(), language.root(code)} & {each.lower() for each in listed})


def whisper_code(code: str) -> str | None:
    """Whisper's code for a language, if it knows it."""
    root = _WHISPER_SPELLS.get(language.root(code), language.root(code))
    return root if root in _WHISPER.split() else None


@cache
def _voices() -> dict[str, str]:
    import espeakng_loader

    return {
        path.name.lower(): path.name
        for path in Path(espeakng_loader.get_data_path()).glob("lang/**/*")
        if path.is_file()
    }


def voice(code: str) -> str | None:
    """The name of the offline voice for a language, if there is one."""
    root = language.root(code)
    return _voices().get(code.lower().replace("_", "-")) or _voices().get(_VOICE_SPELLS.get(root, root))


@cache
def pinned() -> dict[str, dict[str, Any]]:
    """By name, the manifest's entries for speech models."""
    entries = tomllib.loads(assets.MODEL_MANIFEST.read_text(encoding="utf-8"))["speech"]
    return {entry["name"]: entry for entry in entries}
