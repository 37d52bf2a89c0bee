"""Seating people on the night: a round's draw, and beginning a round."""

import json
from dataclasses import dataclass
from datetime import date
from hashlib import sha256

from django.db.models import F, Max, Q

from leagues.competitions.queries import draws_of, first_untouched_round
from leagues.competitions.services.attendance import check_in, to_be_drawn
from leagues.core.log import log
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import Draw
from leagues.matches.services import rounds
from leagues.matches.settled import waiting_matches
from leagues.models import Match, Round, Stage
from leagues.models.stages import new_draw_seed
from leagues.nights.handlers import DrawnByRound
from leagues.nights.services.options import set_table_rules
from leagues.sign_ups.services import ask_about_held_places
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.seating import check_table


@dataclass(frozen=True)
class Proposal:
    """A round that is not published yet. With `redraw` it replaces those that have not begun."""

    day: date
    number: int
    draw: Draw
    redraw: bool = False
    # The `results_digest` of what it was drawn from. If empty, that is not checked.
    results: str = ""


def results_digest(drawn_from: dict[str, list[int]]) -> str:
    return sha256(json.dumps(drawn_from, sort_keys=True).encode()).hexdigest()[:16]


def can_draw(stage: Stage) -> bool:
    return stage.handler.draws_rounds and stage.status != Stage.Status.FINISHED


def drawing_handler(stage: Stage) -> DrawnByRound:
    """The stage's handler, or a refusal if no round can be drawn."""
    handler = stage.handler
    if not isinstance(handler, DrawnByRound):
        raise Refusal(f"{stage.get_format_display()} has no rounds to draw on the night.")
    if stage.status == Stage.Status.FINISHED:
        raise Refusal(f"{stage} has finished, so its draw cannot change.")
    return handler


def propose(stage: Stage, day: date, *, redraw: bool = False) -> Proposal:
    """The next round for those who are here. Nothing is saved."""
    handler, number = drawing_handler(stage), _next_number(stage, redraw)
    _check_ready(handler, day, number)
    entrants = to_be_drawn(stage, day)
    if len(entrants) < 2:
        raise Refusal("Too few are here for a table. Check more people in, or add them.")
    results = results_digest(handler.drawn_from(day, number))
    return Proposal(day, number, handler.draw(day, number, entrants), redraw, results)


def publish(stage: Stage, proposal: Proposal, *, whole_night: bool = False, by: Actor) -> Round:
    """Publish a proposal, perhaps changed by hand, and open it unless another is being played.

    With `whole_night`, a rotation's remaining rounds come too. Sending it twice makes one round.
    """
    day, number, draw = proposal.day, proposal.number, proposal.draw
    with competition_write(stage.competition, reload=stage):
        if number != _next_number(stage, proposal.redraw):
            return _already_published(stage, proposal)
        handler = drawing_handler(stage)
        _check_ready(handler, day, number)
        _check_seating(stage, draw, to_be_drawn(stage, day))
        drawn_from = handler.drawn_from(day, number)
        if proposal.results not in {"", results_digest(drawn_from)}:
            raise Refusal("A result has changed since that draw was made. Draw the round again.")
        ask_about_held_places(stage.competition)
        draws = handler.rest_of_night(day, number, draw) if whole_night else [draw]
        drawn = rounds.replace_rounds(stage, number, [(each, day) for each in draws])
        save_fields(drawn[0], drawn_from=drawn_from)
        set_table_rules(stage)
        check_in(stage.competition, day, draw.entrants)
        joining = stage.places.filter(entry__in=draw.entrants, first_round__gt=number)
        joining.update(first_round=number)
        which = f"rounds {number} to {drawn[-1].number}" if drawn[1:] else f"round {number}"
        log(stage.competition, by, f"Drew {which}{' again' if proposal.redraw else ''}.")
        earlier = stage.matches.filter(round__number__lt=number, night__date=day)
        if not earlier.exclude(status=Match.Status.FINISHED).exists():
            begin_round(drawn[0], by=by)
    return drawn[0]


def draw_next_round(stage: Stage, day: date, *, redraw: bool = False, by: Actor) -> Round:
    """Propose and publish in one step, for a caller that has no use for a preview."""
    return publish(stage, propose(stage, day, redraw=redraw), by=by)


def begin_round(round_: Round, *, by: Actor) -> None:
    """Open a round, and close the earlier ones that are over or belong to another night.

    A scheduled one with no result yet is not closed, since that would score its byes and walkovers.
    """
    stage = round_.stage
    with competition_write(stage.competition, reload=stage):
        ask_about_held_places(stage.competition)
        unfinished = stage.matches.exclude(status=Match.Status.FINISHED)
        still_playing = unfinished.filter(night=round_.night).exclude(round=None).values("round")
        earlier = stage.rounds.filter(status=Round.Status.OPEN, number__lt=round_.number)
        if stage.handler.has_schedule:
            played = stage.matches.filter(night=F("round__night"), games__counted=True)
            waiting = earlier.filter(pk__in=waiting_matches(stage).values("round"))
            unplayed = waiting.exclude(night=round_.night).exclude(pk__in=played.values("round"))
            unplayed.update(status=Round.Status.SCHEDULED)
        for over in earlier.filter(~Q(pk__in=still_playing) | ~Q(night=round_.night)):
            rounds.close_round(over, by=by)
        rounds.open_round(round_, by=by)
        set_table_rules(stage)


def take_back(stage: Stage, *, by: Actor) -> None:
    """Delete the rounds that have not begun, as when a night ends early."""
    with competition_write(stage.competition, reload=stage):
        drawing_handler(stage)
        number = first_untouched_round(stage)
        if stage.rounds.filter(number__gte=number).exists():
            rounds.replace_rounds(stage, number, [])
            log(stage.competition, by, f"Took back the draw from round {number} on.")


def shuffle(stage: Stage) -> None:
    """Take a new seed, for a different draw."""
    with competition_write(stage.competition):
        save_fields(stage, draw_seed=new_draw_seed())


def _next_number(stage: Stage, redraw: bool) -> int:
    if redraw:
        return first_untouched_round(stage)
    return int(stage.rounds.aggregate(last=Max("number"))["last"] or 0) + 1


def _check_ready(handler: DrawnByRound, day: date, number: int) -> None:
    if handler.draws_ahead:
        return
    if match := handler.blocking_matches(day, number).select_related("round", "table").first():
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
        if stage.handler.fixed_opponents and sizes != [1, 1]:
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
