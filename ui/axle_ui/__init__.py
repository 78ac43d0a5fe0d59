"""The window. Pages show state and send actions; every rule lives in `axle_desktop`."""
