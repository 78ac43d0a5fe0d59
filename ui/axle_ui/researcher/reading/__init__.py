"""Reading and searching all of the text, and coding it on the way."""
