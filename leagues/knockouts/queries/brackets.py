"""A knockout as it is shown and exported, and what its day will be like."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from leagues.formats.advancing import advance
from leagues.formats.deciding import Decide
from leagues.formats.elimination import Plan, PlannedMatch
from leagues.formats.forecast import least_play, running_time
from leagues.knockouts.drawing.view import BoxGame, Bracket, Play
from leagues.knockouts.queries.bracket_state import load_bracket, plan_for, settings_of
from leagues.knockouts.queries.field import earlier_stage, field_of
from leagues.knockouts.services.table_queue import table_numbers
from leagues.matches.queries import ListedGame, ListedMatch, list_matches
from leagues.models import Match, MatchSide, Stage
from scoring.engine import Refusal


@dataclass(frozen=True)
class Outlook:
    matches: int
    """Leaving out a second final."""
    sure_games: int
    tables: int
    minutes: int
    ends_at: datetime
    """On the club's clock, if play starts now."""

    @property
    def duration(self) -> str:
        hours, minutes = divmod(self.minutes, 60)
        return " ".join(f"{n} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n)


def bracket_of(stage: Stage) -> Bracket:
    """As it stands or, before the start, as it would be drawn now."""
    competition = stage.competition
    title = f"{competition}: {stage}" if stage.number > 1 else competition.name
    names = dict(competition.entries.values_list("pk", "name"))
    if stage.status == Stage.Status.PLANNED:
        seeded = [entry.pk for entry in field_of(stage)]
        if len(seeded) < 2:
            source = (
                f"go through from {earlier}" if (earlier := earlier_stage(stage)) else "are here"
            )
            raise Refusal(f"There is no bracket until at least two {source}.")
        progress, played = advance(plan_for(stage, len(seeded)), seeded, {}), {}
    else:
        progress = load_bracket(stage).progress
        played = {match.number: _play(match, stage) for match in list_matches(stage.matches.all())}
    boards = stage.tables_per_match
    plays = {
        number: played.get(number) or Play(_length(stage, progress.plan, planned) * boards)
        for number, planned in progress.plan.numbered.items()
    }
    return Bracket(title, progress, names, plays)


def outlook(stage: Stage, bracket: Bracket) -> Outlook:
    settings, plan = settings_of(stage), bracket.plan
    tables = table_numbers(stage, plan.shape.entrants)

    def most(match: PlannedMatch) -> int:
        return _length(stage, plan, match)

    def fewest(match: PlannedMatch) -> int:
        return most(match) // 2 + 1 if stage.decided_by == Decide.BEST_OF else most(match)

    def minutes(match: PlannedMatch) -> int:
        target, usual = settings.final_target, stage.rule_set.target
        stretch = target / usual if target and usual and plan.is_final(match.spot) else 1
        return round(settings.game_minutes * stretch * (fewest(match) + most(match)) / 2)

    length = running_time(plan, len(tables), minutes)
    end = timezone.localtime(timezone=ZoneInfo(stage.competition.club.time_zone))
    end += timedelta(minutes=length)
    return Outlook(
        matches=len(plan.numbered) - (plan.shape.double and plan.shape.second_final),
        sure_games=least_play(plan, fewest),
        tables=len(tables) * stage.tables_per_match,
        minutes=length,
        ends_at=end + timedelta(minutes=-end.minute % 15),
    )


def _length(stage: Stage, plan: Plan, planned: PlannedMatch) -> int:
    final_games = settings_of(stage).final_games if plan.is_final(planned.spot) else None
    return final_games or stage.games


def _play(match: ListedMatch, stage: Stage) -> Play:
    states = [side.state for side in match.sides]
    contested = set(states) <= {MatchSide.State.PRESENT, MatchSide.State.FORFEIT}
    pending = ""
    if contested and match.finished and match.confirmation != Match.Confirmation.CONFIRMED:
        pending = "Disputed" if match.confirmation else "To confirm"
    by_points = stage.decided_by == Decide.POINTS and match.games
    return Play(
        best_of=(match.own_games or stage.games) * stage.tables_per_match,
        table=match.table,
        games=tuple(_score(game) for game in match.begun_games),
        points=tuple(side.points for side in match.sides) if by_points else (),
        absent=tuple(at for at, state in enumerate(states) if state == MatchSide.State.FORFEIT),
        played_by=tuple(side.entry_ids[0] for side in match.sides) if contested else (),
        pending=pending,
        queued=match.status == Match.Status.READY and not match.table,
    )


def _score(game: ListedGame) -> BoxGame:
    return BoxGame(game.points, game.winners[0] if len(game.winners) == 1 else None)
