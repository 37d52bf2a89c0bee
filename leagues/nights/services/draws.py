"""Pairs a Swiss round from the standings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from random import Random

from django.db.models import Max, QuerySet

from leagues.competitions.queries import draws_of, first_untouched_round
from leagues.competitions.services.attendance import check_in, to_be_drawn
from leagues.competitions.services.pinning import pins_of
from leagues.core.log import log
from leagues.core.writes import competition_write
from leagues.formats.draw import Draw
from leagues.formats.pins import move_tables
from leagues.formats.progressive import Progressive
from leagues.formats.rotation import Rotation
from leagues.formats.swiss import swiss_round
from leagues.matches.services.rounds import replace_rounds
from leagues.models import Match, Round, Stage
from leagues.models.stages import new_draw_seed
from leagues.nights.services.options import options_of, table_shape
from leagues.nights.services.turnover import begin_round
from leagues.standings.queries import standings_for
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.seating import check_table


def pair_swiss(stage: Stage, entrants: list[int], played: list[Draw]) -> Draw:
    """Those level in the table are ordered by seed, and those with no seed by lot."""
    rows = {row.entry: row for row in standings_for(stage).rows}
    seeds = dict(stage.places.exclude(seed=None).values_list("entry", "seed"))
    by_lot = Random(stage.draw_seed).sample(sorted(entrants), len(entrants))

    def standing(entry: int) -> tuple[float, int, bool, int]:
        return -rows[entry].score, rows[entry].rank, entry not in seeds, seeds.get(entry) or 0

    # Doubled, so that half a win for a draw is a whole number.
    scores = {entry: round(2 * rows[entry].score) for entry in sorted(by_lot, key=standing)}
    return swiss_round(scores, played)


Format = Stage.Format

# Formats that pair whole entries from the results so far: (stage, entrants, rounds played).
PAIRERS: dict[str, Callable[[Stage, list[int], list[Draw]], Draw]] = {Format.SWISS: pair_swiss}

_REMEMBERED_ROUNDS = 40


@dataclass(frozen=True)
class Proposal:
    """A round that is not published yet. With `redraw` it replaces those that have not begun."""

    day: date
    number: int
    draw: Draw
    redraw: bool = False


def is_drawn_on_the_night(stage: Stage) -> bool:
    return stage.format in {Format.ROTATION, Format.PROGRESSIVE, *PAIRERS}


def propose(stage: Stage, day: date, *, redraw: bool = False) -> Proposal:
    """The next round for those who are here. Nothing is saved."""
    number = _next_number(stage, redraw)
    _check_ready(stage, day, number)
    entrants, earlier = to_be_drawn(stage, day), stage.rounds.filter(number__lt=number)
    if len(entrants) < 2:
        raise Refusal("Too few are here for a table. Check more people in, or add them.")
    if stage.format == Format.ROTATION:
        draw = _rotation(stage, day, entrants, number)[0]
    elif stage.format == Format.PROGRESSIVE:
        seed, keep_pairs = stage.draw_seed + number, options_of(stage).keep_pairs
        party = Progressive(seed, table_shape(stage), keep_pairs, pins_of(stage))
        draw = party.draw(entrants, draws_of(earlier.filter(night__date=day), winners_first=True))
    else:
        paired = PAIRERS[stage.format](stage, entrants, draws_of(earlier))
        draw = move_tables(paired, pins_of(stage))
    return Proposal(day, number, draw, redraw)


def publish(stage: Stage, proposal: Proposal, *, whole_night: bool = False, by: Actor) -> Round:
    """Publish a proposal, perhaps changed by hand, and open it unless another is being played.

    With `whole_night`, a rotation's remaining rounds come too. Sending it twice makes one round.
    """
    day, number, draw = proposal.day, proposal.number, proposal.draw
    with competition_write(stage.competition):
        stage.refresh_from_db()
        if number != _next_number(stage, proposal.redraw):
            return _already_published(stage, proposal)
        _check_ready(stage, day, number)
        _check_seating(stage, draw, to_be_drawn(stage, day))
        draws = [draw]
        if whole_night and rounds_left(stage, day, number) > 1:
            draws = _rotation(stage, day, list(draw.entrants), number, first=draw)
        rounds = replace_rounds(stage, number, [(each, day) for each in draws])
        check_in(stage.competition, day, draw.entrants)
        joining = stage.places.filter(entry__in=draw.entrants, first_round__gt=number)
        joining.update(first_round=number)
        which = f"rounds {number} to {rounds[-1].number}" if rounds[1:] else f"round {number}"
        log(stage.competition, by, f"Drew {which}{' again' if proposal.redraw else ''}.")
        if not _unfinished(stage, number).filter(night__date=day).exists():
            begin_round(rounds[0], by=by)
    return rounds[0]


def draw_next_round(stage: Stage, day: date, *, by: Actor) -> Round:
    """Propose and publish in one step, for a caller that has no use for a preview."""
    return publish(stage, propose(stage, day), by=by)


def take_back(stage: Stage, *, by: Actor) -> None:
    """Delete the rounds that have not begun, as when a night ends early."""
    with competition_write(stage.competition):
        stage.refresh_from_db()
        _check_drawn_here(stage)
        number = first_untouched_round(stage)
        if stage.rounds.filter(number__gte=number).exists():
            replace_rounds(stage, number, [])
            log(stage.competition, by, f"Took back the draw from round {number} on.")


def shuffle(stage: Stage) -> None:
    """Take a new seed, for a different draw."""
    with competition_write(stage.competition):
        stage.draw_seed = new_draw_seed()
        stage.save(update_fields=["draw_seed"])


def rounds_left(stage: Stage, day: date, number: int) -> int:
    """How many of the night's rounds can be drawn at once, counting from round `number`."""
    if stage.format != Format.ROTATION:
        return 1
    played = stage.rounds.filter(night__date=day, number__lt=number).count()
    return max(options_of(stage).rounds - played, 1)


