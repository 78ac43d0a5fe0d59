"""The interviewer and the narrative. Code chooses and checks; a model only words."""
