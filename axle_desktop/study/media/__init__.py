"""Items' pictures and sounds: checking them, cleaning them on import, and finding their bytes."""
