"""Files out: tables, documents and drawings that people take away."""
