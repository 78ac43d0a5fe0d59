"""What a program can rely on in the command line: flags, exit codes, printed lines and output fields.

`release-1.json` is what this printed in release 1's checkout, and is never changed.
"""

import contextlib
import csv
import io
import json
import os
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

import click
import openpyxl
from click.testing import CliRunner

from axle_desktop.cli import axle
from tests.support.recordings import write_recording
from tests.support.vaults import PASSPHRASE

_VARYING = {
    r"\b[0-9A-Z]{4}-[0-9A-Z]{4}-[0-9A-Z]{4}(-[0-9A-Z])?\b": "CODE",
    r"\b[0-9a-f]{64}\b": "HASH",
    r"\b[0-9a-f]{12}\b": "SHORT",
    r"\d{4}-\d\d-\d\dT[\d:+-]+": "TIME",
    r"version \d+\.\d+\S*": "version NUMBER",
    r"\S*/backup-\d+\.axle": "BACKUP",
}
_SCRIPT = """
--version
study init new
study init new
study check new
study check absent
study instrument new --out instrument.html
study instrument new --out instrument.pdf
create office.axle --study new --key-out office.key --model none
create office.axle --study new --key-out other.key --model none
create other.axle
kit office.axle --out office.axlekit
create hill.axle --kit office.axlekit --site Hill
create desk.axle --kit office.axlekit --site Desk --key office.key
kit hill.axle --out hill.axlekit
rehearse people --vault hill.axle --model none
rehearse people --vault hill.axle --json
rehearse new
status hill.axle
bundle hill.axle --out hill.axlebundle
bundle hill.axle --out hill.axlebundle
bundle hill.axle --out office.key
merge office.axle hill.axlebundle
merge office.axle hill.axlebundle
merge desk.axle hill.axlebundle
merge hill.axle hill.axlebundle
merge office.axle office.key
merge office.axle
update office.axle --out 1.axleupdate
update office.axle --out 1.axleupdate --confirm 1234
update office.axle --out 1.axleupdate --confirm all
merge hill.axle 1.axleupdate
merge hill.axle office.axlekit
withdraw hill.axle RECEIPT
withdraw hill.axle RECEIPT
withdraw hill.axle 0000-0000-0000-0
withdraw hill.axle 1234
status office.axle
status absent.axle
recover hill.axle.recovery --key office.key
recover hill.axle.recovery --key key.txt
restore desk.axle
restore absent.axle
restore copy.axle --from hill.axle.backups
status copy.axle
analyse office.axle --out practice --practice
status lead.axle
status site.axle
merge lead.axle site.axlebundle
merge site.axle sample.axleupdate
study check study
analyse lead.axle --out report
export lead.axle --format csv --out csv
export lead.axle --format csv --out raw --raw
export office.axle --format csv --out practice-csv --practice
export lead.axle --format xlsx --out all.xlsx
export lead.axle --format jsonl --out all.jsonl
export lead.axle --format lewidi --out lewidi/all.json
export lead.axle --format qdpx --out all.qdpx
export lead.axle --format release --out release.zip
export lead.axle --format other --out other
models list
models add absent.gguf
models get absent
models device auto
doctor --model none
doctor site.axle
absent
"""


def flags(command=axle, name="axle"):
    """Each command's options with their choices, and whether each argument and option is required."""
    found = {}
    for place, each in enumerate(command.params):
        for option in each.opts if isinstance(each, click.Option) else [f"argument {place + 1}"]:
            found[f"{name} {option}"] = each.required
            found |= {f"{name} {option} {choice}": False for choice in getattr(each.type, "choices", ())}
    for inner in command.list_commands(None) if isinstance(command, click.Group) else ():
        found |= {f"{name} {inner}": False} | flags(command.get_command(None, inner), f"{name} {inner}")
    return found


