"""The time of day, for information only. A laptop's clock may read anything, even 1970."""

from datetime import UTC, datetime


def now() -> datetime:
    """In this computer's time zone, or in UTC where the system can't convert so early a date."""
    moment = datetime.now(UTC)
    try:
        return moment.astimezone()
    except (OSError, OverflowError, ValueError):
        return moment
