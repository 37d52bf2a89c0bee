"""What a director does: draw partners, deal pools, and set up, seed and start a knockout."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from random import SystemRandom
from string import ascii_uppercase

from django.db.models import Q

from leagues.competitions.queries import first_untouched_round
from leagues.competitions.services.attendance import check_in, ticks, to_be_drawn
from leagues.competitions.services.entries import add_entries
from leagues.competitions.services.schedule import Plan, make_schedule
from leagues.competitions.services.stages import add_playoff_stage, check_games
from leagues.core.agreeing import check_agreed
from leagues.core.day import planned_date
from leagues.core.log import listed, log
from leagues.core.rosters import Roster
from leagues.core.tonight import tonights_date
from leagues.core.writes import competition_write, save_fields
from leagues.formats.round_robin import snake_pools
from leagues.knockouts import queries
from leagues.knockouts.advancing import advance_bracket, apply_final_settings, write_matches
from leagues.knockouts.consolation import services as consolation
from leagues.knockouts.corrected_seeds import remember_table
from leagues.matches.services.rounds import night_on, replace_rounds
from leagues.matches.settled import rounds_gone_by, settled_matches
from leagues.models import Competition, Entry, Match, Round, Stage, StageEntry
from leagues.sign_ups.services import ask_about_held_places
from leagues.standings.queries import standings_for
from scoring.actors import Actor
from scoring.engine import Refusal, resolve_rules

Format = Stage.Format


def add_playoffs(competition: Competition, *, by: Actor) -> Stage:
    """A knockout to follow the season, played by the same rules."""
    with competition_write(competition):
        if existing := queries.knockout_of(competition):
            return existing
        if not queries.can_have_playoffs(competition):
            raise Refusal(f"Partners change in {competition}, so it cannot end in playoffs.")
        log(competition, by, "Added playoffs.")
        return add_playoff_stage(competition.stages.latest("number"))


def remove_playoffs(stage: Stage, *, by: Actor) -> None:
    with competition_write(stage.competition, reload=stage):
        if stage.status != Stage.Status.PLANNED or not queries.earlier_stage(stage):
            raise Refusal("Only playoffs that have not started can be removed.")
        log(stage.competition, by, f"Removed {stage}.")
        stage.delete()


def set_knockout(
    stage: Stage, settings: queries.KnockoutSettings, *, double: bool | None = None, by: Actor
) -> None:
    """These can change during play too. Matches that keep their place keep their results."""
    check_games(settings.final_games or 1)
    if settings.final_target:
        resolve_rules(stage.rule_set, {"target": settings.final_target})
    with _replanning(stage, by):
        old, was = queries.settings_of(stage), stage.format
        if settings.half_winners and not old.half_winners and not queries.follows_halves(stage):
            raise Refusal("Tick “Also rank each half of the season” under Season › Settings first.")
        if double is not None:
            stage.format = Format.DOUBLE_ELIMINATION if double else Format.SINGLE_ELIMINATION
        stage.options["knockout"] = settings.model_dump(mode="json")
        stage.save(update_fields=["format", "options"])
        consolation.check_takes(stage)
        if settings.consolation != old.consolation:
            consolation.remove_consolation(stage, by=by)
        if (settings.qualifiers, settings.half_winners) != (old.qualifiers, old.half_winners):
            _forget_seeds(stage)
        changed = [name for name, value in settings if getattr(old, name) != value]
        if changed := changed + ["format"] * (stage.format != was):
            log(stage.competition, by, f"Changed {stage} ({', '.join(changed).replace('_', ' ')}).")


def set_seeds(stage: Stage, entries: Sequence[Entry], *, by: Actor) -> None:
    """Seed these, best first, before the start or during play. Anyone else has no seed."""
    with _replanning(stage, by):
        _write_seeds(stage, entries)
        log(stage.competition, by, f"Seeded {stage}: ", *listed(list(entries)), ".")


def order_seeds(stage: Stage, how: str, *, by: Actor) -> None:
    """Seed those who go through, before the start: by "standings", or one of `queries.ORDERS`."""
    with competition_write(stage.competition, reload=stage):
        if stage.status != Stage.Status.PLANNED:
            raise Refusal("The bracket has started, so change its seeds by hand.")
        if how == "standings":
            seed_from_standings(stage, by=by)
        elif how in queries.ORDERS:
            _check_no_tie(stage)
            set_seeds(stage, queries.in_order(queries.field_of(stage), how), by=by)
        else:
            raise Refusal("Choose how to seed them.")


def decide_cut(
    stage: Stage, level: Collection[int], through: Collection[int], *, by: Actor
) -> None:
    """Of the entries that are `level` for the last place, say who goes `through`, by number."""
    with competition_write(stage.competition, reload=stage):
        if (qualifiers := queries.qualifiers_of(stage)) is None:
            raise Refusal(
                f"The seeds of {stage} no longer follow the standings, so there is no tie."
            )
        qualifiers.decide(level, through, by=by)


def seed_from_standings(stage: Stage, *, by: Actor) -> None:
    """Let the seeds follow the earlier stage's table again, until the start."""
    with competition_write(stage.competition, reload=stage):
        _forget_seeds(stage)
        log(stage.competition, by, f"Seeded {stage} from the standings.")


