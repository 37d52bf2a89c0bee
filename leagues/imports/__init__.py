"""Files in: from bytes to records of who played and what they scored. Nothing here touches the database."""
