"""A knockout as people see it: its words and its geometry. Pure, like the formats."""
