"""Open play: any players start a game at any time."""

from collections.abc import Sequence
from datetime import date
from itertools import count

from leagues.competitions.services.attendance import check_in
from leagues.core.log import log, match_words
from leagues.core.writes import competition_write
from leagues.matches.services.matches import start_games
from leagues.matches.services.results import changing_match
from leagues.matches.services.rounds import add_matches, night_on, tables_up_to
from leagues.matches.services.set_aside import games_set_aside
from leagues.models import Entry, Match, Stage
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.seating import check_table


def start_open_game(
    stage: Stage, day: date, sides: Sequence[Sequence[Entry]], *, by: Actor
) -> Match:
    """Seat these sides at a free table. Asking again before they have begun changes nothing."""
    competition = stage.competition
    players = [entry for side in sides for entry in side]
    seating = tuple(tuple(entry.pk for entry in side) for side in sides)
    with competition_write(competition):
        stage.refresh_from_db()
        _check_players(stage, players)
        check_table(stage.rule_set, list(map(len, sides)))
        night = night_on(competition, day)
        playing = night.matches.exclude(status=Match.Status.FINISHED).select_related("table")
        for match in playing.filter(status=Match.Status.READY).prefetch_related("sides__entries"):
            if [set(side.entries.all()) for side in match.sides.all()] == list(map(set, sides)):
                return match
        taken = {match.table.number for match in playing if match.table}
        wanted = [entry.pinned_table for entry in players if entry.pinned_table]
        number = next(n for choices in (wanted, count(1)) for n in choices if n not in taken)
        match = Match(night=night, table=tables_up_to(competition, number)[number])
        add_matches(stage, [(match, seating)])
        start_games(match)
        check_in(competition, day, [entry.pk for entry in players])
        log(competition, by, *match_words(match), ": started.")
    return match


def cancel_open_game(match: Match, *, by: Actor, seen: str = "") -> None:
    """Take away a game that was started by mistake and has nothing on its sheet."""
    with changing_match(match, seen):
        if match.stage.handler.has_draw:
            raise Refusal("Only a game of open play can be cancelled.")
        if match.finished or match.games.filter(detached=False, game__hands__isnull=False).exists():
            raise Refusal("That game has begun. Finish it, or reset it and then cancel it.")
        log(match.stage.competition, by, *match_words(match), ": cancelled.")
        with games_set_aside(match.stage, Match.objects.filter(pk=match.pk)):
            match.delete()


def _check_players(stage: Stage, players: list[Entry]) -> None:
    if stage.handler.has_draw or stage.status == Stage.Status.FINISHED:
        raise Refusal(f"{stage} is not open play under way, so it takes no extra games.")
    listed = set(stage.places.filter(withdrawn_from=None).values_list("entry", flat=True))
    for entry in players:
        if entry.pk not in listed:
            raise Refusal(f"{entry} is not playing in {stage.competition}.")
        if players.count(entry) > 1:
            raise Refusal(f"{entry} is chosen twice. Give each seat a different player.")
