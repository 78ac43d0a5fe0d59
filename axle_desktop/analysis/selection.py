"""Choosing a part of the data, and dividing it, by any column of the sessions, demographics or items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from axle_desktop.analysis import dates
from axle_desktop.analysis.tables import Tables
from axle_desktop.errors import BadInput
from axle_desktop.study.kinds.base import CellType

MOST_GROUPS = 30
SMALLEST_CATEGORY = 3
"""Rarer demographic answers are pooled, since a report is passed around."""
RARER = "rarer answers"
_MOST_NUMBERS = 11
_OF_ITEMS = "item."
Where = Mapping[str, Sequence[str]]
"""By column, the values of which a row must have one."""


@dataclass(frozen=True)
class Variable:
    """A column that data can be chosen or divided by."""

    name: str
    values: pd.Series
    """By session id, or else by item."""
    of_items: bool = False
    private: bool = False
    """Whether a value that few people have must be kept out of the report."""

    @property
    def texts(self) -> pd.Series:
        """The values as they are typed on the command line."""
        return self.values.map(_spelt, na_action="ignore").astype("str")


def _spelt(value: object) -> str:
    return (
        f"{value:.12g}"
        if isinstance(value, float)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


def variables(tables: Tables) -> dict[str, Variable]:
    """By name, without participants' own text. An item's column is `item.NAME` if `NAME` is taken."""
    sessions, items = (
        tables.sessions.set_index("session", drop=False),
        tables.items.set_index("item", drop=False),
    )
    found = {
        name: Variable(name, sessions[name])
        for name, (held, _) in tables.columns["sessions"].items()
        if held is not CellType.WORDS
    }
    found.setdefault("month", Variable("month", sessions.date.where(~sessions.date_doubtful).str[:7]))
    unit, periods = dates.periods(sessions)
    found.setdefault(unit, Variable(unit, periods))
    listed = tables.demographics[~tables.demographics.typed]
    for question, rows in listed.groupby("question"):
        answers = rows.set_index("session").answer.reindex(sessions.index)
        numbers = pd.to_numeric(answers, errors="coerce").astype(float)
        values = numbers if numbers.count() == answers.count() else answers
        found.setdefault(str(question), Variable(str(question), values, private=True))
    for column in (each for each in items if each not in ("scenario", "attention_check")):
        name = _OF_ITEMS * (column in found) + column
        found[name] = Variable(name, items[column][~items.attention_check], of_items=True)
    return found


def variable(tables: Tables, name: str) -> Variable:
    known = variables(tables)
    if name in known:
        return known[name]
    if name in tables.sessions:
        raise BadInput(
            f"{name} holds participants' own words, which a report never shows. Name another column."
        )
    raise BadInput(f"No session or item has a column called {name}. Use one of {', '.join(offered(tables))}.")


def offered(tables: Tables) -> dict[str, list[str]]:
    """The values of each column that has a few, but more than one."""
    values = {
        name: each.texts.dropna().unique() for name, each in variables(tables).items() if name != "session"
    }
    return {name: sorted(own) for name, own in values.items() if 1 < len(own) <= MOST_GROUPS}


def where(tables: Tables, wanted: Where) -> Tables:
    """The rows that meet every condition. An empty value stands for a missing one."""
    part = tables
    for name, values in wanted.items():
        chosen = variable(tables, name)
        texts = chosen.texts.fillna("")
        folded = [each.lower() for each in values] if pd.api.types.is_bool_dtype(chosen.values) else values
        if unknown := [each for each in folded if not (texts == each).any()]:
            held = sorted(set(texts) - {""})
            remedy = f"Use one of {', '.join(held[:MOST_GROUPS])}" if held else "It is empty throughout"
            raise BadInput(
                f"No {'item' if chosen.of_items else 'session'} has {name} = {unknown[0]}. {remedy}."
            )
        kept = texts.index[texts.isin(folded)]
        if chosen.of_items:
            rows = part.annotations["item"].isin(kept)
            labelled = (rows & ~part.annotations.declined).groupby(part.annotations.session).sum()
            sessions = part.sessions.assign(labelled=part.sessions.session.map(labelled).fillna(0))
            items = part.items[part.items["item"].isin(kept)]
            domains = tuple(each for each in part.names.domains if (items.domain == each).any())
            part = replace(
                part,
                sessions=sessions,
                annotations=part.annotations[rows],
                items=items,
                names=replace(part.names, domains=domains),
            )
        else:
            # Too little is known of those who withdrew or declined to tell whether they belong.
            part = replace(part.only(part.sessions.session.isin(kept)), withdrawn=(), declined_consent=0)
    return (
        replace(part, part=tuple(f"{name} = {' or '.join(values)}" for name, values in wanted.items()))
        if wanted
        else tables
    )


def groups(chosen: Variable) -> pd.Series:
    """Each session's or item's group, in order. A number with many values is cut into thirds."""
    values, texts = chosen.values, chosen.texts
    if pd.api.types.is_float_dtype(values) and values.nunique() > _MOST_NUMBERS:
        thirds = values.groupby(pd.qcut(values, 3, duplicates="drop"), observed=True)
        texts = (
            thirds.transform("min").map("{:.4g}".format)
            + " to "
            + thirds.transform("max").map("{:.4g}".format)
        ).where(values.notna())
    elif texts.nunique() > MOST_GROUPS:
        raise BadInput(
            f"{chosen.name} has {texts.nunique():,} values. Compare by a column with at most {MOST_GROUPS}."
        )
    if chosen.private:
        texts = texts.mask(texts.map(texts.value_counts()) < SMALLEST_CATEGORY, RARER)
    order = texts[values.sort_values(kind="stable").index].dropna().unique()
    return texts.astype(pd.CategoricalDtype(order, ordered=True))
