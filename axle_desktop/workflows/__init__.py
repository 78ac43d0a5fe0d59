"""Whole tasks, which the window and the command line both call."""
