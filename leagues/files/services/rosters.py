"""Plans a roster. It adds people and fills in blanks; it never overwrites."""

from collections.abc import Sequence
from dataclasses import replace

from leagues.core.names import name_key
from leagues.files.reading.name_matching import Entrant
from leagues.files.reading.records import BadRow, Person, RosterRecord, check_distinct
from leagues.files.services.comparing import IMPORTED_BEFORE
from leagues.files.services.journal import fingerprint_of_text
from leagues.files.services.plan import EntryKind, Plan
from leagues.files.services.report import Effect, ReportLine
from leagues.matches.services.rounds import first_unplayed_round
from leagues.models import Stage
from scoring.engine import Refusal


def plan_roster(plan: Plan, records: Sequence[RosterRecord]) -> list[ReportLine]:
    alone = (r.people[0].name for r in records if not r.team and len(r.people) == 1)
    plan.names.detect_joined_names([*alone, *(r.team for r in records if not r.people)])
    records = [_with_partners(plan, record) for record in records]
    if plan.decides_kind and not plan.names.ranks_players:
        plan.names.ranks_players = all(not r.team and len(r.people) == 1 for r in records)
    planner, lines = _Planner(plan), []
    for record in records:
        try:
            lines.append(planner.add(record))
        except BadRow as why:
            lines.append(ReportLine(record.row, Effect.PROBLEM, _text(record), str(why)))
    return lines


def _with_partners(plan: Plan, record: RosterRecord) -> RosterRecord:
    """Read "Ann & Bob" in a column of names as a pair."""
    if record.joined:
        names = plan.names.with_surname([person.name for person in record.people])
        people = (replace(p, name=name) for p, name in zip(record.people, names, strict=True))
        record = replace(record, people=tuple(people))
    if record.team and not record.people:
        names = plan.names.players_in(record.team)
        return replace(record, team="", people=tuple(map(Person, names))) if names else record
    if len(record.people) == 1 and (names := plan.names.players_in(record.people[0].name)):
        first = replace(record.people[0], name=names[0])
        return replace(record, people=(first, *map(Person, names[1:])))
    return record


class _Planner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.listed: set[object] = set()
        self.teams: dict[str, RosterRecord] = {}
        playing = (entrant for entrant in plan.names.entrants if not entrant.withdrawn)
        self.plays_for = {name: entrant for entrant in playing for name in entrant.players}
        stage = plan.current.stage if plan.competition else None
        drawn = stage and stage.pk and stage.handler.has_draw
        self.first_round = first_unplayed_round(stage) if stage and drawn else 1

    def add(self, record: RosterRecord) -> ReportLine:
        plan, names, mark = self.plan, self.plan.names, _fingerprint(record)
        self._check_team_name(record)
        if mark in plan.history.fingerprints:
            return ReportLine(record.row, Effect.ALREADY, _text(record), IMPORTED_BEFORE)
        known = len(names.person.new), len(names.entrants)
        people = tuple(replace(person, name=names.player(person.name)) for person in record.people)
        record = replace(record, people=people)
        entrants = self._entrants(record)
        is_new = known != (len(names.person.new), len(names.entrants))
        if len(people) == 2:
            plan.pairs.append((people[0].name, people[1].name))
        changes, kept = [self._place(record, entrant) for entrant in entrants], []
        changes += [entrant in plan.given_players for entrant in entrants]
        for person in people:
            player = plan.player(person.name)
            email, phone = player.email or person.email, player.phone or person.phone
            changes.append(plan.edit(player, email=email, phone=phone))
            if person.email.lower() not in {"", email.lower()} or person.phone not in {"", phone}:
                kept.append(f"{player} keeps the contact details that the club has.")
        effect = Effect.ADDED if is_new else Effect.CHANGED if any(changes) else Effect.ALREADY
        if effect is not Effect.ALREADY:
            plan.fingerprints.append(mark)
        return ReportLine(record.row, effect, _text(record), " ".join(kept))

    def _check_team_name(self, record: RosterRecord) -> None:
        if not record.team or not record.people or not self.plan.competition:
            return
        first = self.teams.setdefault(name_key(record.team), record)
        if not self.plan.names.ranks_players and _who(first) != _who(record):
            raise BadRow(
                f"Row {first.row} has a team called {first.team} too, with other players. "
                "Give one of them another name."
            )

    def _entrants(self, record: RosterRecord) -> list[Entrant]:
        plan, names = self.plan, [person.name for person in record.people]
        check_distinct(names)
        if _who(record) in self.listed:
            twice = f"{_text(record)} is listed twice. If these are two people, add an initial."
            plan.report.note(twice)
        self.listed.add(_who(record))
        if plan.competition is None:
            if record.team or record.division or record.seed:
                plan.report.note("Team names, divisions and seeds are kept only in a competition.")
            return []
        if plan.names.ranks_players:
            return [plan.names.entrant("", [name]) for name in names]
        if not record.team and len(names) < 2:
            plan.report.note(
                f"Single players join the club but not {plan.competition}, which is for pairs or "
                "teams. If these are teams' names, give that column the meaning “team”."
            )
            return []
        entrant = plan.names.entrant(record.team, names)
        if why := plan.entry_problem(entrant):
            raise BadRow(why)
        if names and not (entrant.players or entrant.is_new):
            if len(names) != 2 and plan.competition.entry_kind == EntryKind.PARTNERSHIP:
                raise BadRow(f"{entrant} is not a pair, and {plan.competition} is for pairs.")
            self._check_free(entrant, names)
            entrant.players = tuple(names)
            plan.given_players.append(entrant)
        elif names and set(names) != set(entrant.players):
            plan.report.note(f"{entrant} keeps the players it has. Change them on Who plays.")
        if entrant.is_new:
            self._check_free(entrant, entrant.players)
        return [entrant]

    def _check_free(self, entrant: Entrant, names: Sequence[str]) -> None:
        """The name matcher does not know of the players that this file gives to teams."""
        for name in () if self.plan.names.shares_players else names:
            if (other := self.plays_for.setdefault(name, entrant)) is not entrant:
                raise BadRow(f"{name} already plays for {other}.")

    def _place(self, record: RosterRecord, entrant: Entrant) -> bool:
        """Enter a newcomer, or give a division or seed to one without. True if that did either."""
        part, seed = self.plan.current, record.seed
        if place := part.places.get(entrant.id):
            division = place.pool or part.division(record.division)
            changed = self.plan.edit(place, pool=division, seed=place.seed or seed)
        elif changed := entrant.is_new:
            part.enter(entrant.id, record.division, seed=seed, first_round=self.first_round)
        if changed and part.stage.status == Stage.Status.FINISHED:
            raise Refusal(f"{part.stage} has finished, so who played in it cannot change.")
        part.field_changed |= changed
        return changed


def _fingerprint(record: RosterRecord) -> str:
    """Of the text that earlier releases used, whatever fields the record has now."""
    people = [
        f"Person(name={p.name!r}, email={p.email!r}, phone={p.phone!r})" for p in record.people
    ]
    listed = f"({', '.join(people)}{',' * (len(people) == 1)})"
    return fingerprint_of_text(
        f"(RosterRecord(row=0, team={record.team!r}, people={listed}, "
        f"division={record.division!r}, seed={record.seed!r}),)"
    )


def _who(record: RosterRecord) -> object:
    return name_key(record.team), frozenset(name_key(person.name) for person in record.people)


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
