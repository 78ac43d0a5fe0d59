"""The exports in JSON: a session a line, and the format of the Learning with Disagreements tasks."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from axle_desktop import files
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.tables import Tables
from axle_desktop.errors import BadInput
from axle_desktop.export import sheets, spreadsheets
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.kinds.choice import SEPARATOR
from axle_desktop.study.stages import STORY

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
    """The labels of the main question, with the annotators' metadata in a file beside them.

    Excluded sessions, attention checks, and answers that an amendment keeps apart are left out.
    """
    if not (main := tables.main):
        raise BadInput("LeWiDi holds labels of items, and this study asks for none. Export CSV instead.")
    tables = tables.included()
    tables = tables.only(tables.sessions.study_version.isin(main.versions))
    about = [each.column for each in tables.measures if each.origin is Origin.ANSWER and not each.per_item]
    annotators: dict[str, Record] = {}
    labels: defaultdict[str, dict[str, Record]] = defaultdict(dict)
    for session in _sessions(tables):
        name = session["session"] if "," in session["name"] else session["name"]
        for label in session["annotations"]:
            if label[main.column] is not None and not label["attention_check"]:
                labels[label["item"]][name] = session | label
                own = {key: session[key] for key in ("arm", "stratum", "scenario", *about, "narrative")}
                own |= {STORY: session[STORY]} if STORY in session else {}
                annotators[name] = session["demographics"] | {"Annotator_id": name} | own
    entries = {
        item["item"]: _entry(item, dict(sorted(labels[item["item"]].items())), main, tables)
        for item in _records(tables.items)
        if item["item"] in labels
    }
    meta = path.with_name(f"{path.stem}_annotators_meta.json")
    for file, content in ((path, entries), (meta, dict(sorted(annotators.items())))):
        files.write_text(file, json.dumps(content, ensure_ascii=False, indent=1))


def _entry(item: Record, labels: dict[str, Record], main: Measure, tables: Tables) -> Record:
    def each(field: str) -> Record:
        return {name: label[field] for name, label in labels.items()}

    assert main.question
    answers = {name: str(answer) for name, answer in each(main.column).items()}
    counts = Counter(
        part
        for own in answers.values()
        for part in (own.split(SEPARATOR) if main.level is Level.SET else [own])
    )
    scale = {str(category.value): category.label for category in main.question.categories}
    questions = tables.study.design.labelling.questions
    explanation = next((question for question in questions if question.typed), None)
    others = {
        "explanations"
        if question == explanation
        else tables.plan.result_names.get(question.id, question.id): each(question.id)
        for question in questions
        if question.id != main.column
    }
    own = {"scenario": item["scenario"], "domain": item["domain"], "scale": scale, "arms": each("arm")}
    return {
        "annotation task": main.question.caption.lower(),
        "text": {"post": item["text"]}
        | {key: item[key] for key in ("context", "image", "sound") if item[key]},
        "number of annotators": len(labels),
        "annotators": ",".join(labels),
        "number of annotations": len(labels),
        "annotations": answers,
        "soft_label": {value: counts[value] / len(labels) for value in scale or sorted(counts)},
        "split": "train",
        "lang": Counter(each("language").values()).most_common(1)[0][0],
        "other_info": others | own | {"narratives": each("narrative")},
    }
