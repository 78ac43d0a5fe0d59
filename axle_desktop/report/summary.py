"""The report's first screen: the answer to the study's question in plain words, and what to be wary of."""

import math
from collections.abc import Iterator

from axle_desktop.analysis import choices, outcomes, recruitment
from axle_desktop.analysis.findings import LEVEL, Result, Role
from axle_desktop.analysis.instrument import Origin
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import Pair, Tables
from axle_desktop.report import figures, phrases
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Chart, Finding, Heading, Paragraph
from axle_desktop.text import counted

_SMALL_ARM, _FEWEST_FOR_AN_INTERVAL = 10, 5
_MOST_FINDINGS = 8


def blocks(analysis: Analysis) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    yield from (Paragraph(warning, "warning") for warning in _standing(analysis))
    leading = tables.primary or [each for each in (tables.main, *outcomes.outcomes(tables)) if each][:1]
    tests = [
        (measure, pair, result)
        for measure in leading
        for pair in tables.contrasts
        if (result := found.results.get(outcomes.sound_key(measure, pair, tables)))
    ]
    yield from (_answer(analysis, *each) for each in tests[:_MOST_FINDINGS])
    if len(tests) > _MOST_FINDINGS:
        yield Paragraph(f"“Primary results” has the other {len(tests) - _MOST_FINDINGS} primary tests.")
    yield from (
        _described(analysis, each) for each in leading if all(each != measure for measure, *_ in tests)
    )
    yield from (Paragraph(warning, "warning") for warning in _cautions(analysis))
    if drawn := [
        (measure, pair, result) for measure, pair, result in tests if measure.numeric and result.tested
    ]:
        yield _effects(drawn, tables)
    if tables.contrasts:
        yield Heading("Beyond the primary results")
        yield _others(analysis, Role.SECONDARY)
        if any(each.role is Role.EXPLORATORY for each in found.results.values()):
            yield _others(analysis, Role.EXPLORATORY)
    yield _quality(analysis)


def _standing(analysis: Analysis) -> Iterator[str]:
    """What must be known before any result is read."""
    tables = analysis.tables
    if tables.practice:
        yield "These are practice sessions. They try the study out and are no evidence about people."
    if tables.part:
        yield f"This is a part of the data ({'; '.join(tables.part)}), so read every test as exploratory."
    sizes = [size for arm in tables.arms if (size := analysis.found.value(f"participants.{arm}"))]
    if not sizes:
        yield "There are no answers to analyse yet."
    elif len(sizes) == 1 and len(tables.arms) > 1:
        yield "Only one arm has answers. Its figures are described, and nothing is compared between arms."
    elif min(sizes) < _SMALL_ARM:
        yield f"An arm has fewer than {_SMALL_ARM} participants. Read every p value and interval as rough."
    if tables.primary and tables.sessions.imported.any():
        yield "The files of imported sessions don't show that these outcomes were made primary in advance."
    if tables.contrasts and not tables.primary:
        yield "The plan names no primary outcome, so every result is secondary."


def _cautions(analysis: Analysis) -> Iterator[str]:
    found, everyone = analysis.found, analysis.everyone
    frame = found.frames["confounding"].set_index("factor")
    for name in recruitment.confounded(found):
        factor = name.replace("_", " ")
        yield (
            f"Arm is confounded with {factor}: the arms weren't recruited evenly across"
            f" {factor}s{phrases.within(everyone)} ({f.p_is(frame.p[name])}). A difference between {factor}s"
            f" could pass for one between arms. See the sensitivity table, and “By {factor}”."
        )
    if found.notes.get("flow.unequal_loss.p", (1,))[0] < LEVEL:
        yield "The arms lost different shares of their people, so those who remain may not be comparable."
    if excluded := len(everyone.sessions) - len(analysis.tables.sessions):
        yield (
            f"Results leave out {counted(excluded, 'excluded session')}. The sensitivity table puts them"
            " back."
        )
    yield from _amendments(analysis.tables)


