"""Writes an import's changes to matches that exist, in a few queries however many they are."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from leagues.files.services import journal
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import (
    MATCH_COLUMNS,
    SIDE_COLUMNS,
    PlannedMatch,
    is_on_a_pad,
    side_keys,
)
from leagues.files.services.staging import Staged
from leagues.knockouts.advancing import advance_bracket
from leagues.matches.queries import list_matches
from leagues.matches.services.matches import settle
from leagues.matches.services.rounds import games_set_aside, nights_on
from leagues.models import Match, MatchGame, MatchSide, Round, Stage
from pitchleague.plumbing.inserts import insert, update
from scoring.actors import Actor

_UNDOABLE = ("night_id", "own_games", "own_decided_by")


class Filler:
    """`changed` collects the lines of `Import.changed`."""

    def __init__(self, plan: Plan, staged: Staged, part: Part, changed: list[list[Any]]) -> None:
        self.plan, self.staged, self.part, self.changed = plan, staged, part, changed
        self.stage, self.stored = part.stage, [m for m in part.matches if not m.is_new]

    def fill(self) -> None:
        """A bracket advances after each wave, which gives the next its sides."""
        wave = attrgetter("wave")
        for _, matches in groupby(sorted(self.stored, key=wave), wave):
            self._fill(list(matches))

    def remove(self) -> list[dict[str, Any]]:
        """Delete the emptied matches. Their games are set aside, for an undo to bring back."""
        removed = {m.stored.id: (m, m.stored) for m in self.part.removed_matches if m.stored}
        self._set_aside([match for match, _ in removed.values()])
        delete_matches(self.stage, self.stage.matches.filter(pk__in=removed))
        return [
            {
                "id": stored.id,
                "stage": self.stage.pk,
                "night": stored.night.isoformat(),
                "round": stored.round,
                "sides": side_keys(stored),
                "states": [side.state for side in stored.sides],
                "length": [stored.own_games, stored.own_decided_by],
                "games": [str(game.id) for game in match.set_aside],
            }
            for match, stored in removed.values()
        ]

    def _fill(self, planned: Sequence[PlannedMatch]) -> None:
        stage, by_number = self.stage, {match.number: match for match in planned}
        columns = ("pk", "number", "table", "round", "round__status", *_UNDOABLE)
        found = stage.matches.filter(number__in=by_number).values(*columns)
        rows = {by_number[row["number"]]: row for row in found}
        ids = {match: row["pk"] for match, row in rows.items()}
        self.staged.matches |= ids
        self._set_aside(planned)
        self._write_matches(rows)
        self._write_sides(ids)
        self._write_games(rows)
        after_results(stage, list(ids.values()), self.plan.by)

    def _set_aside(self, planned: Sequence[PlannedMatch]) -> None:
        games = [game.id for match in planned for game in match.set_aside]
        links = MatchGame.objects.filter(game__in=games)
        self.changed += [
            journal.change(MatchGame, pk, {"detached": False}, {"detached": True})
            for pk in links.values_list("pk", flat=True)
        ]
        links.update(detached=True, counted=False)

    def _write_matches(self, rows: dict[PlannedMatch, dict[str, Any]]) -> None:
        nights, values = nights_on(self.stage.competition, (match.night for match in rows)), []
        for match, row in rows.items():
            new = dict(zip(MATCH_COLUMNS, match.columns, strict=True))
            new["night_id"] = nights[match.night].pk
            values.append((*new.values(), row["pk"]))
            self.changed.append(journal.change(Match, row["pk"], {"round_id": row["round"]}, {}))
            if after := {name: new[name] for name in _UNDOABLE if new[name] != row[name]}:
                before = {name: row[name] for name in after}
                self.changed.append(journal.change(Match, row["pk"], before, after))
        update(Match, (*MATCH_COLUMNS, "night"), values)
        rounds = {row["round"]: row["round__status"] for row in rows.values() if row["round"]}
        self.changed += [journal.change(Round, pk, {"status": s}, {}) for pk, s in rounds.items()]

    def _write_sides(self, ids: dict[PlannedMatch, int]) -> None:
        matches, values, replaced = {pk: match for match, pk in ids.items()}, {}, {}
        columns = {pk: match.side_columns for pk, match in matches.items()}
        sides = MatchSide.objects.filter(match__in=matches).order_by()
        for pk, match, position, was, entry in sides.values_list(
            "pk", "match", "position", "state", "entries"
        ):
            state, entries = matches[match].states[position], matches[match].sides[position]
            if state != was and pk not in values:
                self.changed.append(journal.change(MatchSide, pk, {"state": was}, {"state": state}))
            values[pk] = (*columns[match][position], pk)
            if entry and entry not in map(self.staged.entry, entries):
                replaced[pk] = self.staged.entry(entries[0])
        update(MatchSide, SIDE_COLUMNS, values.values())
        # In a bracket, it was played by someone who has been replaced since.
        seated = MatchSide.entries.through
        seated.objects.filter(matchside__in=replaced).delete()
        insert(seated(), ("matchside", "entry"), replaced.items())

    def _write_games(self, rows: dict[PlannedMatch, dict[str, Any]]) -> None:
        links = MatchGame.objects.filter(match__in=[row["pk"] for row in rows.values()])
        links.filter(game__last=None).update(detached=True)
        new = [
            (row["pk"], row["table"], match.counts(at), self.staged.games[game])
            for match, row in rows.items()
            for at, game in match.games.items()
        ]
        update(MatchGame, ("match", "table", "counted"), new)
        _recount_kept_games(rows)


def settle_all(stage: Stage, matches: QuerySet[Match]) -> None:
    """As `settle` does for each, in a few queries. What is finished counts as confirmed."""
    planned = {
        stored.id: PlannedMatch.of(stage, stored)
        for stored in list_matches(matches)
        if not is_on_a_pad(stored) and stored.status != Match.Status.WAITING
    }
    for match in matches.exclude(pk__in=planned):
        settle(match)
    matches.filter(status=Match.Status.FINISHED).update(confirmation=Match.Confirmation.CONFIRMED)
    update(Match, MATCH_COLUMNS[:2], ((*m.columns[:2], pk) for pk, m in planned.items()))
    sides = MatchSide.objects.filter(match__in=planned).values_list("pk", "match", "position")
    update(MatchSide, SIDE_COLUMNS, ((*planned[m].side_columns[at], pk) for pk, m, at in sides))
    _recount_kept_games(planned.values())


def _recount_kept_games(matches: Iterable[PlannedMatch]) -> None:
    kept = ((match.counts(at), game.id) for match in matches for at, game in match.kept.items())
    update(MatchGame, ("counted",), kept, by="game")


def delete_matches(stage: Stage, matches: QuerySet[Match]) -> None:
    with games_set_aside(stage, matches):
        matches.delete()


def after_results(stage: Stage, ids: Collection[int], by: Actor) -> None:
    """Tell the format. One call advances a whole bracket, and others follow only an open round."""
    if stage.handler.is_bracket:
        advance_bracket(stage, by=by)
        return
    in_open_rounds = stage.matches.filter(pk__in=ids, round__status=Round.Status.OPEN)
    for match in in_open_rounds.select_related("round"):
        stage.handler.after_result(match, by)
