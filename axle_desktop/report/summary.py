"""The findings in plain sentences, each with its caveat."""

import math
from collections.abc import Iterator

from axle_desktop.analysis.findings import Findings, Result
from axle_desktop.analysis.groups import PRIMARY, RATINGS, TITLES
from axle_desktop.analysis.run import WITH_EXCLUDED, Analysis
from axle_desktop.analysis.tables import ARMS, CONTROL, ELICITATION, SCALES, Tables
from axle_desktop.report import figures
from axle_desktop.report import formats as f
from axle_desktop.report.formats import LEVEL
from axle_desktop.report.parts import Block, Chart, Finding, Paragraph
from axle_desktop.report.result_tables import was_tested

_SMALL_ARM = 10
_MEANING = {
    "resonance": "Resonance is a person's own report of how relevant their experience felt.",
    "harm": "The items have no right answer, so neither arm is the more accurate.",
}


def blocks(analysis: Analysis) -> Iterator[Block]:
    found, tables = analysis.found, analysis.tables
    yield from (Paragraph(warning, "warning") for warning in _warnings(analysis))
    for scale in RATINGS:
        yield _rating(found, scale, len(tables.names.scales[scale]))
    yield _plurality(found)
    if tables.names.strata:
        yield _strata(found)
    yield _cost(found)
    yield _quality(analysis)
    primary = [found.results[f"arms.{measure}.participant"] for measure in PRIMARY]
    if tested := list(filter(was_tested, primary)):
        yield Chart(
            "primary_effects",
            "The primary contrasts, one value per participant. r is the share of pairs, one person from each "
            "arm, in which the elicited person is higher, less the share in which they are lower. Lines are "
            "95% intervals.",
            "; ".join(f"{each.title}: r = {f.with_interval(each.effects['r'])}" for each in tested),
            figures.effects(tested),
            0.9 + 0.28 * len(tested),
        )


def _warnings(analysis: Analysis) -> Iterator[str]:
    tables = analysis.tables
    if tables.practice:
        yield "These are practice sessions. They try the study out and are no evidence about people."
    sizes = [analysis.found.value(f"participants.{arm}") for arm in ARMS]
    if not any(sizes):
        yield "Nobody has labelled an item yet, so there is nothing to analyse."
    elif not all(sizes):
        yield "Only one arm has labels. Its figures are described, and nothing is compared between arms."
    elif min(sizes) < _SMALL_ARM:
        yield f"An arm has fewer than {_SMALL_ARM} participants. Read every p value and interval as rough."
    if excluded := analysis.everyone.sessions.excluded.sum():
        yield (
            f"The analyst excluded {f.counted(excluded, 'session')}. Results leave them out; "
            "“Arms compared” also gives the main results with everybody in."
        )
    yield from _amendments(tables)


def _amendments(tables: Tables) -> Iterator[str]:
    items, designs = tables.items, [study.design for study in tables.versions.values()]
    if len(designs) > 1:
        reworded = [scale for scale in SCALES if len({getattr(design, scale) for design in designs}) > 1]
        differences = f" They word {f.listed(reworded)} differently." if reworded else ""
        yield f"These results pool sessions from {len(designs)} versions of the study.{differences}"
    if changed := sorted(set(items.item_id[items["item"] != items.item_id])):
        yield (
            f"These item ids stand for more than one text: {f.listed(changed)}. Each text is a separate item "
            "in the results by item. A participant's means cover whichever text they saw."
        )
    for scale in SCALES:
        if others := len(tables.on_another_scale(scale)):
            yield (
                f"{f.counted(others, 'session')} used a {scale} scale with another number of points. "
                f"Their {scale} ratings can't be pooled, and are left out."
            )


def _untested(subject: str, result: Result, unit: str = "") -> Finding:
    known = [
        f"{f.sized(each.value)}{unit} in {each.name}" for each in result.groups if not math.isnan(each.value)
    ]
    return Finding(
        f"{subject} can't be compared.", f"The mean was {f.listed(known)}." if known else "", result.reason
    )


def _direction(result: Result) -> str:
    return "higher" if result.effects["r"].value > 0 else "lower"


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _permuted(result: Result) -> str:
    p = result.statistics["p_permutation"]
    verdict = "agrees" if (p < LEVEL) == (result.p < LEVEL) else "falls on the other side of .05"
    return "" if math.isnan(p) else f"Permuting arms within scenario and stratum {verdict} ({f.p_is(p)})."


def _with_everybody(found: Findings, result: Result) -> str:
    again = found.results.get(WITH_EXCLUDED + result.key)
    if again and was_tested(again) and (again.p < LEVEL) != (result.p < LEVEL):
        return f"This turns on the exclusions: with everybody in, {f.p_is(again.p)}."
    return ""


def _rating(found: Findings, scale: str, points: int) -> Finding:
    result, subject = found.results[f"arms.{scale}.participant"], TITLES[scale]
    if not was_tested(result):
        return _untested(subject, result)
    first, second = result.groups
    headline = f"{subject} showed no clear difference between the arms."
    caveat = "That doesn't show that there is none."
    if result.p < LEVEL:
        headline, caveat = f"{subject} was {_direction(result)} after elicitation.", _MEANING[scale]
    return Finding(
        headline,
        f"Participants' means averaged {f.number(first.value)} against {f.number(second.value)} in control, "
        f"on a scale of 1 to {points} (r = {f.with_interval(result.effects['r'])}; {f.p_is(result.p)}).",
        _joined(_permuted(result), _with_everybody(found, result), caveat),
    )


