"""What the desk says about the end of the day."""

from collections.abc import Iterator
from dataclasses import dataclass

from leagues.nights.desk.buttons import Button
from leagues.nights.desk.state import Desk
from leagues.planning.queries import DayForecast, clock_time, is_tournament
from leagues.planning.wording import pace_in_words


@dataclass(frozen=True)
class FinishNote:
    headline: str
    text: str
    warning: str
    buttons: list[Button]


def finish_note(desk: Desk) -> FinishNote | None:
    forecast = desk.forecast
    if forecast is None or not (forecast.has_begun or desk.competition.table_count):
        return None
    competition, when = desk.competition, ""
    if competition.tables_paused:
        when = "Resumed now, play"
    elif not forecast.has_begun and forecast.starts_now:
        when = "Started now, play"
    warning = ""
    if forecast.ends_at and forecast.looks_late:
        verb = "will probably" if forecast.chance_late > 0.5 else "may"
        warning = f"That {verb} run past {clock_time(forecast.ends_at)}"
    buttons = [
        Button(f"{change}: saves about {minutes} min", competition.url(route))
        for change, minutes, route in forecast.savings
    ]
    if is_tournament(competition):
        label = "Change the times" if forecast.has_begun else "Plan again"
        label = label if desk.planned_day else "Plan the day"
        buttons.append(Button(label, competition.url("plan-day")))
    headline = f"{when or 'Play'} ends {forecast.finish}"
    return FinishNote(headline, " ".join(_details(desk, forecast)), warning, buttons)


def _details(desk: Desk, forecast: DayForecast) -> Iterator[str]:
    if forecast.ends_at and not forecast.looks_late:
        yield f"You have until {clock_time(forecast.ends_at)}"
    if forecast.has_begun:
        yield pace_in_words(forecast.pace)
        return
    day = desk.planned_day
    yield f"This is for {forecast.entrants} {desk.competition.get_entry_kind_display()}."
    if day and day.entrants not in {0, forecast.entrants}:
        yield f"The plan was for {day.entrants}."
