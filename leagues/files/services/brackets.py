"""Plays a file's results through a bracket in memory, to know who meets whom next."""

from collections.abc import Iterator, Sequence
from datetime import date

from leagues.files.reading.records import What
from leagues.files.services.plan import Part, Plan
from leagues.files.services.planned_matches import PRESENT, PlannedMatch, SideKey
from leagues.files.services.result_rows import ResultRow
from leagues.formats.advancing import Progress, Result, Slot, advance
from leagues.formats.consolation import Takes, first_losers
from leagues.formats.deciding import Decide
from leagues.knockouts.queries import load_bracket, plan_for, settings_of
from leagues.models import Stage
from scoring.engine import resolve_rules


def seed_from_export(part: Part, rows: Sequence[ResultRow]) -> None:
    """Its entries are the part's first rows. One that was replaced follows its replacement."""
    for row in rows:
        if row.record.what is What.ENTERED:
            place = part.places[row.entries[0]]
            if row.record.extras.replaced and part.seeds:
                place.replaced_by_id, place.withdrawn_from = part.seeds[-1], 1
            else:
                part.seeds.append(place.entry_id)
            place.seed = len(part.seeds)


class PlannedBracket:
    def __init__(self, plan: Plan, part: Part, first_night: date) -> None:
        self.part, self.wave = part, 0
        self._nights = {match.number: match.night for match in part.stored}
        self._first_night = max(self._nights.values(), default=first_night)
        self._holders = {e: p.replaced_by_id for e, p in part.places.items() if p.replaced_by_id}
        self._results: dict[int, Result] = {}
        self._begun: dict[int, tuple[int, ...]] = {}
        self._start: Progress | None = None
        self._withdrawn: list[int] = []
        losers = _first_losers(plan, part)
        if seeds := part.seeds and (losers or part.seeds):
            self._start = advance(plan_for(part.stage, len(seeds)), seeds, {})
        elif part.stage.status != Stage.Status.PLANNED:
            state = load_bracket(part.stage)
            self._start, self._withdrawn = state.progress, state.withdrawn
            for number, match in state.matches.items():
                if match.begun:
                    self._begun[number] = state.entrants(match)
                if state.is_final(match):
                    winner = state.current_entry(match.winner)
                    forfeited = any(side.state != PRESENT for side in match.sides)
                    self._results[number] = Result(state.entrants(match), winner, forfeited)
            if losers:
                self._start = advance(plan_for(part.stage, len(losers)), losers, {})

    def holder(self, side: SideKey) -> SideKey:
        """Whoever has that side's place now."""
        while side and side[0] in self._holders:
            side = (self._holders[side[0]],)
        return side

    def next_wave(self) -> Iterator[PlannedMatch]:
        """The matches that are ready, and not begun, once the results so far are in."""
        if (found := self._progress()) is None:
            return
        progress, begun = found
        self.wave += 1
        stage, settings = self.part.stage, settings_of(self.part.stage)
        for number in progress.ready:
            if number in begun:
                continue
            meeting, night = progress.numbered[number], self._nights.get(number, self._first_night)
            match = PlannedMatch.new(stage, [(entry,) for entry in meeting.entrants], night)
            match.number, match.wave = number, self.wave
            if progress.plan.is_final(meeting.planned.spot):
                match.set_length(settings.final_games or stage.games, Decide(stage.decided_by))
                if target := settings.final_target:
                    match.own_rules = resolve_rules(stage.rule_set, {"target": target}).as_json()
            yield match

    def displaces_a_result(self) -> bool:
        """Whether a match that has begun would be left with other sides."""
        found = self._progress()
        return bool(found and found[0].displaced(found[1]))

    def _progress(self) -> tuple[Progress, dict[int, tuple[int, ...]]] | None:
        if self._start is None:
            return None
        results, begun = dict(self._results), dict(self._begun)
        for match in self.part.matches:
            assert match.number
            entrants = tuple(self.holder(side)[0] for side in match.sides)
            results.pop(match.number, None)
            begun.pop(match.number, None)
            if match.has_result:
                begun[match.number] = entrants
            if match.is_over:
                winner = next((entrants[n] for n in match.verdict.winners), None)
                results[match.number] = Result(entrants, winner, match.has_absence)
        self.part.progress = advance(self._start.plan, self._start.seeds, results, self._withdrawn)
        return self.part.progress, begun


def _first_losers(plan: Plan, part: Part) -> list[Slot]:
    """The seeds of a consolation for first-match losers, if the file adds to its main bracket."""
    main = plan.parts[plan.parts.index(part) - 1]
    if not part.stage.handler.is_consolation or main.progress is None:
        return []
    takes = settings_of(main.stage).consolation
    return first_losers(main.progress) if takes is Takes.FIRST_LOSERS else []
