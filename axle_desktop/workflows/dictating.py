"""What the window needs for a take, in a session or out of one."""

from axle_desktop.session.speaking import number_in
from axle_desktop.speech.dictation import Take
from axle_desktop.speech.speaker import Playback

__all__ = ["Playback", "Take", "number_in"]
