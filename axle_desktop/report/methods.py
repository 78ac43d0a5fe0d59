"""The methods paragraphs, the study's settings, and the reason for every missing figure."""

from collections.abc import Iterator
from importlib.metadata import version

import pandas as pd

from axle_desktop import __version__
from axle_desktop.analysis import models, outcomes, recruitment, resampling
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.plurality import spread_out
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.sample import LEFT_OUT
from axle_desktop.analysis.tables import Tables
from axle_desktop.language import english_name
from axle_desktop.report import formats as f
from axle_desktop.report import phrases
from axle_desktop.report.parts import Block, Paragraph, Table
from axle_desktop.study.kinds.base import Level, Question
from axle_desktop.study.schema import Study
from axle_desktop.study.stages import InterviewStage, ItemsStage, ReflexivityStage, StoryStage
from axle_desktop.study.versions import short
from axle_desktop.text import counted

_MOST_KEYS_NAMED = 12
_LEFT_OUT = ("withdrew", "excluded by the analyst", "excluded by the plan's rules", "gave nothing to analyse")


def blocks(analysis: Analysis) -> Iterator[Block]:
    yield Paragraph("Ready to paste. Add how you recruited, paid and obtained ethical approval.")
    yield Paragraph(f.joined(*_sample(analysis), *_procedure(analysis.everyone)), "paste")
    yield Paragraph(f.joined(*statistics(analysis.tables), *_limits(analysis)), "paste")
    yield _settings(analysis.everyone)


def _limits(analysis: Analysis) -> Iterator[str]:
    """What a paper's reader must be told of these data, whatever the plan."""
    if analysis.tables.primary and analysis.tables.sessions.imported.any():
        yield "This analysis plan wasn't settled before the imported sessions were run."
    planned, analysed = analysis.tables.plan.participants, len(analysis.tables.participants)
    if planned and planned != analysed and not analysis.tables.part:
        yield f"The plan was for {counted(planned, 'participant')}, and {f.whole(analysed)} were analysed."
    if factors := f.listed(name.replace("_", " ") for name in recruitment.confounded(analysis.found)):
        yield f"Arm was confounded with {factors}, which a sensitivity analysis allowed for."


def _own_versions(tables: Tables) -> dict[str, Study]:
    """The settings of an imported session's version are ours, and say nothing of how it was run."""
    own = set(tables.sessions.study_version[~tables.sessions.imported])
    return {name: study for name, study in tables.versions.items() if name in own}


def _kind(question: Question) -> str:
    answers = question.categories
    if question.ordered and answers:
        return f"{answers[0].value} to {answers[-1].value}"
    return question.name.lower() + f" of {len(answers)}" * bool(answers)


def _sample(analysis: Analysis) -> Iterator[str]:
    tables, found, labels = analysis.tables, analysis.found, analysis.tables.labels
    sizes = {name: found.value(f"participants.{arm}") for arm, name in tables.names.arms.items()}
    by_arm = f" ({', '.join(f'{f.whole(size)} {name}' for name, size in sizes.items())})" * (len(sizes) > 1)
    gave = (
        f", who gave {counted(len(labels), 'label')} on {counted(labels['item'].nunique(), 'item')}"
        * tables.has(ItemsStage)
    )
    scenarios = f" in {counted(tables.participants.scenario.nunique(), 'scenario')}" * bool(
        tables.names.scenarios
    )
    part = f" with {' and '.join(tables.part)}" * bool(tables.part)
    yield f"We analysed {counted(sum(sizes.values()), 'participant')}{part}{by_arm}{gave}{scenarios}."
    dates = tables.participants.date[~tables.participants.date_doubtful].dropna()
    if len(dates):
        span = f"on {dates.min()}" if dates.nunique() == 1 else f"between {dates.min()} and {dates.max()}"
        undated = len(tables.participants) - len(dates)
        yield (
            f"Their sessions began {span}"
            + f", but for {f.whole(undated)} with no reliable date" * bool(undated)
            + "."
        )
    lost = {
        words: sum(found.value(f"flow.{key}.{arm}") for arm in tables.arms)
        for key, words in zip(LEFT_OUT, _LEFT_OUT, strict=True)
    }
    if any(lost.values()):
        yield (
            "Not analysed:"
            f" {f.listed(f'{f.whole(count)} {words}' for words, count in lost.items() if count)}."
        )
    if unfinished := (tables.participants.status != "complete").sum():
        yield (
            f"The analysis includes {counted(unfinished, 'unfinished session')}; missing outcomes weren't"
            " imputed."
        )
    if tables.names.strata:
        yield f"Recruitment strata: {f.listed(tables.names.strata)}."
    yield from questions(tables)


def questions(tables: Tables) -> Iterator[str]:
    asked = tables.study.design.labelling.questions
    if asked and tables.has(ItemsStage):
        yield (
            "For each item, participants were asked for"
            f" {f.listed(f'“{each.caption}” ({_kind(each)})' for each in asked)}."
        )
        if optional := [f"“{each.caption}”" for each in asked if each.optional or each.shown_if]:
            yield f"{f.listed(optional)} could be left out, and figures cover only the answers given."


