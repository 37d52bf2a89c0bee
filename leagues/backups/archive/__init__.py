"""The backup archive: one club or the whole site. docs/backup.md describes the format."""