def _plurality(found: Findings) -> Finding:
    paired, shuffled = found.results["entropy"], found.results["entropy.permutation"]
    if not was_tested(shuffled):
        return _untested("The spread of harm labels", shuffled, " bits")
    gap, null_mean = shuffled.effects["gap"], shuffled.statistics["null_mean"]
    headline = "The spread of harm labels showed no clear difference between the arms."
    if shuffled.p < LEVEL:
        direction = "more" if gap.value > null_mean else "less"
        headline = f"Harm labels were {direction} varied after elicitation{_hedge(shuffled)}."
    return Finding(
        headline,
        f"Mean entropy was {f.number(paired.groups[0].value)} bits against "
        f"{f.number(paired.groups[1].value)}, and higher for {f.whole(paired.statistics['items_higher'])} "
        f"of {f.counted(paired.groups[0].n, 'item')} (gap {f.with_interval(gap)}; shuffling participants, "
        f"{f.p_is(shuffled.p)}).",
        f"The arms' sizes alone give a gap of {f.number(null_mean)} bits. {_secondary(shuffled)} "
        f"{_with_everybody(found, shuffled)}".strip(),
    )


def _hedge(result: Result) -> str:
    return ", on weak evidence" if result.p < LEVEL <= result.p_holm else ""


def _secondary(result: Result) -> str:
    if _hedge(result):
        return f"This secondary test doesn't survive Holm's adjustment ({f.p_is(result.p_holm)})."
    return f"This is a secondary test; after Holm's adjustment, {f.p_is(result.p_holm)}."


def _strata(found: Findings) -> Finding:
    result = found.results["strata.resonance.participant"]
    if not was_tested(result):
        return _untested("Resonance in the strata", result)
    first, second = result.groups[:2]
    headline = "Resonance showed no clear difference between the strata."
    if result.p < LEVEL:
        headline = (
            f"Resonance was {_direction(result)} in {first.name} than in {second.name}{_hedge(result)}."
        )
    evidence = f"Means were {f.number(first.value)} and {f.number(second.value)} ({f.p_is(result.p)})."
    tested = {scale: each for scale in RATINGS if was_tested(each := found.results[f"interaction.{scale}"])}
    if tested:
        differs = [scale for scale, each in tested.items() if each.p < LEVEL]
        verdict = (
            f"differed by stratum for {f.listed(differs)}" if differs else "didn't clearly differ by stratum"
        )
        ps = "; ".join(f"{scale}, {f.p_is(each.p)}" for scale, each in tested.items())
        evidence += f" The effect of elicitation {verdict} ({ps})."
    return Finding(
        headline, evidence, f"People aren't allocated to strata, so this isn't causal. {_secondary(result)}"
    )


def _cost(found: Findings) -> Finding:
    result = found.results["arms.session_minutes.participant"]
    if not was_tested(result):
        known = [f"{f.tenths(each.value)} minutes in {each.name}" for each in result.groups if each.n]
        evidence = f"The median was {f.listed(known)}." if known else ""
        return Finding("Session time can't be compared.", evidence, result.reason)
    headline = "Session time showed no clear difference between the arms."
    if result.p < LEVEL:
        headline = (
            f"Sessions with elicitation took {'longer' if _direction(result) == 'higher' else 'less time'}."
        )
    first, second = result.groups
    evidence = (
        f"The median was {f.tenths(first.value)} minutes against {f.tenths(second.value)} "
        f"({f.p_is(result.p)})."
    )
    checks = _joined(_permuted(result), _with_everybody(found, result))
    measured = found.results.get("cost.measured.seconds_per_item")
    if measured and was_tested(measured):
        each = {group.name: f.tenths(group.value) for group in measured.groups}
        evidence += (
            f" Measured over all sittings, an item cost {each[ELICITATION]} seconds against {each[CONTROL]}."
        )
        return Finding(
            headline,
            evidence,
            _joined(checks, "People chose when to stop, so the arms may differ in items labelled."),
        )
    return Finding(headline, f"{evidence} {break_even(found)}", _joined(checks, break_even_caveat(found)))


def break_even(found: Findings) -> str:
    items, reason = found.notes["cost.break_even_items"]
    if math.isnan(items):
        return f"There is no break-even point to project. {reason}"
    return f"Quicker items would repay the overhead after about {f.counted(round(items), 'item')}."


def break_even_caveat(found: Findings) -> str:
    if math.isnan(found.value("cost.break_even_items")):
        return ""
    never = found.value("cost.never_breaks_even")
    doubt = "" if math.isnan(never) else f" In {f.percent(never)} of resamples it never breaks even."
    return (
        f"The break-even point is a projection: it assumes that the saving per item is real and lasts.{doubt}"
    )


def _quality(analysis: Analysis) -> Finding:
    flagged, deviations = (analysis.found.value(f"quality.{key}") for key in ("flagged", "deviations"))
    if not flagged:
        return Finding("No session was flagged for quality.", "The checks never look at agreement.")
    concerns = analysis.everyone.sessions.concerns.count()
    return Finding(
        f"{f.counted(flagged, 'session')} of {f.whole(len(analysis.everyone.sessions))} "
        f"{'needs' if flagged == 1 else 'need'} a look.",
        f"“Data quality” lists {f.whole(concerns)} with a quality flag and {f.whole(deviations)} with a "
        "departure from the protocol.",
        "A flag drops nobody, and the checks never look at agreement.",
    )
