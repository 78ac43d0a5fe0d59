"""The methods paragraph, the study's settings, and the reason for every missing figure."""

from collections.abc import Iterator
from importlib.metadata import version

import pandas as pd

from axle_desktop import __version__
from axle_desktop.analysis import resampling
from axle_desktop.analysis.findings import Findings
from axle_desktop.analysis.run import Analysis
from axle_desktop.analysis.tables import ARMS, ELICITATION, Tables
from axle_desktop.report import formats as f
from axle_desktop.report.parts import Block, Paragraph, Table
from axle_desktop.study.schema import Study
from axle_desktop.study.versions import short

_MOST_KEYS_NAMED = 12


def blocks(analysis: Analysis) -> Iterator[Block]:
    yield Paragraph("Ready to paste. Add how you recruited, paid and obtained ethical approval.")
    yield Paragraph(" ".join([*_design(analysis), *_procedure(analysis.everyone)]), "paste")
    yield Paragraph(" ".join(_statistics(analysis)), "paste")
    yield _settings(analysis.everyone)


def _own_versions(tables: Tables) -> dict[str, Study]:
    """The settings of an imported session's version are ours, and say nothing of how it was run."""
    own = set(tables.sessions.study_version[~tables.sessions.imported])
    return {name: study for name, study in tables.versions.items() if name in own}


def _design(analysis: Analysis) -> Iterator[str]:
    tables, found = analysis.tables, analysis.found
    sizes = {arm: found.value(f"participants.{arm}") for arm in ARMS}
    yield (
        "The study followed the AXLE protocol (Munir, Mothilal and Ahmed, arXiv 2610.12701). "
        f"We analysed {f.counted(len(tables.labels), 'label')} by "
        f"{f.counted(sum(sizes.values()), 'participant')} "
        f"({', '.join(f'{f.whole(size)} {arm}' for arm, size in sizes.items())}) on "
        f"{f.counted(tables.labels['item'].nunique(), 'item')} in "
        f"{f.counted(tables.labels.scenario.nunique(), 'scenario')}."
    )
    if tables.names.strata:
        yield f"Recruitment strata: {f.listed(tables.names.strata)}."
    harm, resonance = (len(tables.names.scales[scale]) for scale in ("harm", "resonance"))
    yield (
        f"For each item, participants rated harm (1 to {harm}), chose one of {len(tables.names.targets)} "
        f"targets, wrote a rationale and rated identity resonance (1 to {resonance})."
    )


def _procedure(tables: Tables) -> Iterator[str]:
    if imported := tables.sessions.imported.sum():
        yield (
            f"We imported {f.counted(imported, 'session')} from files in the authors' published format, "
            "which don't record the model or its settings."
        )
    for name, study in _own_versions(tables).items():
        sessions = tables.sessions[tables.sessions.study_version == name]
        yield (
            f"We ran {f.counted(len(sessions), 'session')} offline, at "
            f"{f.counted(sessions.site.nunique(), 'site')}, with axle "
            f"{f.listed(sorted(set(sessions.app_version.dropna())))} and study version {short(name)} "
            f"(language: {study.design.language})."
        )
        yield from _treatment(study, sessions[sessions.arm == ELICITATION], tables.practice)


def _treatment(study: Study, elicited: pd.DataFrame, practice: bool) -> Iterator[str]:
    design, interview = study.design, study.interview
    if len(design.arms) > 1 and not practice:
        yield (
            "Arms were drawn after consent, from concealed permuted blocks per laptop, scenario and stratum."
        )
    if len(elicited):
        models = (
            elicited[["model", "model_hash"]].dropna().drop_duplicates().sort_values(["model", "model_hash"])
        )
        named = f.listed(
            f"{name} (SHA-256 {short(digest)})" for name, digest in models.itertuples(index=False)
        )
        wording = (
            f"Questions were worded on the laptop by {named} at temperature {interview.temperature:g}, and "
            f"checked; {f.whole(elicited.scripted_turns.sum())} of {f.whole(elicited.follow_ups.sum())} "
            "follow-ups were scripted."
        )
        yield (
            f"The elicitation arm first gave up to {interview.answers} interview answers and reviewed a "
            f"first-person narrative made from them. {wording if named else 'All questions were scripted.'}"
        )
    if design.limits.rationale_words:
        yield (
            f"A rationale had at least {f.counted(design.limits.rationale_words, 'word')}, unless it was "
            "declined."
        )
    if design.options.several_sittings:
        yield (
            "Participants could spread the items over several sittings, rereading any narrative before each."
        )
    if design.options.live_narrative:
        yield "Beside each item, the narrative's best-matching sentence, if any, was highlighted."


def _statistics(analysis: Analysis) -> Iterator[str]:
    excluded = analysis.everyone.sessions.excluded.sum()
    yield "Participants were analysed as allocated, unfinished sessions included."
    if excluded:
        yield f"We excluded {f.counted(excluded, 'session')} and report the main results both ways."
    else:
        yield "Nobody was excluded."
    yield (
        "Primary contrasts used one value per participant and two-sided Mann–Whitney tests (normal "
        "approximation, with tie and continuity corrections) with rank-biserial r, and were repeated by "
        "permuting arms within scenario × stratum. The entropy of each item's harm labels was compared by "
        "a paired Wilcoxon test and by shuffling participants within scenario; agreement by ordinal "
        "Krippendorff's α; targets by χ²; and the arm × stratum interaction by a Welch contrast. Secondary "
        "tests were Holm-adjusted as one family. Intervals are 95% percentile intervals from "
        f"{resampling.RESAMPLES:,} resamples of participants, centred on the estimate for entropy, α and "
        f"Cramér's V; permutation tests used {resampling.PERMUTATIONS:,} permutations (seed "
        f"{resampling.SEED}). The analysis ran in axle {__version__}, with "
        f"{f.listed(f'{name} {version(name)}' for name in ('pandas', 'SciPy', 'krippendorff'))}."
    )


def _settings(tables: Tables) -> Table:
    switch = {True: "on", False: "off"}
    rows = [
        {
            "Version": short(name),
            "Model": study.design.model.name,
            "Language": study.design.language,
            "Sessions": f.whole((tables.sessions.study_version == name).sum()),
            "Items": f.whole(len(study.items)),
            "Several sittings": switch[study.design.options.several_sittings],
            "Live narrative": switch[study.design.options.live_narrative],
            "Approved cards only": switch[study.design.options.approved_cards_only],
        }
        for name, study in _own_versions(tables).items()
    ]
    return Table("versions", "Study versions and their optional settings.", pd.DataFrame(rows), labels=3)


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
