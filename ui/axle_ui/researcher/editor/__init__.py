"""The study editor. Its forms are made from the study’s schema."""
