"""Open coding: reading and searching all of the text, with codes and memos made on the way."""
