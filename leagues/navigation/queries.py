"""What an organiser has to do next, worked out from the club's data."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Exists, OuterRef, Q, Subquery

from leagues.competitions.competition_templates import TEMPLATES
from leagues.core.entries_open import takes_sign_ups
from leagues.core.tonight import tonights_date
from leagues.models import Club, Competition, MatchGame, Night, NightTotal, Round, Stage


@dataclass(frozen=True)
class SetUpStep:
    label: str
    url: str
    done: bool


def competitions_by_urgency(club: Club) -> list[Competition]:
    """The soonest night first, then the newest, and last those that are over.

    Each has `next_night`, which is a date or None.
    """
    nights = Night.objects.filter(
        competition=OuterRef("pk"), date__gte=tonights_date(club), called_off=False, finished=False
    )
    found = club.competitions.annotate(next_night=Subquery(nights.values("date")[:1]))
    return sorted(found, key=lambda each: (each.archived, vars(each)["next_night"] or date.max))


def plays_tonight(competition: Competition) -> bool:
    """For one from `competitions_by_urgency`."""
    is_tonight: bool = vars(competition)["next_night"] == tonights_date(competition.club)
    return is_tonight and not competition.archived


def next_page(club: Club) -> str:
    """The address of the next thing to do."""
    competition = next(iter(competitions_by_urgency(club)), None)
    if competition is None or competition.archived:
        return club.url("choose-template")
    if plays_tonight(competition):
        return competition.url("manage")
    if step := next((step for step in set_up_steps(club, competition) if not step.done), None):
        return step.url
    return club.url("club-competitions") if is_new(club) else competition.url("manage")


def is_new(club: Club) -> bool:
    """Until a round or a night has been opened, or a score is in."""
    rounds = Round.objects.filter(stage__competition=OuterRef("pk"))
    has_played = (
        Q(archived=True)
        | Exists(rounds.exclude(status=Round.Status.SCHEDULED))
        | Exists(Night.objects.filter(competition=OuterRef("pk"), opened=True))
        | Exists(MatchGame.objects.filter(competition=OuterRef("pk"), game__last__isnull=False))
        | Exists(NightTotal.objects.filter(stage__competition=OuterRef("pk")))
    )
    return not club.competitions.filter(has_played).exists()


def set_up_steps(club: Club, competition: Competition | None) -> list[SetUpStep]:
    """What must be done before the first deal. A step that cannot be taken yet has no address."""
    choose, enter = "Choose a league or event", "Enter who plays"
    if competition is None:
        return [SetUpStep(choose, club.url("choose-template"), False), SetUpStep(enter, "", False)]
    template, url = TEMPLATES.get(competition.template), competition.url
    drawn = competition.stages.exclude(status=Stage.Status.PLANNED).exists()
    steps = [
        SetUpStep(choose, "", True),
        SetUpStep(enter, url("manage-entries"), competition.entries.count() > 1),
    ]
    if template and template.has_schedule:
        if takes_sign_ups(competition):  # Each one changes the schedule, so printing must wait.
            steps[-1] = SetUpStep("Take sign-ups, then close them", url("sign-ups"), False)
        steps.append(SetUpStep("Draw the schedule", url("manage-schedule"), drawn))
    if template and template.is_tournament:
        planned = drawn or bool(competition.table_count)
        steps.append(SetUpStep("Plan the day", url("plan-day"), planned))
    return steps
