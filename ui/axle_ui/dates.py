"""A stored time, for people to read."""

from datetime import datetime

from axle_desktop.language import tr, when


def shown(stamp: str) -> str:
    """As the laptop that wrote it had it: its clock is for information only."""
    try:
        return when(datetime.fromisoformat(stamp), time="T" in stamp)
    except ValueError:
        return tr("unknown")