def _procedure(tables: Tables) -> Iterator[str]:
    if imported := tables.sessions.imported.sum():
        yield (
            f"We imported {counted(imported, 'session')} from files in the authors' published format, which"
            " don't record consent, how arms were assigned, who else began, or the model and its settings."
        )
    if tables.practice:
        yield "These were practice sessions, simulated or played as a trial, and no evidence about people."
    for name, study in _own_versions(tables).items():
        sessions = tables.sessions[(tables.sessions.study_version == name) & ~tables.sessions.imported]
        yield (
            f"We ran {counted(len(sessions), 'practice session' if tables.practice else 'session')}"
            f" offline, at {counted(sessions.site.nunique(), 'site')}, with axle"
            f" {f.listed(sorted(set(sessions.app_version.dropna())))} and study version {short(name)}"
            f" (language: {f.listed(sorted(set(sessions.language)))})."
        )
        yield from design(study, allocated=not tables.practice)
        yield from _interviews(study, sessions[sessions.answers > 0])
        yield from _languages(study, sessions)


def _languages(study: Study, sessions: pd.DataFrame) -> Iterator[str]:
    for code, own in sessions.groupby("language") if study.languages else ():
        how = (
            ", interviews used scripted questions, and narratives were the person's unedited words"
            if study.scripted(str(code)) or own.model.isna().all()
            else ", interviews used scripted questions, and a model mended the narratives"
            if study.design.model.scripted_questions
            else ", a model worded the questions and mended the narratives"
        )
        yield (
            f"In {english_name(str(code))} ({counted(len(own), 'session')}){how}."
            if (own.answers > 0).any()
            else f"We ran {counted(len(own), 'session')} in {english_name(str(code))}."
        )


def design(study: Study, *, allocated: bool = True) -> Iterator[str]:
    """What the study's settings alone say of how sessions are run."""
    own, labelling = study.design, study.design.labelling
    if len(own.arms) > 1 and allocated:
        blocks = f.listed(
            [
                "laptop",
                *["scenario"] * bool(own.scenarios),
                *["stratum (where the host knew it)"] * bool(own.strata),
            ]
        )
        ratio = ":".join(str(arm.weight) for arm in own.arms)
        yield f"Arms were drawn {ratio} after consent, from concealed permuted blocks per {blocks}."
    if arms := f.listed(arm.caption for arm in own.arms if arm.has(InterviewStage)):
        yield (
            f"In {arms}, participants were offered an interview of up to {study.interview.answers} answers"
            " and reviewed a first-person narrative made from them, after the AXLE protocol (Munir, Mothilal"
            " and Ahmed, arXiv 2610.12701)."
        )
    if arms := f.listed(arm.caption for arm in own.arms if arm.has(StoryStage)):
        yield f"In {arms}, participants were asked for a story of their own, with no model."
    if not own.has(ItemsStage):
        return
    if labelling.per_person:
        yield (
            f"Each participant was dealt {counted(labelling.per_person, 'item')} from a pool, in random"
            " order."
        )
    elif labelling.shuffle:
        yield "Items came in random order."
    if labelling.attention_checks:
        yield (
            f"Each also met {counted(labelling.attention_checks, 'attention check')}, which aren't counted"
            " as labels."
        )
    for each in labelling.questions:
        if fewest := getattr(each, "fewest_words", 0):
            yield f"“{each.caption}” needed at least {counted(fewest, 'word')}, unless it was declined."
    if own.options.several_sittings:
        yield "Participants could spread the items over several sittings."
    if own.options.live_narrative:
        yield (
            "Beside each item, the best-matching sentence of the person's own account, if any, was"
            " highlighted."
        )


def _interviews(study: Study, sessions: pd.DataFrame) -> Iterator[str]:
    used = sessions[["model", "model_hash"]].dropna().drop_duplicates().sort_values(["model", "model_hash"])
    if named := f.listed(
        f"{name} (SHA-256 {short(digest)})" for name, digest in used.itertuples(index=False)
    ):
        yield (
            f"All interview questions were scripted. On the laptop, {named} heard refusals, chose which side"
            " of a person's life to turn to (except after a refusal), and mended the narratives."
            if study.design.model.scripted_questions
            else f"Interview questions were worded on the laptop by {named} at temperature"
            f" {study.interview.temperature:g}, and checked; {f.whole(sessions.scripted_turns.sum())} of"
            f" {f.whole(sessions.follow_ups.sum())} follow-ups were scripted."
        )
    elif len(sessions):
        yield "All interview questions were scripted."


