"""Sound in and out of the laptop."""