def _rotation(
    stage: Stage, day: date, players: list[int], number: int, first: Draw | None = None
) -> list[Draw]:
    """The rest of the night from round `number`, which is `first` if that is settled."""
    earlier = stage.rounds.filter(number__lt=number, number__gte=number - _REMEMBERED_ROUNDS)
    # Partners are remembered from night to night, but a visitor owes no sit-outs from before.
    played = [replace(draw, out=()) for draw in draws_of(earlier.exclude(night__date=day))]
    settled = [first] if first else []
    played += [*draws_of(earlier.filter(night__date=day)), *settled]
    chart = Rotation(stage.draw_seed, table_shape(stage), options_of(stage).spare, pins_of(stage))
    return [*settled, *chart.draw(players, rounds_left(stage, day, number) - len(settled), played)]


def _next_number(stage: Stage, redraw: bool) -> int:
    if redraw:
        return first_untouched_round(stage)
    return int(stage.rounds.aggregate(last=Max("number"))["last"] or 0) + 1


def _unfinished(stage: Stage, before: int) -> QuerySet[Match]:
    return stage.matches.filter(round__number__lt=before).exclude(status=Match.Status.FINISHED)


def _check_drawn_here(stage: Stage) -> None:
    if not is_drawn_on_the_night(stage):
        raise Refusal(f"{stage.get_format_display()} has no rounds to draw on the night.")
    if stage.status == Stage.Status.FINISHED:
        raise Refusal(f"{stage} has finished, so its draw cannot change.")


def _check_ready(stage: Stage, day: date, number: int) -> None:
    _check_drawn_here(stage)
    if stage.format == Format.ROTATION:
        return
    disputed = stage.matches.filter(confirmation=Match.Confirmation.DISPUTED)
    unsettled = _unfinished(stage, number) | disputed
    if stage.format == Format.PROGRESSIVE:
        unsettled = unsettled.filter(night__date=day)
    if match := unsettled.select_related("round", "table").first():
        state = "is disputed" if match.finished else "has no result yet"
        raise Refusal(
            f"The next round depends on who won, and {match.round}, {match.table} {state}."
        )


def _check_seating(stage: Stage, draw: Draw, here: list[int]) -> None:
    if sorted(draw.entrants) != sorted(here):
        raise Refusal("Who is here has changed since that draw was made. Draw the round again.")
    if not draw.tables:
        raise Refusal("A round needs at least one table.")
    for table in draw.tables:
        sizes = list(map(len, table))
        if stage.format in PAIRERS and sizes != [1, 1]:
            raise Refusal("Each table needs exactly two sides.")
        # Under called partners everyone gets a column of their own, however they were drawn.
        rules = stage.rule_set.model_copy(update={"partners": "fixed"})
        check_table(rules, sizes)


def _already_published(stage: Stage, proposal: Proposal) -> Round:
    def unordered(draw: Draw) -> object:
        return [[set(side) for side in table] for table in draw.tables], set(draw.out)

    same_number = stage.rounds.filter(number=proposal.number)
    if list(map(unordered, draws_of(same_number))) != [unordered(proposal.draw)]:
        raise Refusal("The night has moved on since that draw was made, so it was not published.")
    return same_number.get()
