"""A mangled file from another program gets a clear refusal or is read, within caps on time and memory."""

import io
import json
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
import soundfile

from axle_desktop import assets, language
from axle_desktop.errors import AxleError
from axle_desktop.speech import tape
from axle_desktop.study import templates
from axle_desktop.study.itemfiles.reading import Choices
from axle_desktop.study.media.importing import Library
from axle_desktop.workflows import importing, judging, languages, reading, transcribing
from tests.coding.test_refi import Elsewhere
from tests.drills.fuzzing import fuzz, mangled, undone
from tests.support.vaults import add_sessions

MEDIA = assets.TEMPLATES / "rumours" / "media"
ITEMS = pd.DataFrame(
    {"id": range(20), "text": [f'Post {n}, "said" مرحبا &amp; 😀' for n in range(20)], "n": 1.5}
)
WRITERS = {
    "csv": lambda path: ITEMS.to_csv(path, index=False),
    "tsv": lambda path: ITEMS.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "xlsx": lambda path: ITEMS.to_excel(path, index=False),
    "json": lambda path: ITEMS.to_json(path, orient="records", indent=1),
    "jsonl": lambda path: ITEMS.to_json(path, orient="records", lines=True),
}


@pytest.fixture
def sound():
    soundfile.write(out := io.BytesIO(), np.sin(np.arange(8_000) / 5) / 2, 16_000, format="MP3")
    return out.getvalue()


def mangled_inside(data, rng):
    """Of a zip file, mostly one member, so that its parser is reached."""
    if not zipfile.is_zipfile(io.BytesIO(data)) or not rng.randrange(5):
        return mangled(data, rng)
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        [chosen] = rng.choices(old.namelist(), [each.file_size**0.5 for each in old.infolist()])
        for name in old.namelist():
            new.writestr(name, mangled(old.read(name), rng) if name == chosen else old.read(name))
    return out.getvalue()


def fuzz_file(name, path, read):
    clean = path.read_bytes()
    read()

    def attempt(rng):
        path.write_bytes(mangled_inside(clean, rng))
        read()

    fuzz(name, attempt)


@pytest.mark.parametrize("kind", WRITERS)
def drill_item_files(kind, tmp_path):
    study = templates.study("blank")
    WRITERS[kind](path := tmp_path / f"items.{kind}")

    def read():
        found = importing.ItemFile(path, study.design, Library.of(study)).read(Choices())
        for problem in importing.errors_in(found):
            raise AxleError(str(problem))
        assert all(item.text for item in found.items)

    fuzz_file(f"{kind} items", path, read)


@pytest.mark.parametrize(("role", "name"), [("image", "M06.png"), ("sound", "M05.mp3")])
def drill_media(role, name, sound, tmp_path):
    study = templates.study("blank")
    (path := tmp_path / name).write_bytes((MEDIA / name).read_bytes() if role == "image" else sound)
    fuzz_file(f"{role}s", path, lambda: Library.of(study).take(role, path))


def drill_sound_to_transcribe(sound, tmp_path):
    (path := tmp_path / "said.mp3").write_bytes(sound)
    fuzz_file("sounds to transcribe", path, lambda: transcribing.recording(path))


def drill_recordings(tmp_path):
    recording = tape.Tape(path := tmp_path / "take", key := "ab" * 32)
    for second in range(4):
        recording.add(random.Random(second).randbytes(32_000))
    recording.close()
    whole = tape.sound_of(path.read_bytes(), key)

    def read():
        heard = tape.sound_of(path.read_bytes(), key)
        assert whole.startswith(heard)
        if heard != whole:
            raise AxleError("cut short")

    fuzz_file("recordings", path, read)


def drill_translators_sheets(tmp_path):
    study = languages.with_new_language(templates.study("blank"), "sw")
    languages.write_sheet(study, path := tmp_path / "sheet.xlsx")
    fuzz_file("translators' sheets", path, lambda: languages.told(languages.read_sheet(study, path)))


def drill_corrected_translations():
    language.own_folder().mkdir()
    entries = (language.SHIPPED / "ar.po").read_bytes().split(b"\n\n")
    plurals = [each for each in entries if b"msgid_plural" in each]
    (path := language.own_folder() / "ckb.po").write_bytes(b"\n\n".join(entries[:6] + plurals[:3]))

    def read():
        found = language.catalogue("ckb")
        assert all(found.plural(count) >= 0 for count in (0, 1, 2, 11))
        for fault in found.faults:
            raise AxleError(fault)

    fuzz_file("PO files", path, read)


def drill_coded_projects(lead, tmp_path):
    add_sessions(lead, range(2), mark="the bus stop")
    elsewhere = Elsewhere(lead, tmp_path)
    elsewhere.code("bus stop", "Places", memo="Why there?")
    elsewhere.save()

    def read():
        with undone(lead):
            assert reading.import_codes(lead, elsewhere.path).summary

    fuzz_file("REFI-QDA projects", elsewhere.path, read)


def drill_a_readers_marks(tmp_path):
    (key := tmp_path / "key.json").write_text(json.dumps({"question 1": {"A": "one", "B": "other"}}))
    (path := tmp_path / "marks.csv").write_text(
        "case,letter,rank,marks\nquestion 1,A,1,\nquestion 1,B,2,garbled"
    )
    fuzz_file("readers' marks", path, lambda: judging.tally(path, key))
