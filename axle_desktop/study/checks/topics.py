"""Checks of strata, of scenarios or the study's one topic, and of the interview that starts from them."""

from collections.abc import Iterator

from axle_desktop.placeholders import PLACEHOLDER
from axle_desktop.study import interview
from axle_desktop.study.checks.arms import entry_problems
from axle_desktop.study.defaults import default_prompts
from axle_desktop.study.design import Design, Topic
from axle_desktop.study.places import strings
from axle_desktop.study.problems import Problem, error, warning
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage
from axle_desktop.study.terms import Place
from axle_desktop.text import QUESTION_MARKS, count_words

VIGNETTE_WORDS = range(80, 151)


def _topics(design: Design) -> list[tuple[Place, str, Topic]]:
    """Each topic in use, with its place and its name in a message."""
    own: list[tuple[Place, str, Topic]] = [
        (("design", "scenarios", index), f"scenario {each.id}", each)
        for index, each in enumerate(design.scenarios)
    ]
    return own or [(("design", "topic"), "the study's topic", design.topic)]


def problems(study: Study) -> Iterator[Problem]:
    design = study.design
    yield from entry_problems(design, "scenarios", ("id",))
    yield from entry_problems(design, "strata", ("id", "label", "answer"))
    if len(design.strata) == 1:
        yield warning(("design", "strata"), "A single stratum divides nobody. Add another or remove it.")
    interviews = design.has(InterviewStage)
    pages = design.model_dump(include={"arms", "forms", "labelling", "demographics"})
    quoted = {name for _, text in strings(pages) for name in PLACEHOLDER.findall(text)}
    needed = {
        "theme": bool(design.scenarios) or "theme" in quoted,
        "vignette": "vignette" in quoted,
        "opening_question": interviews,
        "screener": bool(design.strata),
    }
    for place, which, topic in _topics(design):
        for name in (name for name, wanted in needed.items() if wanted and not getattr(topic, name)):
            yield error((*place, name), f"There is no {name.replace('_', ' ')} for {which}. Write one.")
        words = count_words(topic.vignette)
        if interviews and words and words not in VIGNETTE_WORDS:
            asked = f"The protocol asks for {VIGNETTE_WORDS[0]}–{VIGNETTE_WORDS[-1]}."
            yield warning((*place, "vignette"), f"The vignette of {which} has {words} words. {asked}")
        if interviews and topic.opening_question and not set(topic.opening_question) & set(QUESTION_MARKS):
            yield warning(
                (*place, "opening_question"), f"The opening question of {which} has no question mark."
            )


def interview_problems(study: Study) -> Iterator[Problem]:
    for name in sorted(study.prompts.keys() - default_prompts().keys()):
        yield warning(
            ("prompts", name), f"No prompt is called {name}. Use one of {', '.join(default_prompts())}."
        )
    if not study.design.has(InterviewStage):
        return
    for place, message in interview.problems(study.interview, study.prompts):
        yield error(place, message[:1].upper() + message[1:])
    for index, axis in enumerate(study.interview.axes):
        if not axis.label:
            yield error(("interview", "axes", index, "label"), f"The axis {axis.id} has no label. Write one.")
    axes = {axis.id for axis in study.interview.axes}
    for place, which, topic in _topics(study.design):
        for name in (name for name in topic.axis_order if name not in axes):
            fault = f"The interview of {which} turns to {name}, which is no axis. Correct or remove it."
            yield error((*place, "axis_order"), fault)