def start_bracket(
    stage: Stage, *, by: Actor, day: date | None = None, previewed: Sequence[int] | None = None
) -> None:
    """Make the matches and call the first to their tables. A second call changes nothing.

    `previewed` is the entry ids that the director saw, in seed order.
    """
    competition = stage.competition
    with competition_write(competition, reload=stage):
        if stage.status != Stage.Status.PLANNED:
            return
        _check_no_tie(stage)
        entries = queries.field_of(stage)
        if previewed is not None and list(previewed) != [entry.pk for entry in entries]:
            raise Refusal("The seeds have changed since that preview. Look again, then start.")
        plan = queries.plan_for(stage, len(entries))
        ask_about_held_places(competition)
        if earlier := queries.earlier_stage(stage):
            _finish(earlier)
        _write_seeds(stage, entries)
        night = night_on(competition, day or planned_date(stage) or tonights_date(competition.club))
        write_matches(stage, plan, night, {})
        options = stage.options | {"withdrawals": []}
        save_fields(stage, status=Stage.Status.RUNNING, options=options)
        remember_table(stage)
        log(competition, by, f"Started {stage} with {len(entries)} in the bracket.")
        apply_final_settings(stage, plan)
        consolation.open_consolation(stage, by=by)
        advance_bracket(stage, by=by)


def draw_partners(competition: Competition, names: Sequence[str], *, by: Actor) -> list[Entry]:
    """Pair these people at random and enter the pairs."""
    if competition.entry_kind != Competition.EntryKind.PARTNERSHIP:
        raise Refusal(f"{competition} is not played in pairs, so there are no partners to draw.")
    if len(names) % 2:
        raise Refusal(f"{len(names)} players leave one without a partner. Add or take out a name.")
    shuffled = SystemRandom().sample(names, len(names))
    rosters = [Roster(pair) for pair in zip(shuffled[::2], shuffled[1::2], strict=True)]
    with competition_write(competition):
        entries = add_entries(competition, rosters, by=by)
        log(competition, by, f"Drew partners blind for {len(names)} players.")
        today = tonights_date(competition.club)
        # Check them in only if check-in is in use: the first tick marks everyone else as away.
        if any(ticks(competition, today).values()):
            check_in(competition, today, [entry.pk for entry in entries])
    return entries


def deal_pools(seeded: Sequence[Entry], count: int) -> dict[str, list[Entry]]:
    """Snake the entries, best first, into pools named Pool A, Pool B and so on."""
    pools = snake_pools(range(len(seeded)), count)
    labels = ascii_uppercase if count <= len(ascii_uppercase) else range(1, count + 1)
    return {
        f"Pool {label}": [seeded[at] for at in pool]
        for label, pool in zip(labels, pools, strict=False)
    }


