"""Who meets whom next. Pure functions of entries, results and a seed; no Django."""
