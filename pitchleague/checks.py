"""Reports the environment variables that could not be used."""

from django.conf import settings
from django.core import checks

from pitchleague.plumbing.commands import ENVIRONMENT_CHECKS


@checks.register(ENVIRONMENT_CHECKS)
def check_environment(**kwargs: object) -> list[checks.CheckMessage]:
    return [
        checks.Error(
            "cannot be used.", hint=problem.hint, obj=problem.variable, id="pitchleague.E001"
        )
        for problem in settings.ENVIRONMENT_PROBLEMS
    ]
