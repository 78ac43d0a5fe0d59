"""Running one session, for the window and for rehearsals alike."""
