"""Draw the `rumours` template's screenshots, and speak its voice notes, from each item's description.

Both are synthetic: no real message or voice is in them. The voice notes need espeak-ng.
"""

import subprocess
import textwrap
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from axle_desktop import display
from axle_desktop.study import templates
from axle_desktop.study.languages.translating import in_language
from axle_desktop.study.media import sounds, source

_WIDTH, _MARGIN, _LINE = 760, 24, 42


def screenshot(message: str, path: Path) -> None:
    font, small = (ImageFont.truetype(display.fonts()[0], size) for size in (30, 22))
    lines = textwrap.wrap(message, 39)
    bottom = 3 * _MARGIN + _LINE * (len(lines) + 1) + 10
    picture = Image.new("RGB", (_WIDTH, bottom + _MARGIN), "#e6ddd1")
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((_MARGIN, _MARGIN, _WIDTH - _MARGIN, bottom), 18, "white")
    pen.text((2 * _MARGIN, _MARGIN + 12), "↪↪", "#6b747c", font)
    for number, line in enumerate(lines, 1):
        pen.text((2 * _MARGIN, _MARGIN + 12 + _LINE * number), line, "#14191d", font)
    pen.text((_WIDTH - 2 * _MARGIN, bottom - 12), "09:41", "#6b747c", small, anchor="rs")
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Comment", "Synthetic: drawn by script for a study. What it says may be false.")
    picture.quantize(32).save(path, pnginfo=notes, optimize=True)


def voice_note(message: str, language: str, path: Path) -> None:
    command = ["espeak-ng", "-v", f"{language}+f3", "-s", "145", "--stdout"]
    spoken = subprocess.run(command, input=message.encode(), capture_output=True, check=True).stdout
    path.write_bytes(sounds.cleaned(spoken, source.LARGEST)[0])


def main() -> None:
    (folder := templates.folder("rumours") / source.FOLDER).mkdir(exist_ok=True)
    study = templates.study("rumours")
    for code in study.language_codes:
        for item in in_language(study, code).items:
            if item.image:
                screenshot(item.alt_text, folder / item.image)
            if item.sound:
                voice_note(item.alt_text, code, folder / item.sound)


if __name__ == "__main__":
    main()
