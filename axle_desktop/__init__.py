"""The core of axle. Nothing in this package imports Qt."""

__version__ = "0.1.0"
