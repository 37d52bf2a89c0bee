"""Opens and removes a consolation as its main bracket's settings ask, and leaves pairs out."""

from collections.abc import Collection, Sequence

from leagues.competitions.services.stages import consolation_of, how_it_is_played
from leagues.core.log import listed, log
from leagues.core.refusals import NeedsReset
from leagues.core.writes import competition_write, save_fields
from leagues.formats.consolation import Takes, check_single
from leagues.knockouts import queries
from leagues.knockouts.advancing import advance_bracket
from leagues.knockouts.consolation.queries import NAME, candidates, flight_seeds
from leagues.matches.queries import list_matches
from leagues.matches.services.rounds import discard_empty_nights, games_set_aside
from leagues.models import Entry, Match, MatchSide, Stage, StageEntry
from scoring.actors import Actor
from scoring.engine import Refusal


def set_left_out(main: Stage, entries: Collection[Entry], *, by: Actor) -> None:
    """Leave these out of the consolation, and let anyone else back in.

    Their results in it stand, and each match that they would have played is a walkover.
    """
    competition = main.competition
    with competition_write(competition, reload=main):
        if not queries.settings_of(main).consolation:
            raise Refusal(f"{competition} has no consolation. Choose one first.")
        could, before = candidates(main), queries.left_out(main)
        if stranger := next((entry for entry in entries if entry not in could), None):
            raise Refusal(f"{stranger} has no place in the consolation to give up.")
        numbers = sorted({entry.number for entry in entries})
        save_fields(main, options=main.options | {"left_out": numbers})
        if going := [entry for entry in entries if entry.number not in before]:
            log(competition, by, "Left ", *listed(going), " out of the consolation.")
        if back := [entry for entry in could if entry.number in set(before) - set(numbers)]:
            log(competition, by, "Let ", *listed(back), " back into the consolation.")
        advance_bracket(main, by=by)


def check_takes(main: Stage) -> None:
    """Refuse a choice that no size of field would allow."""
    takes = queries.settings_of(main).consolation
    if takes is Takes.FIRST_LOSERS:
        check_single(double=main.handler.is_double)
    if takes is Takes.MISSED_CUT and not queries.earlier_stage(main):
        raise Refusal(f"Everyone is in {main}, so nobody misses the cut.")


def open_consolation(main: Stage, *, by: Actor) -> None:
    """Add the stage if the started `main` asks for one. Advancing `main` then makes its matches."""
    takes, competition = queries.settings_of(main).consolation, main.competition
    if takes is None or consolation_of(competition):
        return
    # An import has made the stage already, with its own name and rules.
    stage, _ = competition.stages.update_or_create(
        format=Stage.Format.CONSOLATION,
        defaults={"status": Stage.Status.RUNNING},
        create_defaults={
            "number": competition.stages.latest("number").number + 1,
            "name": NAME,
            "status": Stage.Status.RUNNING,
            **how_it_is_played(main),
        },
    )
    if takes is Takes.MISSED_CUT:
        seed_flight(stage, flight_seeds(main, queries.load_bracket(main).progress.seeded))
    log(competition, by, f"Started {stage}.")


def remove_consolation(main: Stage, *, by: Actor) -> None:
    """Call it inside `competition_write`. Matches that have begun must be reset first."""
    if (stage := consolation_of(main.competition)) is None:
        return
    uncontested = [MatchSide.State.BYE, MatchSide.State.WITHDRAWN]
    begun = stage.matches.filter(status__in=[Match.Status.PLAYING, Match.Status.FINISHED])
    if matches := list_matches(begun.exclude(sides__state__in=uncontested), with_games=False):
        raise NeedsReset({match.id: match.versus for match in matches})
    log(main.competition, by, f"Removed {stage}.")
    with games_set_aside(stage, stage.matches.all()):
        stage.matches.all().delete()
    stage.delete()
    discard_empty_nights(main.competition)


def follow_reseeding(main: Stage, before: Sequence[int]) -> None:
    """Whoever drops out of the main bracket takes the flight's seed of whoever moves up."""
    stage = consolation_of(main.competition)
    if stage is None or queries.settings_of(main).consolation is not Takes.MISSED_CUT:
        return
    after = queries.load_bracket(main).progress.seeded
    flight, promoted = queries.load_bracket(stage).progress.seeded, set(after) - set(before)
    staying = set(main.places.filter(withdrawn_from=None).values_list("entry", flat=True))
    dropped = iter([entry for entry in before if entry not in after and entry in staying])
    seeds = [next(dropped, None) if entry in promoted else entry for entry in flight]
    seed_flight(stage, [*filter(None, seeds), *dropped])


def seed_flight(stage: Stage, entries: Sequence[int]) -> None:
    """By id, best first. Call it inside `competition_write`, and then advance the bracket."""
    if len(set(entries)) < max(len(entries), 2):
        raise Refusal(f"{stage} needs at least two who miss the cut, each with one seed.")
    stage.places.filter(replaced_by=None).exclude(entry__in=entries).delete()
    StageEntry.objects.bulk_create(
        [StageEntry(stage=stage, entry_id=entry, seed=at) for at, entry in enumerate(entries, 1)],
        update_conflicts=True,
        unique_fields=["stage", "entry"],
        update_fields=["seed"],
    )
