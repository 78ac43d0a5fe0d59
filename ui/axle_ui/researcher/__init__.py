"""The pages of researchers, analysts and coders."""
