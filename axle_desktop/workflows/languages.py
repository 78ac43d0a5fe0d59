"""A study's languages: where each stands, the translators' sheet, and a trial of the model in one."""

from dataclasses import dataclass
from pathlib import Path

from axle_desktop import files, language
from axle_desktop.errors import BadInput
from axle_desktop.interview.answers import Listener
from axle_desktop.interview.replay import replay
from axle_desktop.llm.worker import Worker
from axle_desktop.progress import Progress, silent
from axle_desktop.study import folder
from axle_desktop.study.languages import sheet
from axle_desktop.study.languages.sheet import Taken, with_new_language
from axle_desktop.study.languages.translating import (
    State,
    has_examples_in_its_language,
    in_language,
    translation,
)
from axle_desktop.study.schema import Study
from axle_desktop.workflows import hosting, studies, vaults

__all__ = ["Taken", "with_new_language"]


@dataclass(frozen=True)
class Standing:
    code: str
    name: str
    scripted: bool
    words: str
    """How far its translation has come."""


def standings(study: Study) -> list[Standing]:
    found = []
    for code in study.language_codes:
        own, names = translation(study, code), (language.english_name(code), language.name(code))
        done = "The study is written in it." if code == study.design.language else "Complete."
        words = f"Still to translate or review: {len(own.lacking):,}." if own.lacking else done
        if language.root(code) != language.ENGLISH and any(each.state is State.APPS for each in own.entries):
            words += " The app’s own words in it are model-translated: have someone local review them."
        found.append(Standing(code, " · ".join(dict.fromkeys(names)), study.language(code).scripted, words))
    return found


def scripted_in(study: Study, code: str, scripted: bool) -> Study:
    own = study.language(code).model_copy(update={"scripted": scripted})
    return (
        without(study, code)
        if code == study.design.language and not (scripted or own.texts)
        else study.with_language(own)
    )


def without(study: Study, code: str) -> Study:
    return study.model_copy(update={"languages": tuple(each for each in study.languages if each.id != code)})


def write_sheet(study: Study, out: Path) -> None:
    if out.suffix.lower() != ".xlsx":
        raise BadInput(f"The translators' sheet is a workbook. Name it {out.stem}.xlsx.")
    files.write_bytes(out, sheet.to_xlsx(study))


def read_sheet(study: Study, path: Path) -> Taken:
    return sheet.read(study, path)


def told(taken: Taken) -> list[str]:
    """What reading a sheet did, in words."""
    counts = (
        f"{language.english_name(code)}: {count:,} new or changed." for code, count in taken.changed.items()
    )
    return [*counts, *taken.notes]


def in_folder(path: Path) -> Study:
    """A folder's study, which may have errors as long as all of it can be read."""
    review = studies.review(path)
    if review.study is None:
        raise BadInput(f"The study can't be read whole. Mend this first: {review.errors[0]}")
    return review.study


def save(study: Study, path: Path) -> studies.Review:
    folder.save(study, path)
    return studies.review(path)


def try_model(study: Study, code: str, answers: list[str], progress: Progress = silent) -> list[str]:
    """What the model makes of made-up answers in a language, as paragraphs that end with a verdict."""
    model = hosting.model_for(vaults.pinned(study), practice=True)
    if model is None:
        raise BadInput("There is no model on this computer to try. Get one on the Models page.")
    if not answers:
        raise BadInput("Type an answer or two, as a participant might, in that language.")
    seen, scenario = in_language(study, code), study.scenario_ids[0]
    talk = [
        (seen.scenario(scenario).opening_question, each) for each in answers[: seen.interview.answers - 1]
    ]
    progress(f"Asking {model.name}", 0, 0)
    with Worker(model) as worker:
        played = replay(seen, scenario, talk, worker, progress)
        hears = Listener(seen).hears_asides(worker.complete)
    lines = [
        f"{answer}\n→ {reply.text}" + " (scripted)" * (reply.source == "scripted")
        for (_, answer), reply in zip(talk, played.replies, strict=True)
    ]
    if study.design.model.scripted_questions:
        verdict = f"This study asks only scripted questions, and {model.name} mends the narrative."
    elif failed := sum(each.source == "scripted" for each in played.replies):
        verdict = (
            f"{model.name} gave no usable question for {failed} of {len(talk)} answers. Scripted questions "
            "are safer."
        )
    else:
        verdict = f"{model.name} worded every question. The checks can’t tell whether they sound natural."
    if not hears:
        verdict += " Only the study’s list will keep a refusal out of the narrative, since " + (
            "the model can’t tell one from a story in this language."
            if has_examples_in_its_language(seen)
            else "the model’s examples in the translators’ sheet aren’t all translated."
        )
    return [
        *lines,
        f"The narrative:\n{played.narrative.text}",
        f"{verdict} Have a fluent speaker read all of this.",
    ]
