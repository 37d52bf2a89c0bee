"""What every feature builds on: writes, access, the log, refusals, names and tonight."""