def _keys(value, place=""):
    """The path to every key in a JSON value."""
    if isinstance(value, list):
        return {key for each in value for key in _keys(each, f"{place}[]")}
    if not isinstance(value, dict):
        return set()
    named = {f"{place}/{re.sub('^[0-9a-f]{8,}$', 'ID', key)}": each for key, each in value.items()}
    return {key for name, each in named.items() for key in {name} | _keys(each, name)}


def _fields(name, data):
    """The name of a file, and the columns or keys in it."""
    found = set()
    if name.endswith(".csv"):
        found = set(next(csv.reader(io.StringIO(data.decode("utf-8-sig"))), ()))
    elif name.endswith((".json", ".jsonl")):
        found = _keys(
            [json.loads(data)] if name.endswith(".json") else list(map(json.loads, data.splitlines()))
        )
    elif name.endswith(".xlsx"):
        book = openpyxl.load_workbook(io.BytesIO(data))
        found = {f"{sheet.title}: {cell.value}" for sheet in book for cell in sheet[1] if cell.value}
    elif name.endswith((".zip", ".qdpx")):
        with zipfile.ZipFile(io.BytesIO(data)) as opened:
            top = [each for each in opened.namelist() if "/" not in each]
            found = {field for each in top for field in _fields(each, opened.read(each))}
    return {name} | {f"{name}: {field}" for field in found}


def _printed(words, text):
    if "--json" in words:
        return _keys(list(map(json.loads, text.splitlines())))
    if words[0] == "doctor":  # What it finds depends on the computer.
        return {re.sub(r"^(ok|warning|failed) +(\w+):.*", r"VERDICT \2", line) for line in text.splitlines()}
    if words[0] == "models":
        return {" ".join(line.split()[: 1 + line.startswith("*")]) for line in text.splitlines()}
    text = text.replace(str(Path.cwd()), ".").replace(os.sep, "/")
    for pattern, name in _VARYING.items():
        text = re.sub(pattern, name, text)
    if words[0] == "restore":  # How many backups there are isn't promised.
        return {line.partition(" Sessions:")[0] for line in text.splitlines()}
    return set(text.splitlines())


def observe(folder):
    """Run the script among release 1's sample files."""
    shutil.copytree(Path(__file__).parents[1] / "formats" / "1", folder, dirs_exist_ok=True)
    (folder / "1.axleupdate").rename(folder / "sample.axleupdate")
    (folder / "lewidi").mkdir()
    write_recording(folder / "people", 1)
    write_recording(folder / "people", 2, answers=())
    settings = {
        "AXLE_PASSPHRASE": PASSPHRASE,
        "AXLE_HOME": str(folder),
        "AXLE_MODELS": str(folder / "models"),
    }
    runs, receipt = [], ""
    with contextlib.chdir(folder):
        for line in _SCRIPT.strip().splitlines():
            words = line.replace("RECEIPT", receipt).split()
            result = CliRunner().invoke(axle, words, env=settings, prog_name="axle", catch_exceptions=False)
            receipt = receipt or "".join(re.findall(r"receipt (\S+)", result.stdout)[:1])
            fields = set()
            if words[0] in ("analyse", "export") and not result.exit_code:
                out = Path(words[words.index("--out") + 1])
                out = out.parent if "lewidi" in words else out
                for path in filter(Path.is_file, [out, *out.rglob("*")]):
                    fields |= _fields(path.as_posix(), path.read_bytes())
            printed = _printed(words, result.stdout)
            runs.append(
                {
                    "command": line,
                    "exit": result.exit_code,
                    "printed": sorted(printed),
                    "fields": sorted(fields),
                }
            )
    return {"flags": flags(), "runs": runs}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        observed = observe(Path(scratch))
    lines = (json.dumps(each, ensure_ascii=False) for each in observed["runs"])
    print(f'{{"flags": {json.dumps(observed["flags"])},\n"runs": [\n{f",{os.linesep}".join(lines)}\n]}}')
