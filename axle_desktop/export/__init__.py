"""Data for other tools. Nothing written here is encrypted."""