def _amendments(tables: Tables) -> Iterator[str]:
    items, designs = tables.items, [study.design for study in tables.versions.values()]
    if len(designs) > 1:
        asked = [design.item_questions() | design.form_questions() for design in designs]
        reworded = [
            name
            for name, question in asked[0].items()
            if any(
                (own[name].prompt, own[name].categories) != (question.prompt, question.categories)
                for own in asked
                if name in own
            )
        ]
        differences = f" They word {f.listed(reworded)} differently." if reworded else ""
        yield f"These results pool sessions from {len(designs)} versions of the study.{differences}"
    if changed := sorted(set(items.item_id[items["item"] != items.item_id])):
        yield (
            f"These item ids stand for more than one text: {f.listed(changed)}. Each text is a separate item "
            "in the results by item. A participant's means cover whichever text they saw."
        )
    for measure in tables.measures:
        if measure.suffix and measure.origin in (Origin.ANSWER, Origin.DERIVED):
            count = tables.sessions.study_version.isin(measure.versions).sum()
            yield (
                f"An amendment changed the kind or options of {measure.column}. The answers of"
                f" {counted(count, 'session')} can't be pooled with the rest, and are analysed apart as"
                f" “{measure.title}”."
            )


def _described(analysis: Analysis, measure: Measure) -> Finding:
    """A measure that isn't compared between arms."""
    found, arms = analysis.found, analysis.tables.names.arms
    said = []
    for arm in analysis.tables.arms_asked(measure):
        place = f"{arms[arm]}: " * (len(arms) > 1)
        if measure.numeric:
            n, mean, low, high = (
                found.value(f"{measure.key}.summary.{name}.{arm}") for name in ("n", "mean", "low", "high")
            )
            around = (
                ""
                if math.isnan(low) or n < _FEWEST_FOR_AN_INTERVAL
                else f" (95% interval {phrases.amount(low, measure)} to {phrases.amount(high, measure)})"
            )
            said += [
                f"{place}{counted(n, 'participant')} averaged"
                f" {phrases.amount(mean, measure)}{phrases.scale_of(measure)}{around}."
            ] * bool(n)
        elif total := found.notes.get(f"{measure.key}.answers.{arm}", (0,))[0]:
            counts = found.frames[f"answers.{measure.name}"][arm].to_numpy()
            said.append(
                f"{place}“{measure.categories[counts.argmax()].label}” was commonest, in"
                f" {f.percent(counts.max() / total)} of {counted(total, 'answer')}."
            )
    return Finding(f"{measure.title}.", f.joined(*said) or "“Answers” describes what there is.")


def _answer(analysis: Analysis, measure: Measure, pair: Pair, result: Result) -> Finding:
    tables = analysis.tables
    title = f"“{measure.title}”" if ":" in measure.title else measure.title
    first, second = (tables.names.arms[arm] for arm in pair)
    if not result.tested:
        return Finding(
            f"{title} can't be compared between {first} and {second}.",
            _described(analysis, measure).evidence,
            result.reason,
        )
    corrected = result.p_corrected if result.role is Role.PRIMARY else result.p_holm
    ps = f.p_is(result.p) + f"; corrected, {f.p_value(corrected)}" * (
        f.p_value(corrected) != f.p_value(result.p)
    )
    if measure.numeric:
        difference = result.effects["difference"]
        relation = f"{'higher' if difference.value > 0 else 'lower'} in {first} than in {second}"
        values = " against ".join(phrases.amount(group.value, measure) for group in result.groups)
        evidence = (
            f"{values}{phrases.scale_of(measure)}: a difference of {phrases.gap(difference, measure)} ({ps})."
        )
        evidence = f"It averaged {evidence}"
    else:
        relation = f"answered differently in {first} and {second}"
        evidence = f"Shuffling participants gives {ps}. {_widest_option(analysis, measure, pair)}"
    headline = f"{title} showed no clear difference between {first} and {second}."
    caveat = "That doesn't show that there is none."
    if corrected < LEVEL:
        headline, caveat = f"{title} was {relation}.", ""
    elif result.p < LEVEL:
        headline = f"{title} may have been {relation}, but the evidence is weak."
        caveat = f"It doesn't survive the correction for several {result.role} tests."
    return Finding(
        headline,
        evidence.strip(),
        f.joined(
            caveat,
            phrases.outlier(measure, tables),
            _model(analysis, measure, pair),
            _robustness(analysis, result),
        ),
    )


def _widest_option(analysis: Analysis, measure: Measure, pair: Pair) -> str:
    keys = {
        each.label: analysis.tables.keyed(choices.option_key(measure, each.value), pair)
        for each in measure.categories
    }
    tested = {
        label: result
        for label, key in keys.items()
        if (result := analysis.found.results.get(key)) and result.tested
    }
    if not tested:
        return ""
    label = max(tested, key=lambda each: abs(tested[each].effects["difference"].value))
    shares = " against ".join(f.percent(max(group.value, 0)) for group in tested[label].groups)
    around = f.with_interval(f.in_points(tested[label].effects["difference"]), 1, " points")
    return f"The widest gap is in “{label}”: {shares}, a difference of {around}."


