"""What can be coded in a study, and cutting a session into units."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from axle_desktop.coding.entries import ALWAYS_LATER, Unit
from axle_desktop.records.log import canonical, digest
from axle_desktop.records.passages import (
    Passage,
    Source,
    passage_key,
    passages,
    plain,
    source_of,
    text_fields,
    transcript,
)
from axle_desktop.records.session import Session
from axle_desktop.study.design import Arm, Design
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage, ReflexivityStage, StepKind


@dataclass(frozen=True)
class UnitKind:
    """A kind of text in a study that a dimension can code."""

    id: str
    """What a dimension's `unit` names."""
    title: str
    arms: frozenset[str] = frozenset()
    """The arms whose people can give it."""
    later: bool = True
    """Whether it waits for the later pass, because reading it would tell a coder the person's arm."""
    beside: str = ""
    """The title of the text that a coder is shown beside it, if any."""

    @property
    def description(self) -> str:
        beside = f", beside {self.beside.lower()}" * bool(self.beside)
        return f"{self.title}{beside} ({'later' if self.later else 'blind'} pass)"


def scramble(*parts: object) -> str:
    """A hash of the parts. Sorting by it shuffles alike on every computer and in every version of Python."""
    return digest([canonical(parts)])[:32]


def main_answer(design: Design) -> str:
    """The kind of unit that is a person's reason for a label. Empty if the item form has no text question."""
    typed = [each.id for each in design.labelling.questions if each.typed]
    shown_on_cards = [each for each in typed if each == design.reflexivity.reasons]
    return source_of(next(iter(shown_on_cards + typed), ""))


def main_kind(study: Study) -> str:
    """What a dimension codes when it names no unit. Empty if the study asks for no text."""
    design, kinds = study.design, unit_kinds([study])
    typed = [source_of(each.id) for each in design.form_questions().values() if each.typed]
    preferred = (main_answer(design), *typed, Source.TRANSCRIPT.value, Source.REFLECTION.value, *kinds)
    return next((each for each in preferred if each in kinds), "")


def unit_kinds(versions: Iterable[Study]) -> dict[str, UnitKind]:
    """By id, the kinds of unit in these versions of a study. The first to have one gives its title."""
    kinds: dict[str, UnitKind] = {}
    for design in (study.design for study in versions):
        by_arm = {arm.id: {kind.id: kind for kind in _kinds_in(design, arm)} for arm in design.arms}
        for kind in (kind for own in by_arm.values() for kind in own.values()):
            arms = frozenset(arm for arm, own in by_arm.items() if kind.id in own)
            known = kinds.get(kind.id, kind)
            later = known.later or len(arms) < len(by_arm)
            kinds[kind.id] = replace(known, arms=known.arms | arms, later=later)
    return kinds


def _kinds_in(design: Design, arm: Arm) -> Iterator[UnitKind]:
    def kind(name: str, title: str, beside: str = "") -> UnitKind:
        return UnitKind(str(name), title, later=name in ALWAYS_LATER, beside=beside)

    asked, captions = {""}, dict[str, str]()
    for step in design.steps(arm):
        on_form = step.form.questions if step.form else ()
        for question in design.labelling.questions if step.kind is StepKind.ITEMS else on_form:
            if question.shown_if.question in asked:
                asked.add(question.id)
                captions |= {source_of(key): caption for key, caption in text_fields(question).items()}
    yield from (kind(name, caption) for name, caption in captions.items())
    if arm.has(ReflexivityStage):
        yield kind(Source.REFLECTION, "Reflection")
    if arm.has(InterviewStage):
        yield kind(Source.TRANSCRIPT, "Interview")
        yield kind(Source.NARRATIVE, "Narrative as drafted", "Their interview")
    if any(stage.gives_account for stage in arm.stages) and (main := main_answer(design)) in captions:
        yield kind(Source.CARRYOVER, captions[main], "Their narrative or story")


def units_of(session: Session, study: Study, kinds: Mapping[str, UnitKind]) -> Iterator[Unit]:
    """The session's units of these kinds, kind by kind.

    A unit's id follows from its words, so its codes still count if another sample holds it too.
    """
    pieces, account = passages(session, study), plain(session.account)
    answered = any(each.source == Source.ANSWER for each in pieces)
    talk = "\n\n".join(f"{each.title}\n{each.text}" for each in transcript(pieces)) * answered
    for kind in kinds.values():
        beside = {Source.NARRATIVE.value: talk, Source.CARRYOVER.value: account}.get(kind.id)
        own = [each for each in pieces if each.source == _source(kind.id, study)]
        if kind.id == Source.TRANSCRIPT and talk:
            own = [Passage(Source.TRANSCRIPT, kind.title, talk)]
        for piece in own if beside != "" else ():
            yield Unit(
                id=scramble(session.id, kind.id, piece.which, piece.text, beside or ""),
                kind=kind.id,
                item=piece.which,
                text=piece.text,
                post=plain(piece.item.text) if piece.item else "",
                context=plain(piece.item.context) if piece.item else "",
                version=session.start.study_version if piece.item and piece.item.media else "",
                beside=beside or "",
                shows_arm=kind.later and kind.id not in ALWAYS_LATER,
            )


def _source(kind: str, study: Study) -> str:
    """The source of the passages that units of this kind are cut from."""
    if kind == Source.CARRYOVER:
        return main_answer(study.design)
    return Source.DRAFT if kind == Source.NARRATIVE else kind


def passage_of(unit: Unit, study: Study) -> str:
    """The key of the passage that a unit was cut from. `study` is its session's version."""
    return passage_key(_source(unit.kind, study), unit.item)
