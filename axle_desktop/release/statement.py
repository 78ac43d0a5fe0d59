"""The data statement that goes with a release."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import jinja2

from axle_desktop import __version__, assets
from axle_desktop.records import events as ev
from axle_desktop.records.dataset import Dataset
from axle_desktop.release.contents import Person, Release, column_name
from axle_desktop.release.verdicts import Verdict
from axle_desktop.study.design import NO_MODEL, Arm, Design
from axle_desktop.study.kinds.base import Question, includes
from axle_desktop.study.stages import FormStage, InterviewStage, PageStage

SMALLEST_GROUP = 5


def statement(dataset: Dataset, release: Release) -> str:
    """The statement, in Markdown."""
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["cell"] = _cell
    template = environment.from_string((assets.RESOURCES / "data-statement.md").read_text(encoding="utf-8"))
    designs, starts = (
        [each.design for each in release.versions],
        [each.session.start for each in release.people],
    )
    arms = {arm.id: _stages(arm) for design in reversed(designs) for arm in design.arms}
    return template.render(
        design=dataset.study.design,
        practice=dataset.practice,
        version=__version__,
        release=release,
        verdicts=Verdict,
        stages=arms,
        arms=sorted(Counter(start.arm for start in starts).items()),
        interviewed=any(design.has(InterviewStage) for design in designs),
        models=sorted({start.model_name for start in starts if start.model_name} - {NO_MODEL}),
        checked=any(design.labelling.attention_checks for design in designs),
        amended=any(not person.study.same_as(dataset.study) for person in release.people),
        questions=[list(_questions(design)) for design in designs],
        demographics=_demographics(release.people),
        smallest=SMALLEST_GROUP,
    )


def _cell(value: object) -> str:
    """A study's own words, made safe for a cell of a Markdown table."""
    return " ".join(str(value).split()).replace("|", "\\|")


def _stages(arm: Arm) -> str:
    """What people in the arm did, in order."""
    names = (
        f"the form `{stage.form}`" if isinstance(stage, FormStage) else stage.name.lower()
        for stage in arm.stages
        if not isinstance(stage, PageStage)
    )
    return "; ".join(names) or "pages to read"


def _questions(design: Design) -> Iterator[tuple[str, str, Question]]:
    """Each question, after the file and the column that hold its answers."""
    for file, own in (("participants", design.form_questions()), ("annotations", design.item_questions())):
        yield from ((file, column_name(name), question) for name, question in own.items())


def _demographics(people: list[Person]) -> dict[str, list[tuple[str, int]]]:
    """By question, the fixed answers that enough people chose. A rare one could name somebody."""
    counts = Counter(
        (question.id, category.label)
        for person in people
        for given in [(person.session.last(ev.Described) or ev.Described()).demographics]
        for question in person.study.design.demographics
        for category in question.categories
        if includes(given.get(question.id), [str(category.value)])
    )
    shown = defaultdict(list)
    for (question, answer), count in sorted(counts.items()):
        if count >= SMALLEST_GROUP:
            shown[question].append((answer, count))
    return shown
