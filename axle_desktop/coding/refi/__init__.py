"""REFI-QDA, the format that qualitative software exchanges, both ways."""
