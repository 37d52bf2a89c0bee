"""Files in: from bytes to records of who played and what they scored. No database is used."""
