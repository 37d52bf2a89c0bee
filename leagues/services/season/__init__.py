"""A competition over time: its settings, who is in it, its rounds and its dates."""
