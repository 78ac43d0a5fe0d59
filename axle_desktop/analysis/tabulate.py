"""From sessions to tidy tables: the one path that every source of data takes."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

import pandas as pd

from axle_desktop import text
from axle_desktop.analysis import columns, exclusions, quality
from axle_desktop.analysis.tables import SCALES, Names, Tables
from axle_desktop.progress import Progress, silent
from axle_desktop.records import events as ev
from axle_desktop.records import stages
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.session import Session, Status
from axle_desktop.study.design import Item
from axle_desktop.study.schema import Study

Row = dict[str, Any]
_AFTER_ITEMS = {ev.Stage.REFLEXIVITY, ev.Stage.BACKGROUND, ev.Stage.DEBRIEF, ev.Stage.DONE}


@dataclass(frozen=True)
class _Version:
    """A study version, with what is looked up for every label."""

    study: Study
    items: Mapping[tuple[str, str], Item]
    function_words: frozenset[str]

    @classmethod
    def of(cls, study: Study) -> "_Version":
        items = {(item.scenario, item.id): item for item in study.items}
        return cls(study, items, frozenset(text.tokens(" ".join(study.interview.grammar.function))))


def tabulate(dataset: Dataset, progress: Progress = silent) -> Tables:
    versions = {name: _Version.of(study) for name, study in dataset.versions.items()}
    decisions = exclusions.standing(dataset.ledgers)
    rows: dict[str, list[Row]] = {"sessions": [], "annotations": [], "turns": [], "demographics": []}
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        version = versions[session.start.study_version]
        annotations, measures = _annotations(session, version)
        row = _identity(session) | _answers(session, version.study) | measures
        row |= _cautions(
            session, version.study, row, decisions.get(session.id), session.id in dataset.diverging
        )
        rows["sessions"].append(row | _times(session, row["stage"]))
        rows["annotations"] += annotations
        rows["turns"] += _turns(session)
        rows["demographics"] += _demographics(session, version.study)

    uses = Counter(row["study_version"] for row in rows["sessions"])
    used = {name: dataset.versions[name] for name in sorted(uses, key=lambda name: (-uses[name], name))}
    items = _items(used, {(row["study_version"], row["scenario"]) for row in rows["sessions"]})
    keys = {(row["scenario"], row["item_id"], row["text"]): row for row in items}
    for row in rows["annotations"]:
        item = keys.get((row["scenario"], row["item_id"], row.pop("text")), {})
        row |= {"item": item.get("item", row["item_id"]), "domain": item.get("domain")}
    frames = {
        name: columns.frame(name, rows.pop(name)).sort_values("session", kind="stable", ignore_index=True)
        for name in list(rows)
    }
    sessions = frames["sessions"]
    sessions["name"] = sessions.name.mask(sessions.name.duplicated(keep=False), sessions.session)
    return Tables(
        **frames,
        items=columns.frame("items", items),
        names=_names(list(used.values()) or [dataset.study], sessions),
        versions=used,
        withdrawn=tuple(each for each in dataset.tombstones if each.practice == dataset.practice),
        declined_consent=dataset.declined_consent,
        practice=dataset.practice,
    )


def _cell(session: Session) -> Row:
    start = session.start
    return {
        "session": session.id,
        "arm": start.arm.value,
        "stratum": session.stratum,
        "scenario": start.scenario,
    }


def _identity(session: Session) -> Row:
    start, imported = session.start, session.last(ev.Imported)
    return _cell(session) | {
        "name": imported.source if imported else session.id[:8],
        "site": start.site,
        "study_version": start.study_version,
        "app_version": start.app_version or None,
        "model": start.model_name,
        "model_hash": start.model_hash,
        "imported": imported is not None,
        "status": session.status.value,
    }


def _answers(session: Session, study: Study) -> Row:
    design, narrative = study.design, session.narrative
    disclosed = session.last(ev.Disclosed) or ev.Disclosed()
    draft, review = session.last(ev.NarrativeDrafted), session.last(ev.NarrativeReviewed)
    reflection = (session.last(ev.Reflected) or ev.Reflected()).text
    follow_ups = [turn.question for turn in session.turns[1:]]
    imported = session.last(ev.Imported) is not None
    # The authors' model let stray Chinese characters into English words, which the paper counts once.
    count_words = (lambda words: len(words.split())) if imported else text.count_words
    return {
        "stage": stages.current_stage(session, study).value,
        "connection": disclosed.connection,
        "direct_experience": disclosed.connection == design.connections[0].id,
        "duration": disclosed.duration,
        "description": disclosed.description,
        "answers": sum(bool(turn.answer) for turn in session.turns),
        "follow_ups": len(follow_ups),
        "scripted_turns": sum(question.source == "scripted" for question in follow_ups),
        "narrative_draft": (draft.text or None) if draft else None,
        "narrative_decision": review.decision if review and not imported else None,
        "narrative": narrative,
        "narrative_words": count_words(narrative) if narrative else None,
        "narrative_short": bool(draft and draft.short),
        "reflection": reflection,
        "reflection_basis": _reflection_basis(session) if reflection else None,
        "quotable": session.quotable,
        "harm_points": len(design.harm),
        "resonance_points": len(design.resonance),
        "live_narrative": design.options.live_narrative,
    }


def _reflection_basis(session: Session) -> str:
    shown = session.last(ev.CardsShown)
    if shown is None:
        return "unrecorded"
    return "others" if any(card.others for card in shown.cards) else "own items"


def _seconds(label: ev.Labelled, imported: bool) -> float | None:
    return None if imported and not label.seconds else label.seconds


def _times(session: Session, stage: str) -> Row:
    """Totals are left empty until they are whole: half a session's time says nothing about cost."""
    imported = session.last(ev.Imported) is not None
    seconds = [_seconds(label, imported) for label in session.labels]
    whole = bool(seconds) and None not in seconds and stage in _AFTER_ITEMS
    return {
        "sittings": 1 + len(session.all(ev.SittingBegan)),
        "session_seconds": session.seconds if session.status is Status.COMPLETE else None,
        "annotation_seconds": sum(filter(None, seconds)) if whole else None,
    }


