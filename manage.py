#!/usr/bin/env python
"""The `pitchleague` command, for a checkout."""

from pitchleague.cli import main

if __name__ == "__main__":
    main()
