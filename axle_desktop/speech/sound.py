"""Speech as the models take it: one channel of 16-bit samples, 16,000 to a second, as bytes."""

RATE = 16_000
SECOND = 2 * RATE
"""In bytes."""
