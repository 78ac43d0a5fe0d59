"""The R script that reproduces the primary results from the CSV export."""

import json
from collections.abc import Iterable

import jinja2

from axle_desktop import assets
from axle_desktop.analysis import outcomes, resampling
from axle_desktop.analysis.measures import Measure
from axle_desktop.analysis.tables import Tables
from axle_desktop.study.kinds.base import Level
from axle_desktop.study.plan import Indicator


def _text(value: object) -> str:
    """JSON's strings are R's too."""
    return json.dumps(str(value), ensure_ascii=False)


def _texts(values: Iterable[object]) -> str:
    return f"c({', '.join(map(_text, values))})"


def _measure(measure: Measure, tables: Tables) -> str:
    """The call that gives a measure's value in each row of its table."""
    arguments = ["labels" if measure.per_item else "people", _text(measure.column)]
    if measure.counted:
        arguments.append(f"counted = {_text(measure.counted.value)}")
    if isinstance(measure.derived, Indicator):
        arguments.append(f"asked = {_text(measure.derived.question)}")
    if any(each.column == measure.column and each.suffix for each in tables.measures):
        arguments.append(f"versions = {_texts(sorted(measure.versions))}")
    if not measure.numeric:
        arguments.append("numeric = FALSE")
    return f"answer({', '.join(arguments)})"


def r_script(tables: Tables) -> str:
    """`tables` are those that were analysed, after the exclusions."""
    tests = []
    for measure in tables.primary:
        named = {name: tables.measure(name) for name in outcomes.covariate_names(measure, tables)}
        covariates = [
            _measure(each, tables) if each else f"people[[{_text(name)}]]" for name, each in named.items()
        ]
        for pair in (pair for pair in outcomes.pairs_for(measure, tables) if pair in tables.contrasts):
            key, value = _text(outcomes.sound_key(measure, pair, tables)), _measure(measure, tables)
            if measure.numeric:
                value = f"by_person({value})" if measure.per_item else value
                tests.append(f"compare({key}, {value}, {_texts(pair)}, list({', '.join(covariates)}))")
            else:
                rows, several = (
                    "labels" if measure.per_item else "people",
                    str(measure.level is Level.SET).upper(),
                )
                tests.append(f"shuffle({key}, {rows}, {value}, {_texts(pair)}, several = {several})")
    source = (assets.RESOURCES / "report" / "primary.R").read_text(encoding="utf-8")
    return jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True).render(
        tests=tests,
        correction=_text(tables.plan.correction.value),
        sessions=_texts(tables.sessions.session) if tables.part else "",
        items=_texts(tables.items["item"]) if tables.part else "",
        permutations=resampling.PERMUTATIONS,
    )