def statistics(tables: Tables) -> Iterator[str]:
    """How a study like this is analysed. It holds of the plan before any data, too."""
    if tables.plan.exclude:
        yield (
            "The plan excludes anyone who"
            f" {' or '.join(phrases.RULES[rule] for rule in tables.plan.exclude)}."
        )
    if tables.contrasts:
        yield from _tests(tables)
    else:
        yield "The study has one arm, so its measures were described, with t intervals over participants."
    if spread_out(tables) and tables.contrasts:
        yield (
            "The entropy of each item's labels was compared by shuffling"
            f" participants{phrases.within(tables)}."
        )
    if tables.item_answers:
        yield "Agreement is Krippendorff's α."
    if tables.contrasts:
        yield (
            "Intervals for rank and agreement statistics are 95% percentile intervals from"
            f" {resampling.RESAMPLES:,} resamples of participants; permutation tests used"
            f" {resampling.PERMUTATIONS:,} permutations (seed {resampling.SEED})."
        )
    yield (
        f"The analysis ran in axle {__version__}, with"
        f" {f.listed(f'{name} {version(name)}' for name in ('pandas', 'SciPy'))}."
    )


def _tests(tables: Tables) -> Iterator[str]:
    if primary := tables.primary:
        yield (
            f"The primary {'outcome was' if len(primary) == 1 else 'outcomes were'}"
            f" {f.listed(f'“{each.title}”' for each in primary)}, in"
            f" {f.listed(phrases.against(pair, tables) for pair in tables.contrasts)}; their two-sided tests"
            f" were {phrases.CORRECTIONS[tables.plan.correction]}."
        )
    measures = outcomes.outcomes(tables)
    allowed = f.listed(
        phrases.column_title(name, tables) for name in outcomes.covariate_names(measures[-1], tables)
    )
    yield (
        "Arms were compared by least squares on one value per participant"
        + " (for item questions, their mean)" * tables.has(ItemsStage)
        + f", adjusted for {allowed}" * bool(allowed)
        + ", with HC2 standard errors and Bell–McCaffrey degrees of freedom."
    )
    if any(outcomes.baseline_of(each, tables) for each in measures):
        yield "A change was also adjusted for the answer before."
    if allowed and tables.participants[outcomes.covariate_names(measures[-1], tables)].isna().any(axis=None):
        yield "A missing covariate was given an indicator of its own."
    if any(each.level in (Level.NOMINAL, Level.SET) for each in measures):
        yield (
            f"Choices were compared by χ², with p from shuffling whole participants{phrases.within(tables)}."
        )
    yield "Unadjusted Mann–Whitney tests are given for comparison only."
    if primary:
        yield (
            "Each primary test was repeated with everyone, with completers only and without people flagged"
            " for quality or for a departure from the protocol."
        )
    if crossed := [each for each in models.modelled(tables) if each.per_item]:
        kinds = f.listed(dict.fromkeys(models.KINDS[each.level].lower() for each in crossed))
        fits = f.listed(
            dict.fromkeys(
                "REML" if each.level is Level.INTERVAL else "Laplace approximation" for each in crossed
            )
        )
        yield (
            f"In support we fitted {kinds} mixed models with crossed random intercepts for participant and"
            f" item ({fits})."
        )
    yield (
        "Other outcomes are secondary and subgroups exploratory; each family was corrected by Holm's method."
    )


def _settings(tables: Tables) -> Table:
    switch, rows = {True: "on", False: "off"}, []
    for name, study in _own_versions(tables).items():
        own, options = study.design, study.design.options
        row = {"Version": short(name), "Sessions": f.whole((tables.sessions.study_version == name).sum())}
        row |= {"Language": ", ".join(study.language_codes)}
        row |= {"Model": own.model.name} if own.has(InterviewStage) else {}
        if own.has(ItemsStage):
            row |= {
                "Items": f.whole(sum(not each.attention_check for each in study.items)),
                "Several sittings": switch[options.several_sittings],
            }
            row |= (
                {"Live narrative": switch[options.live_narrative]}
                if own.has(InterviewStage) or own.has(StoryStage)
                else {}
            )
        rows.append(
            row
            | (
                {"Approved cards only": switch[options.approved_cards_only]}
                if own.has(ReflexivityStage)
                else {}
            )
        )
    return Table("versions", "Study versions and their optional settings.", pd.DataFrame(rows).fillna(f.NONE))


def missing(findings: Findings) -> Iterator[Block]:
    reasons = pd.DataFrame(findings.reasons().items(), columns=["key", "reason"])
    rows = []
    for reason, keys in reasons.groupby("reason").key:
        stems = list(dict.fromkeys(key if len(keys) <= 3 else f"{key.rpartition('.')[0]}.*" for key in keys))
        more = ", and more" * (len(stems) > _MOST_KEYS_NAMED)
        rows.append({"Reason": reason, "In results.json": ", ".join(stems[:_MOST_KEYS_NAMED]) + more})
    yield Table(
        "missing_figures",
        "Figures that the data can't support. Each is a dash in this report and null in results.json.",
        pd.DataFrame(rows),
        reasons,
        labels=2,
    )
