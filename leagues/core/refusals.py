"""What a service raises when the organiser can put it right. Anything else is a bug."""

from django.core.exceptions import ValidationError

from leagues.formats.draw import CannotDraw
from scoring.engine import Refusal


class Problem(ValidationError):
    """The message names the cause and says what to change."""

    def __init__(self, message: str) -> None:
        super().__init__(message)

    def __str__(self) -> str:
        return self.messages[0]


class NeedsReset(Problem):
    """The change would put different sides into matches of a bracket that have begun."""

    def __init__(self, matches: dict[int, str]) -> None:
        """`matches` gives who is playing, by the match's id."""
        super().__init__(
            f"That would reset later matches that have begun: {'; '.join(matches.values())}. "
            "An organiser can make the change from the Bracket page, which offers to reset them."
        )
        self.matches = matches


class MatchChanged(Problem):
    """The match is not as the person saw it. The message describes both."""

    def __init__(self, message: str, *, other_sides: bool) -> None:
        super().__init__(message)
        self.other_sides = other_sides


# The pure packages cannot import Django, so each has an exception of its own.
REFUSALS = (Problem, CannotDraw, Refusal)
