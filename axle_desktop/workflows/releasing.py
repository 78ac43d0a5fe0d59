"""Reviewing what people typed, and writing the release."""

from axle_desktop.release.contents import write_release
from axle_desktop.release.identifiers import identifying_details

__all__ = ["identifying_details", "write_release"]
