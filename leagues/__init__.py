"""Many tables: clubs, competitions, standings and ratings. No Python name here is public."""
