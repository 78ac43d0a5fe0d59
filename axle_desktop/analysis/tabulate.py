"""From sessions to tidy tables: the one path that every source of data takes."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, zip_longest
from typing import Any

import pandas as pd

from axle_desktop import text
from axle_desktop.analysis import columns, dates, exclusions, quality
from axle_desktop.analysis.instrument import Instrument
from axle_desktop.analysis.measures import measures
from axle_desktop.analysis.tables import Names, Tables
from axle_desktop.progress import Progress, silent
from axle_desktop.records import events as ev
from axle_desktop.records import fieldwork, spoken, stages
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.session import Session, Status
from axle_desktop.study.forms import Questionnaire
from axle_desktop.study.item import Item
from axle_desktop.study.kinds.base import CellType, Column, includes
from axle_desktop.study.kinds.choice import SEPARATOR
from axle_desktop.study.languages import translating
from axle_desktop.study.schema import NO_SCENARIO, Study
from axle_desktop.study.stages import Step, StepKind

Row = dict[str, Any]
_Shown = tuple[str, ...]
_ITEM_TEXTS = (
    "domain",
    "scenario",
    "text",
    "context",
    "image",
    "sound",
    "alt_text",
    "correction",
    "expected",
)


def tabulate(dataset: Dataset, progress: Progress = silent) -> Tables:
    plan = dataset.study.design.plan
    instruments = {name: Instrument(study, plan) for name, study in dataset.versions.items()}
    in_language = cache(
        lambda name, code: (
            Instrument(translating.in_language(dataset.versions[name], code), plan)
            if code
            else instruments[name]
        )
    )
    enrolled = fieldwork.enrolled(dataset.ledgers)
    decisions = exclusions.standing(dataset.ledgers)
    rows: dict[str, list[Row]] = {name: [] for name in columns.FIXED if name != "items"}
    transcripts = spoken.transcripts(dataset.ledgers)
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        study = dataset.versions[session.start.study_version]
        instrument = in_language(session.start.study_version, session.start.language)
        annotations, care = _annotations(session, instrument)
        row = _identity(session, study) | _account(session, study) | _times(session, study) | care
        row |= _cautions(session, instrument, row, decisions.get(session.id), dataset)
        row["participant_number"] = (session.id in enrolled and enrolled[session.id].number) or None
        turns = list(_turns(session))
        row["input_mode"] = spoken.together(
            filter(None, (each["input_mode"] for each in annotations + turns))
        )
        rows["spoken"] += _spoken(session, transcripts)
        rows["sessions"].append(instrument.cells(session.answers, per_item=False) | row)
        rows["annotations"] += annotations
        rows["turns"] += turns
        rows["demographics"] += _demographics(session, study)

    uses = Counter(row["study_version"] for row in rows["sessions"])
    used = {name: instruments[name] for name in sorted(uses, key=lambda name: (-uses[name], name))}
    versions = {name: each.study for name, each in used.items()}
    used = used or {"": Instrument(dataset.study, plan)}
    shown = _shown_items(
        versions, {(row["study_version"], row["scenario"] or "") for row in rows["sessions"]}
    )
    items = _items(shown)
    for row in rows["annotations"]:
        item = items.get(row.pop("item"), {})
        row |= {"item": item.get("item", row["item_id"]), "domain": item.get("domain")}
    own = {
        table: [column for each in used.values() for column in each.columns(per_item=per_item)]
        for table, per_item in (("sessions", False), ("annotations", True))
    }
    others = dict.fromkeys(
        name for row in items.values() for name in row if name not in columns.FIXED["items"]
    )
    own["items"] = [Column(name, CellType.TEXT, "A column of the study's item file.") for name in others]
    described = {table: columns.of_table(table, own.get(table, ())) for table in columns.FIXED}
    frames = {
        name: columns.frame(described[name], rows.pop(name)).sort_values(
            "session", kind="stable", ignore_index=True
        )
        for name in list(rows)
    }
    sessions = frames["sessions"]
    sessions["name"] = sessions.name.mask(sessions.name.duplicated(keep=False), sessions.session)
    sessions["date_doubtful"] = dates.doubtful(sessions.date)
    studies = [each.study for each in used.values()]
    withdrawn = tuple(each for each in dataset.tombstones if each.practice == dataset.practice)
    return Tables(
        **frames,
        items=columns.frame(described["items"], items.values()),
        columns=described,
        names=_names(studies, sessions, [each.arm for each in withdrawn if each.arm]),
        measures=measures(used, plan),
        plan=plan,
        study=studies[0],
        versions=versions,
        originals={row["item"]: shown[key] for key, row in items.items()},
        withdrawn=withdrawn,
        declined_consent=dataset.declined_consent,
        practice=dataset.practice,
    )


def _cell(session: Session) -> Row:
    start = session.start
    return {
        "session": session.id,
        "arm": start.arm,
        "stratum": session.stratum,
        "scenario": start.scenario or None,
    }


def _identity(session: Session, study: Study) -> Row:
    start, imported = session.start, session.last(ev.Imported)
    return _cell(session) | {
        "name": imported.source if imported else session.id[:8],
        "site": start.site,
        "language": start.language or study.design.language,
        "date": dates.day(start.at),
        "study_version": start.study_version,
        "app_version": start.app_version or None,
        "model": start.model_name,
        "model_hash": start.model_hash,
        "consent_witnessed": start.witnessed,
        "recording_consent": start.may_record,
        "speech_model": next(
            (how.model for each in session.events for how in each.spoken if how.model), None
        ),
        "imported": imported is not None,
        "status": session.status.value,
        "stage": stages.current_step(session, study).id,
    }


def _account(session: Session, study: Study) -> Row:
    """The interview, the narrative and the reflection."""
    design, narrative = study.design, session.narrative
    draft, review = session.last(ev.NarrativeDrafted), session.last(ev.NarrativeReviewed)
    reflection = (session.last(ev.Reflected) or ev.Reflected()).text
    follow_ups = [turn.question for turn in session.turns[1:]]
    imported = session.last(ev.Imported) is not None
    # The authors' model let stray Chinese characters into English words, which the paper counts once.
    count_words = (lambda words: len(words.split())) if imported else text.count_words
    return {
        "answers": sum(bool(each.text or each.spoken) for each in session.all(ev.Answered)),
        "follow_ups": len(follow_ups),
        "scripted_turns": sum(question.source == "scripted" for question in follow_ups),
        "narrative_draft": (draft.text or None) if draft else None,
        "narrative_decision": review.decision if review and not imported else None,
        "narrative": narrative,
        "narrative_words": count_words(session.own_words(narrative)) if narrative else None,
        "narrative_short": bool(draft and draft.short),
        "reflection": reflection,
        "reflection_basis": _reflection_basis(session) if reflection else None,
        "quotable": session.quotable,
        "live_narrative": design.options.live_narrative,
    }


def _reflection_basis(session: Session) -> str:
    shown = session.last(ev.CardsShown)
    if shown is None:
        return "unrecorded"
    return "others" if any(card.others for card in shown.cards) else "own items"


def _seconds(label: ev.Labelled, imported: bool) -> float | None:
    return None if imported and not label.seconds else label.seconds


def _times(session: Session, study: Study) -> Row:
    """Totals are left empty until they are whole: half a session's time says nothing about cost."""
    imported = session.last(ev.Imported) is not None
    seconds = [_seconds(label, imported) for label in session.labels]
    behind = session.status is Status.COMPLETE or stages.is_finished(Step.of(StepKind.ITEMS), session, study)
    whole = bool(seconds) and None not in seconds and behind
    return {
        "sittings": 1 + len(session.all(ev.SittingBegan)),
        "session_seconds": session.seconds if session.status is Status.COMPLETE else None,
        "annotation_seconds": sum(filter(None, seconds)) if whole else None,
    }


