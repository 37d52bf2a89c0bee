"""The refusals that a caller answers with more than their message."""

from scoring.engine import Refusal


class NeedsReset(Refusal):
    """The change would put different sides into matches of a bracket that have begun."""

    def __init__(self, matches: dict[int, str]) -> None:
        """`matches` gives who is playing, by the match's id."""
        self.what = (
            f"That would reset later matches that have begun: {'; '.join(matches.values())}."
        )
        super().__init__(
            f"{self.what} "
            "An organiser can make the change from the match’s page, which offers to reset them."
        )
        self.matches = matches


class MatchChanged(Refusal):
    """The match is not as the person saw it. The message describes both."""

    def __init__(self, message: str, *, other_sides: bool) -> None:
        super().__init__(message)
        self.other_sides = other_sides
