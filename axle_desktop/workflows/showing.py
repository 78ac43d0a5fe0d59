"""An item's picture and sound, ready for the window."""

from dataclasses import dataclass

from axle_desktop.errors import BadInput
from axle_desktop.speech.speaker import Playback
from axle_desktop.study.media import pictures, sounds
from axle_desktop.study.schema import Study


@dataclass(frozen=True)
class Pixels:
    width: int
    height: int
    rgba: bytes


def picture(study: Study, name: str) -> Pixels | None:
    """None if it isn't at hand or can't be shown, which the check keeps from any session."""
    try:
        shown = pictures.shown(study.medium(name) or b"").convert("RGBA")
    except BadInput:
        return None
    return Pixels(shown.width, shown.height, shown.tobytes())


def sound(study: Study, name: str) -> Playback | None:
    """None as for `picture`."""
    try:
        return Playback(*sounds.samples(study.medium(name) or b""))
    except BadInput:
        return None
