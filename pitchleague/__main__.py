"""`python -m pitchleague`, which the Windows bundle runs."""

from pitchleague.cli import main

if __name__ == "__main__":
    main()
