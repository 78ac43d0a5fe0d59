"""Model-written edits, by their kind of fault. In `edits.txt`, `[said>edited]` marks where the two differ."""

import re
from pathlib import Path

FAITHFUL = "faithful"
_SECTIONS = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split("# ")[1:]
EDITS = {
    kind: [tuple(re.sub(r"\[(.*?)>(.*?)\]", side, line) for side in (r"\1", r"\2")) for line in lines]
    for kind, *lines in (section.strip().splitlines() for section in _SECTIONS)
}