def _cautions(
    session: Session, study: Study, row: Row, decision: exclusions.Decision | None, diverging: bool
) -> Row:
    return {
        "host_flags": "; ".join(sorted(session.flags)) or None,
        "deviations": "; ".join(quality.deviations(session, study, diverging)) or None,
        "concerns": "; ".join(quality.concerns(row)) or None,
        "excluded": bool(decision and decision.excluded),
        "exclusion_reason": decision.reason if decision and decision.excluded else None,
    }


def _with_sittings(session: Session) -> Iterator[tuple[int, ev.Labelled]]:
    sitting = 1
    for event in session.events:
        sitting += isinstance(event, ev.SittingBegan)
        if isinstance(event, ev.Labelled):
            yield sitting, event


def _annotations(session: Session, version: _Version) -> tuple[list[Row], Row]:
    """A session's rows, and its measures of quality, from one reading of each rationale."""
    cell, shared, imported = _cell(session), set(session.shared_items), session.last(ev.Imported) is not None
    narrative = frozenset(text.tokens(session.narrative or "")) - version.function_words
    no_one = version.study.design.targets[0].id
    rows: list[Row] = []
    rationales = []
    for position, (sitting, label) in enumerate(_with_sittings(session), 1):
        item = version.items.get((cell["scenario"], label.item))
        words, count = text.tokens(label.rationale or ""), text.count_words(label.rationale or "")
        seconds = _seconds(label, imported)
        rationales.append(words)
        rows.append(
            cell
            | {
                "item_id": label.item,
                "text": item.text if item else None,
                "position": position,
                "sitting": sitting,
                "declined": label.harm is None,
                "harm": label.harm,
                "target": label.target,
                "no_one": float(label.target == no_one) if label.target else None,
                "resonance": label.resonance,
                "rationale": label.rationale or None,
                "rationale_words": count or None,
                "item_seconds": seconds,
                "fast": label.harm is not None and seconds is not None and quality.is_fast(seconds, count),
                "shared": label.item in shared,
                "panel_seconds": label.panel_seconds,
                "panel_toggles": label.panel_toggles,
                "highlighted": label.highlighted,
                "narrative_overlap": quality.overlap(narrative, words) if words else None,
            }
        )
    declined = sum(row["declined"] for row in rows)
    return rows, {
        "labelled": len(rows) - declined,
        "declined_items": declined,
        "fast_items": sum(row["fast"] for row in rows),
        "repetition": quality.repetition(rationales),
        "narrative_overlap": quality.overlap(narrative, chain(*rationales)) if any(rationales) else None,
    }


def _turns(session: Session) -> Iterator[Row]:
    asked = session.all(ev.Asked)
    answers = [turn.answer for turn in session.turns]
    for number, (question, answer) in enumerate(zip_longest(asked, answers), 1):
        yield {
            "session": session.id,
            "turn": number,
            "move": question.move.value if question.move else None,
            "axis": question.axis,
            "source": question.source,
            "wait_seconds": None if session.last(ev.Imported) else question.wait_s,
            "question": question.text,
            "answer": answer,
        }


def _demographics(session: Session, study: Study) -> Iterator[Row]:
    """Imported answers come from a recruitment platform's lists, so they don't count as typed."""
    options = {question.id: question.options for question in study.design.demographics}
    imported = session.last(ev.Imported) is not None
    for question, answer in sorted((session.last(ev.Described) or ev.Described()).demographics.items()):
        typed = not imported and answer not in options.get(question, ())
        yield {"session": session.id, "question": question, "answer": answer, "typed": typed}


def _items(versions: Mapping[str, Study], met: set[tuple[str, str]]) -> list[Row]:
    """The items that sessions could meet. One id with several texts gives several items."""
    items: dict[tuple[str, str, str], Item] = {}
    for name, study in versions.items():
        for item in study.items:
            if (name, item.scenario) in met:
                items.setdefault((item.scenario, item.id, item.text), item)
    texts = Counter(item.id for item in items.values())
    return [
        {
            "item": item.id if texts[item.id] == 1 else f"{item.id}~{_fingerprint(item)}",
            "item_id": item.id,
            "domain": item.domain or None,
            "scenario": item.scenario,
            "text": item.text,
        }
        for item in items.values()
    ]


def _fingerprint(item: Item) -> str:
    return hashlib.sha256(f"{item.scenario}\n{item.text}".encode()).hexdigest()[:6]


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))


def _names(studies: list[Study], sessions: pd.DataFrame) -> Names:
    designs = [study.design for study in studies]
    targets: dict[str, str] = {}
    for option in chain(*(design.targets for design in designs)):
        targets.setdefault(option.id, option.label)
    strata = [stratum.id for design in designs for stratum in design.strata]
    return Names(
        study=designs[0].name,
        strata=_distinct([*strata, *sorted(sessions.stratum.dropna())]),
        scenarios=_distinct(scenario.id for design in designs for scenario in design.scenarios),
        domains=_distinct(item.domain for study in studies for item in study.items),
        scales={scale: tuple(point.label for point in getattr(designs[0], scale)) for scale in SCALES},
        targets=targets,
    )
