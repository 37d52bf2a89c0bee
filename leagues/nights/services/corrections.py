"""A result has changed after a round or a bracket was drawn from it: what that means."""

from dataclasses import dataclass

from leagues.competitions.queries import draws_of, first_untouched_round
from leagues.core.log import log
from leagues.core.writes import competition_write, save_fields
from leagues.formats.draw import Draw, Seating
from leagues.knockouts.corrected_seeds import corrected_seeds, remember_table
from leagues.knockouts.queries import field_of
from leagues.matches.queries import list_matches
from leagues.matches.settled import started_matches
from leagues.models import Match, Round, Stage
from leagues.nights.services.draws import can_draw, drawing_handler, results_digest
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted, listed

_MOST_NAMED = 6


@dataclass(frozen=True)
class CorrectedDraw:
    stage: Stage
    round: Round | None  # None for a bracket's seeds.
    words: str
    can_redraw: bool
    # The `results_digest` of the results as they are now.
    results: str

    @property
    def desk_url(self) -> str:
        night = f"?night={self.round.night.date}" if self.round else ""
        return self.stage.competition.url("manage") + night


def corrected_draw(stage: Stage) -> CorrectedDraw | None:
    return _corrected_bracket(stage) if stage.handler.is_bracket else _corrected_round(stage)


def _corrected_bracket(stage: Stage) -> CorrectedDraw | None:
    if not (now := corrected_seeds(stage)):
        return None
    field = field_of(stage)
    seeds = [f"{e} as seed {at + 1}" for at, e in enumerate(now) if field[at : at + 1] != [e]]
    seeds += [f"no place for {entry}" for entry in field if entry not in now]
    words = (
        f"The standings changed after {stage} was seeded from them. "
        f"Seeded now, it would have {_some(seeds, 'more change')}."
    )
    if begun := started_matches(stage).exists():
        words += " Play has begun, so reseeding resets any match whose sides change."
    digest = results_digest({"seeds": [entry.number for entry in now]})
    return CorrectedDraw(stage, None, words, not begun, digest)


def _corrected_round(stage: Stage) -> CorrectedDraw | None:
    """The latest round, while it is still to finish, if today's results would seat it otherwise."""
    round_ = stage.rounds.select_related("night").last() if can_draw(stage) else None
    if not (round_ and round_.drawn_from) or round_.status == Round.Status.CLOSED:
        return None
    handler, day, number = drawing_handler(stage), round_.night.date, round_.number
    now = handler.drawn_from(day, number)
    numbers = [int(match) for match, then in round_.drawn_from.items() if now.get(match) != then]
    if not (numbers and round_.matches.exclude(status=Match.Status.FINISHED).exists()):
        return None
    changed = list_matches(stage.matches.filter(number__in=numbers), with_games=False)
    which = f"The result of {changed[0].title}" if len(changed) == 1 else f"{len(numbers)} results"
    words, unplayed = [f"{which} changed after {round_} was drawn."], True
    if waiting := next(iter(list_matches(handler.blocking_matches(day, number))), None):
        state = "is disputed" if waiting.finished else "has no result now"
        words.append(f"{waiting.title} {state}, so settle that first.")
    elif seating := _other_seating(stage, round_):
        words.append(f"Drawn now, it would have {seating}.")
    else:
        return None
    if first_untouched_round(stage) > number:
        words.append(f"{round_} has begun, so its seating stays.")
        unplayed = False
    can_redraw = unplayed and not waiting
    return CorrectedDraw(stage, round_, " ".join(words), can_redraw, results_digest(now))


def keep_draw(stage: Stage, results: str = "", *, by: Actor) -> None:
    """Let the seating stand. `results` is that of the `CorrectedDraw` that the organiser read."""
    with competition_write(stage.competition, reload=stage):
        if (corrected := corrected_draw(stage)) is None:
            return
        if results not in {"", corrected.results}:
            raise Refusal("Another result has changed since you looked. Read what it means first.")
        if round_ := corrected.round:
            now = drawing_handler(stage).drawn_from(round_.night.date, round_.number)
            save_fields(round_, drawn_from=now)
        else:
            remember_table(stage)
        log(stage.competition, by, f"Kept the draw of {round_ or stage} after a result changed.")


def _other_seating(stage: Stage, round_: Round) -> str:
    """How the same people would sit if they were drawn now, or "" if just as they do."""
    [published] = draws_of(stage.rounds.filter(pk=round_.pk)) or [Draw(())]
    handler = drawing_handler(stage)
    try:
        fresh = handler.draw(round_.night.date, round_.number, list(published.entrants))
    except Refusal:  # Too few are left for a table.
        return ""
    names = dict(stage.competition.entries.values_list("pk", "name"))

    def where(at: int) -> str:
        """Only who meets whom matters between fixed opponents."""
        return "" if handler.fixed_opponents else f" at table {at + 1}"

    def meeting(at: int, table: Seating) -> object:
        return where(at), frozenset(map(frozenset, table))

    as_published = {meeting(at, table) for at, table in enumerate(published.tables)}
    tables = [
        " v ".join(" & ".join(name for entry, name in names.items() if entry in side) for side in t)
        + where(at)
        for at, t in enumerate(fresh.tables)
        if meeting(at, t) not in as_published
    ]
    if set(fresh.out) != set(published.out) and fresh.out:
        tables.insert(0, f"no game for {listed(names[entry] for entry in fresh.out)}")
    return _some(tables, "more table change")


def _some(changes: list[str], noun: str) -> str:
    named, more = changes[:_MOST_NAMED], len(changes[_MOST_NAMED:])
    return "; ".join([*named, f"and {counted(more, noun)}"] if more else named)
