"""Load all that a stage's standings are computed from, as the values that `ranking` takes."""

from dataclasses import dataclass
from datetime import date

from leagues.models import MatchSide, Round, Stage
from leagues.ranking import results
from leagues.services.listings import ListedMatch, list_matches

# Here a round without a table is sitting out; elsewhere it is a bye.
SITTING_OUT = (Stage.Format.ROTATION, Stage.Format.PROGRESSIVE)


@dataclass(frozen=True, slots=True)
class StageRecord:
    results: results.Results
    matches: list[ListedMatch]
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
    matches = list_matches(stage.matches.all())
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
            meetings=tuple(_meeting(match, stage.format in SITTING_OUT) for match in matches),
            rounds=rounds,
            adjustments=_adjustments(stage, {turn.number: turn.night for turn in rounds}),
            night_totals=tuple(
                results.NightTotal(*total)
                for total in stage.night_totals.values_list("entry_id", "night__date", "points")
            ),
            decisions=tuple(
                tuple(by_number[number] for number in order if number in by_number)
                for order in stage.tie_decisions
            ),
        ),
        matches=matches,
        names={place.entry_id: place.entry__name for place in places},
        numbers={place.entry_id: place.entry__number for place in places},
        replacements={
            place.entry_id: place.replaced_by__name for place in places if place.replaced_by__name
        },
    )


def _meeting(match: ListedMatch, sit_out: bool) -> results.Meeting:
    sides = tuple(
        results.Side(
            side.entry_ids,
            forfeited=side.state == MatchSide.State.FORFEIT,
            withdrawn=side.state == MatchSide.State.WITHDRAWN,
        )
        for side in match.sides
        if side.state != MatchSide.State.BYE or not match.is_bye
    )
    winners = tuple(index for index, side in enumerate(match.sides) if side.won)
    return results.Meeting(
        sides=sides,
        games=tuple(
            results.GameScore(game.points, game.winners, game.sets)
            for game in match.games
            if game.counted
        ),
        winners=winners if match.finished else (),
        round=match.round,
        night=match.scheduled_for,
        sit_out=sit_out,
    )


def _adjustments(stage: Stage, nights: dict[int, date | None]) -> tuple[results.Adjustment, ...]:
    rows = stage.adjustments.values_list("entry_id", "points", "reason", "round_number")
    return tuple(
        results.Adjustment(entry, points, reason, number, nights.get(number))
        for entry, points, reason, number in rows
    )
