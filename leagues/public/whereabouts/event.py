"""The facts about a competition that its entries are told. Each is read once, if it is wanted."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from leagues.competitions.services.stages import current_stage
from leagues.core.night_details import Timetable
from leagues.core.tonight import tonights_date
from leagues.formats.played_out import played_out, still_in
from leagues.knockouts.queries import BracketState, load_bracket, qualifiers_of
from leagues.matches.agenda import StandIns, matches_ahead, substitutes
from leagues.matches.queries import ListedMatch, list_matches
from leagues.matches.table_keys import playing_tonight
from leagues.matches.unanswered import unanswered_results
from leagues.models import Competition, Match, Stage, StageEntry
from leagues.nights.desk.state import Desk
from leagues.nights.queries import Tonight
from leagues.planning.queries import minutes_until_called
from leagues.standings.queries import standings_for, table_stage
from leagues.standings.table import places


@dataclass(frozen=True)
class Event:
    """Dictionaries are by entry id, unless they say otherwise."""

    competition: Competition

    @cached_property
    def desk(self) -> Desk:
        """The stages and the table queue come from the desk, so that the two cannot differ."""
        today = tonights_date(self.competition.club)
        return Desk(Tonight(current_stage(self.competition), today))

    @cached_property
    def seated(self) -> dict[int, ListedMatch]:
        called = (match for match in self._queued if match.id in self.desk.queue.called_at)
        return {entry: match for match in called for entry in match.entry_ids}

    @cached_property
    def waiting(self) -> dict[int, list[ListedMatch]]:
        """Each entry's matches in the queue, most urgent first."""
        found = defaultdict(list)
        for match in self._queued:
            for entry in match.entry_ids if match.id not in self.desk.queue.called_at else ():
                found[entry].append(match)
        return dict(found)

    @cached_property
    def waits(self) -> dict[int, int]:
        """By match id, about how many minutes until it is called."""
        return minutes_until_called(self.competition)

    @cached_property
    def ahead(self) -> dict[int, list[ListedMatch]]:
        if self.competition.archived:
            return {}
        # Where matches are called one by one, a bye keeps nobody from a table.
        by_rounds = self.desk.tonight.by_rounds
        return matches_ahead(self.competition, with_rounds_off=by_rounds)

    @cached_property
    def unconfirmed(self) -> dict[int, ListedMatch]:
        """Results that wait for an answer or, in a bracket, for a dispute to be settled."""
        if self.desk.stage.handler.is_bracket and not self.competition.archived:
            running = {stage.number for stage in self.desk.running}
            matches = [
                match
                for match in self.desk.matches
                if match.stage in running and match.finished and match.is_contested
                if match.confirmation != Match.Confirmation.CONFIRMED
            ]
        else:
            tonights = unanswered_results(self.competition).filter(night__date=self.desk.today)
            matches = list_matches(tonights, with_games=False)
        return {entry: match for match in matches for entry in match.entry_ids}

    @cached_property
    def numbered(self) -> dict[tuple[int, int], ListedMatch]:
        """In a bracket, the matches whose sides are known, by the stage's number and their own."""
        return {(match.stage, match.number): match for match in self.desk.matches}

    @cached_property
    def last_played(self) -> dict[tuple[int, int], ListedMatch]:
        """In a bracket, by the stage's number and the entry's id."""
        played = (m for m in self.desk.matches if m.finished and not m.is_bye)
        in_order = sorted(played, key=lambda match: match.number)
        return {(match.stage, entry): match for match in in_order for entry in match.entry_ids}

    @cached_property
    def brackets(self) -> dict[int, BracketState]:
        """Those that have begun, by the stage's number. The main one comes first."""
        found: dict[int, BracketState] = {}
        for stage in self.desk.stages.values():
            if stage.handler.is_bracket and stage.status != Stage.Status.PLANNED:
                found[stage.number] = load_bracket(stage, next(iter(found.values()), None))
        return found

    @cached_property
    def bracket_places(self) -> dict[int, dict[int, int]]:
        """By the stage's number, the places of those who have finished in it."""
        found = {}
        for number, places_at_the_end in self._places_at_the_end.items():
            playing = still_in(self.brackets[number].progress)
            found[number] = {e: at for e, at in places_at_the_end.items() if e not in playing}
        return found

    @cached_property
    def place_counts(self) -> Counter[tuple[int, int]]:
        """How many will have each place, by the stage's number and the place."""
        stages = self._places_at_the_end.items()
        return Counter((stage, place) for stage, own in stages for place in own.values())

    @cached_property
    def table_places(self) -> dict[int, str]:
        stage = table_stage(self.competition)
        return places(standings_for(stage)) if stage else {}

    @cached_property
    def cut(self) -> tuple[set[int], set[int]]:
        """Who would go through to the next stage now, and who is level for its last place."""
        stage = self.desk.next_stage
        if stage is None:
            return set(), set()
        if qualifiers := qualifiers_of(stage):
            return set(qualifiers.seeded), {e for tie in qualifiers.undecided for e in tie.level}
        return set(stage.places.values_list("entry", flat=True)), set()

    @cached_property
    def withdrawn(self) -> set[int]:
        """From the current stage or the consolation or, if they are in neither, from their last."""
        rows = StageEntry.objects.filter(stage__competition=self.competition)
        rows = rows.filter(stage__status__in={self.desk.stage.status, *_BEGUN})
        gone: dict[int, bool] = {}
        for entry, stage, since in rows.order_by("stage__number").values_list(
            "entry", "stage__number", "withdrawn_from"
        ):
            beside = stage > self.desk.stage.number and gone.get(entry, False)
            gone[entry] = beside or since is not None
        return {entry for entry, is_gone in gone.items() if is_gone}

    @cached_property
    def left_to_play(self) -> int:
        """The current stage's matches. In rounds drawn on the night, only tonight's."""
        matches = self.desk.stage.matches.exclude(status=Match.Status.FINISHED)
        if not self.desk.stage.handler.has_schedule:
            matches = matches.filter(night__date=self.desk.today)
        return matches.count()

    @cached_property
    def open_to_cards(self) -> set[int]:
        """The ids of the matches that a table's card or tonight's code can open."""
        return set(playing_tonight(self.competition).values_list("pk", flat=True))

    @cached_property
    def games_in_play(self) -> dict[int, list[UUID]]:
        """By match id."""
        found = defaultdict(list)
        games = self.competition.games.filter(detached=False, game__finished=False)
        for match, game in games.values_list("match", "game"):
            found[match].append(game)
        return dict(found)

    @cached_property
    def stand_ins(self) -> StandIns:
        return substitutes(self.competition)

    @cached_property
    def timetable(self) -> Timetable:
        return Timetable(self.competition)

    @cached_property
    def _places_at_the_end(self) -> dict[int, dict[int, int]]:
        brackets = self.brackets.items()
        return {n: played_out(each.progress, each.withdrawn).places() for n, each in brackets}

    @property
    def _queued(self) -> list[ListedMatch]:
        return self.desk.queued if self.desk.queues else []


_BEGUN = (Stage.Status.RUNNING, Stage.Status.FINISHED)
