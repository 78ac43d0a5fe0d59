"""Pictures, sounds and content warnings, on the item's real panel."""

import miniaudio
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from axle_desktop.speech import speaker
from axle_desktop.study import templates
from axle_ui.item_panel import ItemPanel
from axle_ui.picture import Enlarged, Picture
from axle_ui.player import Player


@pytest.fixture
def showing(person):
    """Shows the first item of `rumours` that has a picture or a sound, as asked."""
    study = templates.study("rumours")

    def show(medium, **changes):
        item = next(each for each in study.items if medium in each.media)
        item = item.model_copy(update={"content_warning": "", **changes})
        return person.show(ItemPanel(item, study)), item, study.text.items

    return show


def test_a_picture_stays_behind_its_warning_and_can_then_be_enlarged(person, qtbot, showing):
    panel, item, words = showing("image", content_warning="An injury")
    assert "An injury" in person.reads(panel) and not panel.findChild(Picture)
    person.click(panel, words.reveal)
    assert person.find(panel, item.alt_text)
    person.click(panel, words.enlarge)
    person.look(panel, "picture-enlarged")
    assert panel.findChild(Enlarged).size() == panel.size()
    person.click(panel, words.shrink)
    qtbot.waitUntil(lambda: not panel.findChild(Enlarged))


def test_a_sound_is_played_paused_and_replayed_by_keyboard(person, qtbot, showing, monkeypatch):
    monkeypatch.setattr(speaker, "real_backends", lambda: [miniaudio.Backend.NULL])
    panel, _, words = showing("sound")
    plays = []
    panel.played.connect(lambda: plays.append(True))

    def press(caption):
        qtbot.keyClick(person.find(panel, caption, QAbstractButton), Qt.Key.Key_Space)

    press(words.play)
    qtbot.waitUntil(lambda: panel.findChild(Player)._playback.position > 0)
    press(words.pause)
    press(words.play)
    assert len(plays) == 1
    press(words.replay)
    assert len(plays) == 2
    panel.hide()
    assert not panel.findChild(Player)._playback.playing


def test_with_no_speaker_a_sound_is_given_in_words(person, showing, monkeypatch):
    def no_device(**_):
        raise miniaudio.MiniaudioError

    monkeypatch.setattr(miniaudio, "PlaybackDevice", no_device)
    panel, item, words = showing("sound")
    person.click(panel, words.play)
    assert words.no_speaker in person.reads(panel) and item.alt_text in person.reads(panel)
