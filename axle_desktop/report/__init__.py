"""An analysis as a document: its sentences, tables and figures. It holds no participant's own text."""