def _cautions(
    session: Session, instrument: Instrument, row: Row, decision: exclusions.Decision | None, dataset: Dataset
) -> Row:
    deviations = quality.deviations(session, instrument.study, session.id in dataset.diverging)
    rules = (rule for rule in quality.rules_met(row) if rule in dataset.study.design.plan.exclude)
    return {
        "host_flags": "; ".join(sorted(session.flags)) or None,
        "deviations": "; ".join(deviations) or None,
        "concerns": "; ".join(quality.concerns(row, instrument.typed, instrument.study)) or None,
        "excluded": bool(decision and decision.excluded),
        "exclusion_reason": decision.reason if decision and decision.excluded else None,
        "excluded_by_plan": "; ".join(rules) or None,
    }


def _with_sittings(session: Session) -> Iterator[tuple[int, ev.Labelled]]:
    sitting = 1
    for event in session.events:
        sitting += isinstance(event, ev.SittingBegan)
        if isinstance(event, ev.Labelled):
            yield sitting, event


def _as_expected(item: Item, answers: Mapping[str, Any]) -> int | None:
    if not item.expected or not (answers or item.attention_check):
        return None
    return int(all(includes(answers.get(name), [wanted]) for name, wanted in item.expected_answers.items()))


def _annotations(session: Session, instrument: Instrument) -> tuple[list[Row], Row]:
    """A session's rows, and its measures of quality, from one reading of each text."""
    cell, shared, imported = _cell(session), set(session.shared_items), session.last(ev.Imported) is not None
    account = frozenset(text.tokens(session.own_words(session.account or ""))) - instrument.function_words
    rows: list[Row] = []
    texts = []
    for position, (sitting, label) in enumerate(_with_sittings(session), 1):
        item, answers = instrument.study.item(label.item), label.answers
        cells = instrument.cells(answers, item.text, per_item=True)
        written = " ".join(str(answers[each.id]) for each in instrument.typed if each.id in answers)
        words, seconds = text.tokens(written), _seconds(label, imported)
        count = text.count_words(written)
        fast = (
            bool(answers)
            and seconds is not None
            and quality.is_fast(seconds, count, spoken=bool(label.spoken))
        )
        texts += [] if item.attention_check else [words]
        rows.append(
            cell
            | cells
            | {
                "item": _shown(instrument.study.base.item(item.id), instrument.study.base),
                "item_id": label.item,
                "position": position,
                "sitting": sitting,
                "attention_check": item.attention_check,
                "as_expected": _as_expected(item, answers),
                "declined": not (answers or label.spoken),
                "input_mode": spoken.mode(label, [each.id for each in instrument.typed]),
                "item_seconds": seconds,
                "fast": fast,
                "shared": label.item in shared,
                "plays": label.plays if item.sound else None,
                "revealed": int(label.revealed) if item.content_warning else None,
                "panel_seconds": label.panel_seconds,
                "panel_toggles": label.panel_toggles,
                "highlighted": label.highlighted,
                "narrative_overlap": quality.overlap(account, words) if words else None,
            }
        )
    labels = [row for row in rows if not row["attention_check"]]
    declined = sum(row["declined"] for row in labels)
    return rows, {
        "labelled": len(labels) - declined,
        "declined_items": declined,
        "fast_items": sum(row["fast"] for row in labels),
        "attention_checks": len(rows) - len(labels),
        "attention_passed": sum(row["as_expected"] != 0 for row in rows if row["attention_check"]),
        "repetition": quality.repetition(texts),
        "narrative_overlap": quality.overlap(account, chain(*texts)) if any(texts) else None,
    }


