"""Take the packaged app through a small study, and open its window.

python -m tests.frozen.smoke [--root DIR | --cpu Nehalem]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import soundfile
import xlsxwriter

from axle_desktop.llm import catalogue
from axle_desktop.speech.process import Apart
from axle_desktop.workflows import speech_models
from tests.support.models import write_gguf
from tests.support.recordings import write_recording
from tests.support.vaults import PASSPHRASE

DIST = Path(__file__).parents[2] / "dist"
PROGRAMS = {"darwin": "axle.app/Contents/MacOS/axle", "win32": "axle/axle.exe"}


class App:
    """Unpacked from its archive into `work`, as a host would."""

    def __init__(self, work, options):
        [archive] = (each for each in DIST.glob("axle-*") if each.suffix != ".exe")
        if sys.platform == "darwin":
            subprocess.run(["ditto", "-x", "-k", archive, work], check=True)
        else:
            shutil.unpack_archive(archive, work)
        self.work, self.command = work, [work / PROGRAMS.get(sys.platform, "axle/axle")]
        kept = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP", "TMP", "HOME", "USERPROFILE", "LOCALAPPDATA")
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name.startswith((*kept, "AXLE_THREADS", "WINE", "KMP_"))
        }
        self.env |= {
            "AXLE_HOME": "home",
            "AXLE_PASSPHRASE": PASSPHRASE,
            "PATH": os.defpath,
            "LANG": "C.UTF-8",
        }
        if options.root:
            inside = Path("/", work.relative_to(options.root))
            self.command = [shutil.which("unshare"), "--net", "--mount", f"--root={options.root}"]
            self.command += [f"--wd={inside}", "--mount-proc", inside / "axle" / "axle"]
        if options.cpu:
            source, library = Path(__file__).with_name("emulate.c"), work / "emulate.so"
            subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
            self.env |= {"QEMU_CPU": options.cpu, "QEMU_SET_ENV": f"LD_PRELOAD={library}"}
            self.command.insert(0, "/usr/bin/qemu-x86_64")

    def run(self, words):
        print(f"axle {words}", flush=True)
        done = subprocess.run(
            [*self.command, *words.split()], cwd=self.work, env=self.env, stdout=subprocess.PIPE, text=True
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def open_window(self, picture):
        with subprocess.Popen(self.command, cwd=self.work, env=self.env) as window:
            try:
                if sys.platform == "linux":
                    search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^axle$"]
                    subprocess.run(search, check=True, timeout=60, stdout=subprocess.DEVNULL)
                time.sleep(5)
                assert window.poll() is None, "the window closed by itself"
                if picture:
                    subprocess.run(["import", "-window", "root", picture], check=True)
            finally:
                window.kill()


def check_model(app, model):
    shutil.copytree(model.path.parent, app.work / "model")
    app.run("models add model")
    report = app.run(f"doctor --model {model.name}")
    assert "A trial question took" in report
    print(report)


def check_study(app, model):
    write_recording(app.work / "people", 1)
    write_recording(app.work / "people", 2, answers=())
    app.run("study init study")
    app.run("study instrument study --out instrument.html")
    app.run(f"create lead.axle --study study --key-out key.txt --model {model.name}")
    app.run("kit lead.axle --out study.axlekit")
    app.run("create site.axle --kit study.axlekit --site Hill")
    first = json.loads(app.run("rehearse people --vault site.axle --json").splitlines()[0])
    assert first["narrative"]["text"].startswith("I grew up")
    assert "model" in {turn["source"] for turn in first["turns"]}
    app.run("bundle site.axle --out hill.axlebundle")
    assert "2 new" in app.run("merge lead.axle hill.axlebundle")
    app.run("analyse lead.axle --practice --out report")
    assert json.loads((app.work / "report" / "results.json").read_bytes())["participants.control"] == 1
    assert all(any((app.work / "report").rglob(f"*.{kind}")) for kind in ("html", "svg", "png", "csv"))
    for kind in ("xlsx", "qdpx"):
        app.run(f"export lead.axle --practice --format {kind} --out export.{kind}")
    del app.env["AXLE_PASSPHRASE"]
    assert "passphrase" in app.run("create other.axle --kit study.axlekit --site Harbour")


def check_any_study(app):
    """What the `axle` template doesn't reach: media, fonts, importing, sealing and the models."""
    app.env["AXLE_PASSPHRASE"] = PASSPHRASE
    app.run("study init blank --template blank")
    with xlsxwriter.Workbook(app.work / "posts.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text", "مرحبا 你好 😀", "नमस्ते"])
    (app.work / "posts.json").write_text('[{"text": "One"}, {"text": "Two"}]')
    for name in ("posts.json", "posts.xlsx"):
        app.run(f"study items blank {name}")
    assert "你好" in (app.work / "blank" / "items.csv").read_text(encoding="utf-8")
    app.run("study init rumours --template rumours")
    app.run("study instrument rumours --out rumours.html")
    assert "data:image/" in (app.work / "rumours.html").read_text(encoding="utf-8")
    app.run("create rumours.axle --study rumours --key-out rumours.txt --model none --seal")
    app.run("kit rumours.axle --out rumours.axlekit")
    app.run("create lake.axle --kit rumours.axlekit --site Lake")
    app.run("rehearse --simulate 24 --seed 4 --vault lake.axle")
    app.run("bundle lake.axle --out lake.axlebundle")
    assert "24 new" in app.run("merge rumours.axle lake.axlebundle")
    app.run("analyse rumours.axle --practice --out rumours-report")
    results = json.loads((app.work / "rumours-report" / "results.json").read_bytes())
    assert any(value for key, value in results.items() if key.endswith(".odds_ratio"))
    assert all(any((app.work / "rumours-report").rglob(f"*.{kind}")) for kind in ("pdf", "docx", "tex"))
    for kind in ("spss", "stata"):
        app.run(f"export rumours.axle --practice --format {kind} --out {kind}")


def check_speech(app):
    """Whisper, the voice detector and the offline voice each load a library in a process of their own."""
    shutil.copytree(speech_models.get("whisper-tiny").path.parent, app.work / "whisper")
    app.run("models add whisper")
    with closing(Apart("axle_desktop.speech.espeak.Espeak")) as voice:
        sound, rate = voice.call("say", "You are invited to take part in a study.", "en")
    soundfile.write(app.work / "said.wav", np.frombuffer(sound, np.int16), rate)
    assert "take part" in app.run("transcribe said.wav --language en")
    report = app.run("doctor rumours.axle")
    assert "Speaker" in report and "stopped working" not in report


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--root", type=Path, help="run inside this root folder, with no network; needs root")
    parser.add_argument("--cpu", help="only run a tiny model, on this processor as qemu-user emulates it")
    parser.add_argument("--picture", help="save the screen here, with ImageMagick")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.root and options.root / "tmp") as folder:
        app = App(Path(folder), options)
        if options.cpu:
            (app.work / "tiny").mkdir()
            check_model(app, write_gguf(app.work / "tiny" / "tiny.gguf"))
        else:
            app.open_window(options.picture)
            check_model(app, model := catalogue.get("smollm2-360m"))
            check_study(app, model)
            check_any_study(app)
            check_speech(app)
    print("The packaged app works.")


if __name__ == "__main__":
    main()
