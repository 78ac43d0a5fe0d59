"""The encrypted file that holds one study, and its backups."""
