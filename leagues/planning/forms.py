"""The director's answers about the day, and the plan that is chosen."""

import datetime as dt
from typing import Any

from django import forms

from leagues.competitions.services.stages import MOST_GAMES
from leagues.core.day import day_of, planned_date
from leagues.core.fields import DayField, number_field
from leagues.core.tonight import tonights_date
from leagues.formats.day_plans import DayPlan, Opening
from leagues.knockouts.queries import knockout_of, settings_of
from leagues.limits import (
    ENTRIES_IN_A_COMPETITION,
    MINUTES_IN_A_GAME,
    MINUTES_ON_THE_CLOCK,
    ROUNDS_IN_A_NIGHT,
    TABLES_IN_A_HALL,
)
from leagues.models import Stage
from pitchleague.plumbing.edit_forms import EditForm
from scoring.engine import Refusal


def answers_so_far(first: Stage) -> dict[str, Any]:
    """As `set_day` takes them, with None for each that has not been given."""
    competition, day = first.competition, day_of(first)
    knockout, night = (
        knockout_of(competition),
        day and competition.nights.filter(date=day.date).first(),
    )
    return {
        "date": day and day.date,
        "starts_at": night.starts_at if night else None,
        "ends_at": day and day.ends_at,
        "tables": competition.table_count,
        "game_minutes": settings_of(knockout).game_minutes if knockout else None,
        "time_limit": day and day.time_limit,
    }


def _time_field(label: str) -> forms.TimeField:
    return forms.TimeField(label=label, widget=forms.TimeInput({"type": "time"}, "%H:%M"))


class DayForm(EditForm):
    date = DayField()
    starts_at = _time_field("First deal")
    ends_at = _time_field("Finish by")
    tables = number_field("Tables", 1, TABLES_IN_A_HALL)
    game_minutes = number_field(
        "Minutes a game",
        1,
        MINUTES_IN_A_GAME,
        "How long your games usually take. If empty, it is worked out from the rules.",
        required=False,
    )
    time_limit = number_field(
        "Time limit in pools or Swiss rounds",
        1,
        MINUTES_ON_THE_CLOCK,
        "Minutes a game, from when the match is called. The hand in play is then the last.",
        required=False,
    )

    def __init__(self, data: Any, *, first: Stage) -> None:
        date: dt.date = planned_date(first) or tonights_date(first.competition.club)
        super().__init__(data, initial=answers_so_far(first) | {"date": date})
        if knockout_of(first.competition) is None:
            del self.fields["game_minutes"]


class FieldForm(forms.Form):
    entrants = number_field("Plan for", 2, ENTRIES_IN_A_COMPETITION)


class ChoiceForm(FieldForm):
    """The hidden fields under a plan's button."""

    opening = forms.TypedChoiceField(choices=[(o.value, o.value) for o in Opening], coerce=Opening)
    pools = number_field("Pools", 0, ENTRIES_IN_A_COMPETITION)
    rounds = number_field("Rounds", 0, ROUNDS_IN_A_NIGHT)
    games = number_field("Games", 0, MOST_GAMES)
    through = number_field("Through", 0, ENTRIES_IN_A_COMPETITION)
    knockout_games = number_field("Games in the knockout", 1, MOST_GAMES)
    double = forms.BooleanField(required=False)
    consolation = forms.BooleanField(required=False)
    redraw = forms.BooleanField(required=False)

    def answers(self) -> tuple[DayPlan, int, bool]:
        """The plan, the field that it is for, and whether the page warned of a draw."""
        if not self.is_valid():
            raise Refusal("That plan could not be read. Look again, then choose.")
        given = dict(self.cleaned_data)
        entrants, redraw = given.pop("entrants"), given.pop("redraw")
        return DayPlan(**given), entrants, redraw
