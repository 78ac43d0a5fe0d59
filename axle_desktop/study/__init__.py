"""What a study is: its schema, its folder, the checks on it, and its versions."""
