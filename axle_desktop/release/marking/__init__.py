"""Marking what may identify someone: by patterns, by lists of words and, once downloaded, by two models."""
