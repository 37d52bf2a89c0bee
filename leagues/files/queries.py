"""What earlier imports can tell the next one."""

from contextlib import suppress

from pydantic import ValidationError

from leagues.files.reading.remembering import Answers
from leagues.models import Club, Competition

_IMPORTS_RECALLED = 50


def remembered_answers(club: Club, competition: Competition | None) -> list[Answers]:
    """Those given for this competition come first, and the newest first."""
    found, here = [], competition.pk if competition else None
    imports = club.imports.exclude(answers={}).values_list("competition", "answers")
    for given_for, stored in imports[:_IMPORTS_RECALLED]:
        # A restored backup can hold anything.
        with suppress(ValidationError):
            answers = Answers.model_validate(stored)
            found.append(answers.model_copy(update={"given_here": given_for == here}))
    return sorted(found, key=lambda answers: not answers.given_here)
