"""A stored time, for people to read."""

from datetime import datetime


def shown(stamp: str) -> str:
    """As the laptop that wrote it had it: its clock is for information only."""
    try:
        return f"{datetime.fromisoformat(stamp):%d %b %Y, %H:%M}"
    except ValueError:
        return "unknown"
