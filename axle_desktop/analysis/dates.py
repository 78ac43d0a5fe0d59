"""The days on which sessions began. They come from laptops' clocks, so they describe and never order."""

from datetime import date, timedelta

import pandas as pd

EARLIEST = date(2020, 1, 1)
FURTHEST = timedelta(days=730)
"""From the study's middle date."""
_FEWEST_FOR_A_MIDDLE = 5
_MOST_DAYS, _MOST_DAYS_IN_WEEKS = 10, 42


def day(at: str) -> str | None:
    """The ISO date in a clock's reading, if it holds one."""
    try:
        return date.fromisoformat(at[:10]).isoformat()
    except ValueError:
        return None


def doubtful(days: pd.Series) -> pd.Series:
    """Whether each date is before 2020, after tomorrow, or over two years from the middle of the rest."""
    known = days.dropna().map(date.fromisoformat)
    first, last = EARLIEST, date.today() + timedelta(days=1)
    possible = sorted(each for each in known if first <= each <= last)
    if len(possible) >= _FEWEST_FOR_A_MIDDLE:
        middle = possible[len(possible) // 2]
        first, last = max(first, middle - FURTHEST), min(last, middle + FURTHEST)
    return days.notna() & ~days.between(first.isoformat(), last.isoformat())


def periods(sessions: pd.DataFrame) -> tuple[str, pd.Series]:
    """The unit that suits the study's length (day, week or month), and each session's period.

    A week is named by its Monday. A doubtful date has no period.
    """
    days = pd.to_datetime(sessions.date.where(~sessions.date_doubtful), format="%Y-%m-%d")
    span = (days.max() - days.min()).days if days.notna().any() else 0
    if span <= _MOST_DAYS:
        return "day", days.dt.strftime("%Y-%m-%d")
    if span <= _MOST_DAYS_IN_WEEKS:
        return "week", (days - pd.to_timedelta(days.dt.weekday, unit="D")).dt.strftime("%Y-%m-%d")
    return "month", days.dt.strftime("%Y-%m")
