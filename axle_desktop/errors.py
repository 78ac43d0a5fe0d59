"""Failures that a person can do something about.

A message is one line that names the cause and the remedy, and never quotes a participant.
"""

from axle_desktop.language import tr


class AxleError(Exception):
    """An expected failure. The window and the command line show its message as it is."""


class BadInput(AxleError):
    """A file or a typed value that can't be used as it is."""


class DiskFull(AxleError):
    """A write found no room. What was stored before is untouched."""


class DriveError(AxleError):
    """A drive is missing, read-only, or gave back something other than what was written."""


class NewerFormat(AxleError):
    """A file that a later version of axle wrote."""

    def __init__(self, name: str, found: object, supported: object) -> None:
        super().__init__(
            tr(
                "{name} has format {found}, from a newer axle; this one reads up to format {supported}. "
                "Install the newer axle to open it.",
                name=name,
                found=found,
                supported=supported,
            )
        )


class Cancelled(AxleError):
    """Raised by a progress callback to stop long work."""

    def __init__(self) -> None:
        super().__init__(tr("Cancelled."))
