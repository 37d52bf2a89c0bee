"""What an organiser should know before putting a match or a round on another date."""

from collections.abc import Iterator
from datetime import date

from django.db.models import QuerySet

from leagues.core.agreeing import check_agreed
from leagues.core.log import log
from leagues.core.tonight import day_name, night_made_on, tonights_date
from leagues.models import MatchGame, Night, Round, Stage
from scoring.actors import Actor
from scoring.engine.wording import counted, listed


def agree_to_move(
    stage: Stage,
    old: Night,
    new: Night,
    games: QuerySet[MatchGame],
    *,
    round_: Round | None = None,
    by: Actor,
) -> None:
    """Before the move, inside `competition_write`. `games` go along, as does all of `round_`."""
    sentences = [*_about_the_date(stage, old, new)] if new != old else []
    sentences += _about_results(games, new.date)
    if round_ and new != old:
        sentences += _about_other_rounds(round_, new)
    if words := " ".join(sentences):
        check_agreed(words)
        log(stage.competition, by, words)


def _about_the_date(stage: Stage, old: Night, new: Night) -> Iterator[str]:
    competition, day = stage.competition, day_name(new.date)
    is_typed_afterwards = old.date < night_made_on(competition)
    if new.finished:
        yield f"The night of {day} is finished."
    elif new.date < tonights_date(competition.club) and not is_typed_afterwards:
        yield f"{day} has passed."
    if str(new.date) in stage.options.get("schedule", {}).get("skip", ()):
        yield f"{day} is a date that the season skips."


def _about_results(games: QuerySet[MatchGame], day: date) -> Iterator[str]:
    if moving := games.filter(counted=True).exclude(date=day).count():
        yield (
            f"{counted(moving, 'finished game')} move{'s' * (moving == 1)} to {day_name(day)}, "
            "and will count for that night."
        )


def _about_other_rounds(round_: Round, night: Night) -> Iterator[str]:
    room = round_.stage.options.get("schedule", {}).get("rounds_a_night")
    there = list(night.rounds.filter(stage=round_.stage))
    if room and len(there) >= room:
        yield (
            f"{day_name(night.date)} already has {listed(there)}, which "
            f"{'stay' if there[1:] else 'stays'} there. "
            "To put every round back a night, call a night off instead."
        )