def _turns(session: Session) -> Iterator[Row]:
    asked = session.all(ev.Asked)
    imported = session.last(ev.Imported) is not None
    for number, (question, answer) in enumerate(
        zip_longest(asked, session.all(ev.Answered)[: len(asked)]), 1
    ):
        yield {
            "session": session.id,
            "turn": number,
            "move": question.move.value if question.move else None,
            "axis": question.axis,
            "source": question.source,
            "wait_seconds": None if imported else question.wait_s,
            "question": question.text,
            "answer": answer.text if answer else None,
            "input_mode": spoken.mode(answer, [spoken.OWN_TEXT]) if answer else None,
            "answer_seconds": answer.seconds if answer and not imported else None,
        }


def _spoken(session: Session, transcripts: Mapping[tuple[str, str], spoken.Transcript]) -> Iterator[Row]:
    for each in spoken.answers(session):
        transcript = transcripts.get((session.id, each.passage))
        yield {
            "session": session.id,
            "passage": each.passage,
            "input_mode": each.how.mode.value,
            "speech_model": each.how.model or None,
            "speaking_seconds": each.how.seconds,
            "recordings": len(each.how.recordings),
            "text": each.text or None,
            "transcript": (transcript.text or None) if transcript else None,
        }


def _demographics(session: Session, study: Study) -> Iterator[Row]:
    """Imported answers come from a recruitment platform's lists, so they don't count as typed."""
    listed = {each.id: Questionnaire([each]) for each in study.design.demographics if not each.typed}
    imported = session.last(ev.Imported) is not None
    for question, value in sorted((session.last(ev.Described) or ev.Described()).demographics.items()):
        answer = SEPARATOR.join(map(str, value)) if isinstance(value, tuple) else str(value)
        typed = not imported and (question not in listed or bool(listed[question].misfit({question: value})))
        yield {"session": session.id, "question": question, "answer": answer, "typed": typed}


