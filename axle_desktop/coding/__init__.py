"""Qualitative coding: the codebook, the sample, each coder's passes, reconciling, and the results."""