def _model(analysis: Analysis, measure: Measure, pair: Pair) -> str:
    model = analysis.found.results.get(analysis.tables.keyed(f"model.{measure.name}.arm", pair))
    if not model or not model.tested or "odds_ratio" not in model.effects:
        return ""
    return (
        f"Uncorrected, the {'mixed ' * measure.per_item}model gives an odds ratio of"
        f" {f.with_interval(model.effects['odds_ratio'])}."
    )


def _robustness(analysis: Analysis, result: Result) -> str:
    frame = analysis.found.frames["sensitivity"]
    others = [
        each for key in frame.key[frame.primary == result.key] if (each := analysis.found.results[key]).tested
    ]
    if all((each.p < LEVEL) == (result.p < LEVEL) for each in others):
        return ""
    ps = sorted(each.p for each in others)
    return (
        f"Under other choices in the sensitivity table, the raw p runs from {f.p_value(ps[0])} to"
        f" {f.p_value(ps[-1])}."
    )


def _effects(drawn: list[tuple[Measure, Pair, Result]], tables: Tables) -> Chart:
    rows = {
        measure.title + f"\n{phrases.against(pair, tables)}" * (len(tables.arms) > 2): f.standardised(result)
        for measure, pair, result in drawn
    }
    names = (
        [tables.names.arms[arm] for arm in drawn[0][1]]
        if len(tables.arms) == 2
        else ["the first", "the second"]
    )
    height = 0.85 + 0.4 * len(rows)
    return Chart(
        "primary_effects",
        "The differences above in standard deviations of participants' values, with 95% intervals that aren't"
        " corrected for their number.",
        "; ".join(f"{' '.join(title.splitlines())}: {f.with_interval(each)}" for title, each in rows.items()),
        figures.effects(rows, *names),
        height,
        height + 0.3,
    )


def _others(analysis: Analysis, role: Role) -> Finding:
    tables = analysis.tables
    tested = [each for each in analysis.found.results.values() if each.role is role and each.tested]
    clear = [each for each in tested if each.p_holm < LEVEL]
    family = counted(len(tested), f"{role} test")
    if not tested:
        return Finding(f"No {role} test could be made.", "")
    if not clear:
        skewed = (
            phrases.outlier(each, tables)
            for each in outcomes.outcomes(tables)
            if role is Role.SECONDARY and each not in tables.primary
        )
        headline = f"Of {family}, none shows a clear difference after Holm's correction."
        return Finding(headline, "", f.joined(*skewed))
    named = [f"{_subject(each, tables)} ({f.p_is(each.p_holm)})" for each in clear[:_MOST_FINDINGS]]
    within = " A difference that is clear in one group alone doesn't show that the groups differ." * any(
        ".within." in each.key or each.key.startswith("cells.") for each in clear
    )
    return Finding(
        f"Of {family}, {len(clear)} {'shows' if len(clear) == 1 else 'show'} a clear difference after Holm's"
        " correction:",
        "; ".join(named) + "; and more" * (len(clear) > len(named)) + ".",
        f"The plan doesn't make these primary, so they are leads for another study.{within}",
    )


def _subject(result: Result, tables: Tables) -> str:
    difference, arms = result.effects.get("difference"), tables.names.arms
    if not difference or len(result.groups) != 2:
        return result.title
    first, second = (arms.get(group.name, group.name) for group in result.groups)
    return f"{result.title}, {'higher' if difference.value > 0 else 'lower'} in {first} than in {second}"


def _quality(analysis: Analysis) -> Finding:
    found, sessions = analysis.found, analysis.everyone.sessions
    flagged, deviations = (found.value(f"quality.{key}") for key in ("flagged", "deviations"))
    checks = ""
    if "attention.checks" in found.notes:
        checks = (
            f"{f.whole(found.value('attention.passed'))} of"
            f" {counted(found.value('attention.checks'), 'attention check')} were passed."
        )
    if not flagged:
        return Finding("No session was flagged for quality.", checks)
    return Finding(
        f"{counted(flagged, 'session')} of {f.whole(len(sessions))} {'needs' if flagged == 1 else 'need'} a"
        " look.",
        f.joined(
            f"“Data quality” lists {f.whole(sessions.concerns.count())} with a quality flag and"
            f" {f.whole(deviations)} with a departure from the protocol.",
            checks,
        ),
    )