def start_pools(stage: Stage, seeded: Sequence[int], count: int, *, day: date, by: Actor) -> None:
    """Deal those who are here, given by id, into pools, and put every round on one day.

    Anyone who is not here counts as withdrawn, and can be brought back.
    """
    competition = stage.competition
    with competition_write(competition, reload=stage):
        if first_untouched_round(stage) > 1 or settled_matches(stage).exists():
            raise Refusal("Play has begun, so the pools stay. Change one under Who plays.")
        if sorted(seeded) != sorted(to_be_drawn(stage, tonights_date(competition.club))):
            raise Refusal("Who is here has changed since that preview. Look again, then start.")
        ask_about_held_places(competition)
        if stage.handler.deals_pools() and stage.status != Stage.Status.PLANNED:
            check_agreed(
                "The pools have already been dealt. These replace them, so opponents and tables "
                "change.",
                "Deal the pools again?",
            )
        replace_rounds(stage, 1, [])
        entries = competition.entries.in_bulk(seeded)
        pools = deal_pools([entries[entry] for entry in seeded], count)
        pool_of = {entry.pk: name for name, pool in pools.items() for entry in pool}
        seeds = {entry: seed for seed, entry in enumerate(seeded, start=1)}
        smallest = next(reversed(pools))
        places = list(stage.places.all())
        for place in places:
            place.seed = seeds.get(place.entry_id)
            place.pool = pool_of.get(place.entry_id, smallest)
            place.withdrawn_from = None if place.seed else 1
        stage.places.bulk_update(places, ["seed", "pool", "withdrawn_from"])
        log(competition, by, "Dealt the pools.")
        make_schedule(stage, Plan(first_night=day, rounds_a_night=None), by=by)


@contextmanager
def _replanning(stage: Stage, by: Actor) -> Iterator[None]:
    """Around a change to the seeds or settings, which may give the bracket another plan."""
    with competition_write(stage.competition, reload=stage):
        if stage.status == Stage.Status.PLANNED:
            yield
            return
        before = queries.load_bracket(stage)
        old = before.progress.plan
        yield
        new = queries.plan_for(stage, queries.seed_count(stage))
        if new.shape != old.shape:
            kept = {old.numbered[number].spot: m.pk for number, m in before.matches.items()}
            write_matches(stage, new, stage.rounds.latest("number").night, kept)
        apply_final_settings(stage, new)
        consolation.follow_reseeding(stage, before.progress.seeded)
        consolation.open_consolation(stage, by=by)
        advance_bracket(stage, by=by)


def _check_no_tie(stage: Stage) -> None:
    if qualifiers := queries.qualifiers_of(stage):
        qualifiers.check_decided()


def _write_seeds(stage: Stage, entries: Sequence[Entry]) -> None:
    seeds = {entry.pk: seed for seed, entry in enumerate(entries, start=1)}
    if len(seeds) != len(entries) or not set(entries) <= set(queries.candidates(stage)):
        raise Refusal(f"Each seed must be someone different who is playing in {stage.competition}.")
    queries.plan_for(stage, len(seeds))
    _forget_seeds(stage)
    stage.places.update(seed=None)
    StageEntry.objects.bulk_create(
        [StageEntry(stage=stage, entry_id=entry, seed=seed) for entry, seed in seeds.items()],
        update_conflicts=True,
        unique_fields=["stage", "entry"],
        update_fields=["seed"],
    )


def _forget_seeds(stage: Stage) -> None:
    if stage.status == Stage.Status.PLANNED and queries.earlier_stage(stage):
        stage.places.all().delete()


def _finish(earlier: Stage) -> None:
    if playing := earlier.matches.filter(status=Match.Status.PLAYING).first():
        raise Refusal(f"{playing} of {earlier} is still being played. Wait for it, or reset it.")
    # Rounds go by only while a stage is running, so those that have are closed for good.
    # One that is open but unplayed is not: that would score its byes, after the seeding.
    played = Q(status=Round.Status.OPEN, number__in=standings_for(earlier).rounds)
    earlier.rounds.filter(played | Q(pk__in=rounds_gone_by(earlier))).update(
        status=Round.Status.CLOSED
    )
    earlier.rounds.filter(status=Round.Status.OPEN).update(status=Round.Status.SCHEDULED)
    save_fields(earlier, status=Stage.Status.FINISHED)
