"""The session files that the paper's authors released, and other files in their format."""
