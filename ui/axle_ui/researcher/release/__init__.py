"""The pages for reviewing free text before it is published."""
