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


# The pure packages cannot import Django, so each has an exception of its own.
REFUSALS = (Problem, CannotDraw, Refusal)
