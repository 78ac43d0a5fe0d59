"""Publishing data: reviewing what people typed, redacting it, and the files of a release."""
