"""The pages for coding free text."""
