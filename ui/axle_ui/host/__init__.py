"""The pages of a host, who sees counts and never answers."""
