"""Files of items, as researchers have them: reading any, and writing a study folder's own."""
