"""The backup archive: one club or the whole site. docs/archive.md describes the format."""
