"""What a session leaves behind: events, the state derived from them, receipts and tombstones."""
