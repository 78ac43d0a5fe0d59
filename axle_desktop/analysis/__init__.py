"""Statistics. Tables go in and tables come out; nothing here reads or writes a file."""