def _shown(item: Item, study: Study) -> _Shown:
    """Equal for two items exactly when their labels may be pooled."""
    return item.id, item.scenario, item.text, item.context, *study.media_hashes(item)


def _shown_items(
    versions: Mapping[str, Study], met: set[tuple[str, str]]
) -> dict[_Shown, tuple[Item, Study]]:
    """The items that sessions could meet, each with a version that has it."""
    items: dict[_Shown, tuple[Item, Study]] = {}
    for name, study in versions.items():
        for item in study.items:
            if (name, item.scenario) in met or item.scenario == NO_SCENARIO:
                items.setdefault(_shown(item, study), (item, study))
    return items


def _items(items: Mapping[_Shown, tuple[Item, Study]]) -> dict[_Shown, Row]:
    """One id with several texts gives several items."""
    texts = Counter(item.id for item, _ in items.values())
    return {
        shown: {"item": item.id if texts[item.id] == 1 else f"{item.id}~{_fingerprint(shown)}"} | _item(item)
        for shown, (item, _) in items.items()
    }


def _item(item: Item) -> Row:
    """A column of the item file that has the name of one of axle's is exported as `file.NAME`."""
    own = {
        "file." * (name in columns.FIXED["items"]) + name: value or None
        for name, value in item.columns.items()
    }
    medium = "image" if item.image else "sound" if item.sound else "text"
    fixed = {"item_id": item.id, "attention_check": item.attention_check, "medium": medium}
    return own | fixed | {name: getattr(item, name) or None for name in _ITEM_TEXTS}


def _fingerprint(shown: _Shown) -> str:
    return hashlib.sha256("\n".join(shown[1:]).rstrip("\n").encode()).hexdigest()[:6]


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))


def _names(studies: list[Study], sessions: pd.DataFrame, withdrawn_from: list[str]) -> Names:
    designs = [study.design for study in studies]
    arms: dict[str, str] = {}
    for arm in chain(*(design.arms for design in designs)):
        arms.setdefault(arm.id, arm.caption)
    strata = [stratum.id for design in designs for stratum in design.strata]
    return Names(
        study=designs[0].name,
        arms=arms | {name: name for name in sorted(withdrawn_from) if name not in arms},
        strata=_distinct([*strata, *sorted(sessions.stratum.dropna())]),
        scenarios=_distinct(scenario.id for design in designs for scenario in design.scenarios),
        domains=_distinct(
            item.domain for study in studies for item in study.items if not item.attention_check
        ),
    )
