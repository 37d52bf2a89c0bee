"""Many tables: clubs, competitions, standings and ratings."""
