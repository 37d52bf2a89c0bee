"""Importing a roster. It adds people and fills in blanks; it never overwrites."""

from dataclasses import dataclass, replace

from leagues.clubs.services.players import find_or_add_partnerships
from leagues.competitions.services.stages import current_stage
from leagues.core.names import name_key
from leagues.files.reading.name_matching import Entrant
from leagues.files.reading.records import BadRow, Person, RosterRecord, check_distinct
from leagues.files.services.job import IMPORTED_BEFORE, Job, fingerprint
from leagues.files.services.report import Effect
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Stage, StageEntry
from scoring.engine import Refusal


@dataclass
class _Listing:
    """A row, and who it turned out to be."""

    record: RosterRecord
    mark: str
    people: list[Person]
    entrants: list[Entrant]
    is_new: bool


def import_roster(job: Job) -> None:
    records = job.report.reading.contents.roster
    alone = (r.people[0].name for r in records if not r.team and len(r.people) == 1)
    job.names.detect_joined_names(alone)
    records = [_with_partners(job, record) for record in records]
    if job.decides_kind and not job.names.ranks_players:
        job.names.ranks_players = all(not r.team and len(r.people) == 1 for r in records)
    listings = []
    seen: set[object] = set()
    for record in records:
        mark = fingerprint(replace(record, row=0))
        if mark in job.journal.earlier:
            job.add_line(record.row, Effect.ALREADY, _text(record), IMPORTED_BEFORE)
            continue
        try:
            listings.append(_identify(job, record, mark, seen))
        except BadRow as why:
            job.add_line(record.row, Effect.PROBLEM, _text(record), str(why))
    job.save_people()
    pairs = [[job.players[p.name] for p in one.people] for one in listings if len(one.people) == 2]
    find_or_add_partnerships(job.club, [(first, second) for first, second in pairs])
    placed = _place(job, current_stage(job.competition), listings) if job.competition else set()
    for listing in listings:
        _finish(job, listing, listing.record.row in placed)


def _with_partners(job: Job, record: RosterRecord) -> RosterRecord:
    """Read "Ann & Bob" in a column of names as a pair."""
    if record.team and not record.people:
        names = job.names.players_in(record.team) if job.names.ranks_players else []
        return replace(record, team="", people=tuple(map(Person, names))) if names else record
    if len(record.people) == 1 and (names := job.names.players_in(record.people[0].name)):
        first = replace(record.people[0], name=names[0])
        return replace(record, people=(first, *map(Person, names[1:])))
    return record


def _identify(job: Job, record: RosterRecord, mark: str, seen: set[object]) -> _Listing:
    known = len(job.names.person.new), len(job.names.entrants)
    people = [replace(person, name=job.names.player(person.name)) for person in record.people]
    names = [person.name for person in people]
    check_distinct(names)
    if (who := (name_key(record.team), frozenset(names))) in seen:
        job.report.note(
            f"{_text(record)} is listed twice. If these are two people, add an initial."
        )
    seen.add(who)
    entrants = []
    if job.competition is None:
        if record.team or record.division or record.seed:
            job.report.note("Team names, divisions and seeds are kept only in a competition.")
    elif job.names.ranks_players:
        entrants = [job.names.entrant("", [name]) for name in names]
    elif record.team or len(names) > 1:
        entrants = [job.names.entrant(record.team, names)]
        if why := job.entry_problem(entrants[0]):
            raise BadRow(why)
        if names and set(names) != set(entrants[0].players):
            job.report.note(f"{entrants[0]} keeps the players it has. Change them on Who plays.")
    else:
        job.report.note(
            f"Single players join the club but not {job.competition}, which is for pairs or "
            "teams. If these are teams' names, give that column the meaning “team”."
        )
    is_new = known != (len(job.names.person.new), len(job.names.entrants))
    return _Listing(record, mark, people, entrants, is_new)


def _place(job: Job, stage: Stage, listings: list[_Listing]) -> set[int]:
    """Enter the newcomers, and give a division or seed to those without. Returns their rows."""
    places = {place.entry_id: place for place in stage.places.all()}
    entered = set(job.report.new_entries)
    first_round = first_unplayed_round(stage) if stage.handler.has_draw else 1
    new, rows = [], set()
    for listing in listings:
        pool, seed = listing.record.division, listing.record.seed
        for entrant in listing.entrants:
            assert entrant.id is not None
            if entrant.id not in places and str(entrant) in entered:
                places[entrant.id] = StageEntry(
                    stage=stage, entry_id=entrant.id, pool=pool, seed=seed, first_round=first_round
                )
                new.append(places[entrant.id])
            elif (old := places.get(entrant.id)) and old.pk:
                changed = job.journal.set(old, pool=old.pool or pool, seed=old.seed or seed)
                if changed:
                    rows.add(listing.record.row)
    if (new or rows) and stage.status == Stage.Status.FINISHED:
        raise Refusal(f"{stage} has finished, so who played in it cannot change.")
    job.add_to_stage(stage, new)
    if rows and not new:
        stage.handler.after_field_changed(job.by)
    return rows


def _finish(job: Job, listing: _Listing, changed: bool) -> None:
    kept = []
    for person in listing.people:
        player = job.players[person.name]
        email, phone = player.email or person.email, player.phone or person.phone
        changed |= job.journal.set(player, email=email, phone=phone)
        if person.email.lower() not in {"", email.lower()} or person.phone not in {"", phone}:
            kept.append(f"{player} keeps the contact details that the club has.")
    effect = Effect.ADDED if listing.is_new else Effect.CHANGED if changed else Effect.ALREADY
    if effect is not Effect.ALREADY:
        job.journal.fingerprints.append(listing.mark)
    record = replace(listing.record, people=tuple(listing.people))
    job.add_line(record.row, effect, _text(record), " ".join(kept))


def _text(record: RosterRecord) -> str:
    people = " & ".join(
        f"{person.name} ({contact})"
        if (contact := ", ".join(filter(None, [person.email, person.phone])))
        else person.name
        for person in record.people
    )
    who = ": ".join(filter(None, [record.team, people]))
    seed = f"seed {record.seed}" if record.seed else ""
    return " · ".join(filter(None, [who, record.division, seed]))
