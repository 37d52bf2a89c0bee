"""Load all that a stage's standings are computed from, as the values that `ranking` takes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import itemgetter

from leagues.formats.deciding import fold, game_result
from leagues.models import Match, MatchGame, MatchSide, Round, Stage
from leagues.ranking import results

State = MatchSide.State

# Here a round without a table is sitting out; elsewhere it is a bye.
SITTING_OUT = (Stage.Format.ROTATION, Stage.Format.PROGRESSIVE)


@dataclass(frozen=True, slots=True)
class StageRecord:
    results: results.Results
    names: dict[int, str]
    numbers: dict[int, int]
    # Each withdrawn entry whose place was taken over, and the name of who took it.
    replacements: dict[int, str]


def load_record(stage: Stage) -> StageRecord:
    places = list(
        stage.places.order_by("entry__number").values_list(
            *("entry_id", "entry__number", "entry__name", "pool", "replaced_by__name"),
            *("first_round", "withdrawn_from", "results_void"),
            named=True,
        )
    )
    rounds = tuple(
        results.Round(number, night, closed=status == Round.Status.CLOSED)
        for number, night, status in stage.rounds.values_list("number", "night__date", "status")
    )
    nights = {turn.number: turn.night for turn in rounds}
    by_number = {place.entry__number: place.entry_id for place in places}
    return StageRecord(
        results=results.Results(
            entrants=tuple(
                results.Entrant(
                    id=place.entry_id,
                    division=place.pool,
                    first_round=place.first_round,
                    last_round=None if place.withdrawn_from is None else place.withdrawn_from - 1,
                    voided=place.results_void,
                )
                for place in places
            ),
            meetings=tuple(_meetings(stage, nights)),
            rounds=rounds,
            adjustments=_adjustments(stage, nights),
            night_totals=tuple(
                results.NightTotal(*total)
                for total in stage.night_totals.values_list("entry_id", "night__date", "points")
            ),
            decisions=tuple(
                tuple(by_number[number] for number in order if number in by_number)
                for order in stage.tie_decisions
            ),
        ),
        names={place.entry_id: place.entry__name for place in places},
        numbers={place.entry_id: place.entry__number for place in places},
        replacements={
            place.entry_id: place.replaced_by__name for place in places if place.replaced_by__name
        },
    )


def _meetings(stage: Stage, nights: dict[int, date | None]) -> Iterator[results.Meeting]:
    """Only matches that have begun, as bare rows: a reader may be waiting for this."""
    games = defaultdict(list)
    counted = MatchGame.objects.filter(match__stage=stage, counted=True).order_by()
    for match, *game in counted.values_list("match", "game__totals", "game__winners", "game__sets"):
        games[match].append(game)

    begun = (Match.Status.PLAYING, Match.Status.FINISHED)
    rows = (
        MatchSide.objects.filter(match__stage=stage, match__status__in=begun)
        .order_by("match_id", "position")
        .values_list(
            *("match", "match__round__number", "match__night__date"),
            *("position", "state", "won", "entries"),
        )
    )
    sit_out = stage.format in SITTING_OUT
    for (match, number, night), own in groupby(rows, itemgetter(0, 1, 2)):
        sides, winners = [], []
        for (position, state, won), entries in groupby(own, itemgetter(3, 4, 5)):
            if state != State.BYE:
                ids = tuple(row[-1] for row in entries if row[-1])
                sides.append(results.Side(ids, state == State.FORFEIT, state == State.WITHDRAWN))
            if won:
                winners.append(position)
        scores = tuple(_score(*game, sides=len(sides)) for game in games[match] if len(sides) > 1)
        # A postponed match counts for the night of its round.
        night = nights.get(number, night)
        yield results.Meeting(tuple(sides), scores, tuple(winners), number, night, sit_out)


def _score(
    totals: list[int], winners: list[int], sets: list[int], *, sides: int
) -> results.GameScore:
    if len(totals) == sides:
        return results.GameScore(tuple(totals), tuple(winners), tuple(sets))
    result = game_result(totals, winners, sides)
    return results.GameScore(result.points, result.winners, fold(sets, sides))


def _adjustments(stage: Stage, nights: dict[int, date | None]) -> tuple[results.Adjustment, ...]:
    rows = stage.adjustments.values_list("entry_id", "points", "reason", "round_number")
    return tuple(
        results.Adjustment(entry, points, reason, number, nights.get(number))
        for entry, points, reason, number in rows
    )
