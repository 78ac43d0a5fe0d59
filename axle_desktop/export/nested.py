"""The exports in JSON: a session a line, and the format of the Learning with Disagreements tasks."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from axle_desktop import files
from axle_desktop.analysis.tables import Tables
from axle_desktop.export import sheets, spreadsheets

Record = dict[str, Any]


def _records(frame: pd.DataFrame) -> list[Record]:
    return [dict(zip(frame.columns, row, strict=True)) for row in spreadsheets.rows(frame)]


def _by(key: str, frame: pd.DataFrame) -> defaultdict[str, list[Record]]:
    groups = defaultdict(list)
    for record in _records(frame):
        groups[record.pop(key)].append(record)
    return groups


def _sessions(tables: Tables) -> list[Record]:
    data = sheets.data(tables)
    annotations = data["annotations"].drop(columns=["arm", "stratum", "scenario"])
    annotations = _by("session", annotations.join(data["items"].set_index("item").text, on="item"))
    turns, answers = _by("session", data["turns"]), _by("session", data["demographics"])
    return [
        session
        | {
            "turns": turns[session["session"]],
            "annotations": annotations[session["session"]],
            "demographics": {each["question"]: each["answer"] for each in answers[session["session"]]},
        }
        for session in _records(data["sessions"])
    ]


def write_jsonl(tables: Tables, path: Path) -> None:
    # Escaped, since some readers break a line at characters such as U+2028.
    files.write_text(path, "".join(json.dumps(session) + "\n" for session in _sessions(tables)))


def write_lewidi(tables: Tables, path: Path) -> None:
    """The items, with the annotators' metadata beside them; no excluded session or declined item."""
    tables = tables.included()
    tables = tables.only(~tables.sessions.session.isin(tables.on_another_scale("harm")))
    annotators: dict[str, Record] = {}
    labels: defaultdict[str, dict[str, Record]] = defaultdict(dict)
    for session in _sessions(tables):
        name = session["session"] if "," in session["name"] else session["name"]
        for label in (each for each in session["annotations"] if not each["declined"]):
            labels[label["item"]][name] = session | label
            about = {key: session[key] for key in ("arm", "stratum", "scenario", "connection", "narrative")}
            annotators[name] = session["demographics"] | {"Annotator_id": name} | about
    entries = {
        item["item"]: _entry(item, dict(sorted(labels[item["item"]].items())), tables)
        for item in _records(tables.items)
        if item["item"] in labels
    }
    meta = path.with_name(f"{path.stem}_annotators_meta.json")
    for file, content in ((path, entries), (meta, dict(sorted(annotators.items())))):
        files.write_text(file, json.dumps(content, ensure_ascii=False, indent=1))


def _entry(item: Record, labels: dict[str, Record], tables: Tables) -> Record:
    def each(field: str) -> Record:
        return {name: label[field] for name, label in labels.items()}

    counts, scale = Counter(each("harm").values()), tables.names.scales["harm"]
    version = next(iter(each("study_version").values()))
    return {
        "annotation task": "harm rating",
        "text": {"post": item["text"]},
        "number of annotators": len(labels),
        "annotators": ",".join(labels),
        "number of annotations": len(labels),
        "annotations": {name: str(harm) for name, harm in each("harm").items()},
        "soft_label": {str(point): counts[point] / len(labels) for point in range(1, len(scale) + 1)},
        "split": "train",
        "lang": tables.versions[version].design.language,
        "other_info": {
            "scenario": item["scenario"],
            "domain": item["domain"],
            "scale": {str(point): label for point, label in enumerate(scale, 1)},
            "arms": each("arm"),
            "targets": each("target"),
            "resonance": each("resonance"),
            "explanations": each("rationale"),
            "narratives": each("narrative"),
        },
    }
