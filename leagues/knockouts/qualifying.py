"""Who goes through to a knockout from the stage before, and the director's say in a tie."""

from collections.abc import Collection, Iterable

from leagues.core.log import listed, log
from leagues.core.writes import competition_write, save_fields
from leagues.formats.elimination import seed_from_pools
from leagues.formats.qualifying import Contender, Cut, CutTie, make_cut
from leagues.models import Entry, Stage
from leagues.ranking.credits import rounded
from leagues.ranking.halves import half_winners_first
from leagues.ranking.standings import StandingsRow
from leagues.standings.queries import Standings, load_record, standings_for
from scoring.actors import Actor
from scoring.engine import Refusal
from scoring.engine.wording import counted
from scoring.engine.wording import listed as in_words

# In the knockout's options: for each tie, the stable ids of who was level and who goes through.
_DECISIONS = "cut_decisions"
NO_LONGER_THE_TIE = "The standings have changed, and that is no longer the tie. Look again."


class TieUndecided(Refusal):
    """The bracket cannot be seeded from the standings until the director decides a tie."""


class Qualifiers:
    """The best `places` of the `earlier` stage, or a usual number, as its table stands now.

    With no knockout to go through to, pass the earlier stage as both.
    """

    def __init__(
        self, stage: Stage, earlier: Stage, places: int | None, *, half_winners: bool = False
    ) -> None:
        self.stage, self.table = stage, standings_for(earlier)
        rows = [row for row in self.table.rows if row.is_in_the_race(for_playoffs=stage != earlier)]
        self.by_halves = half_winners and earlier.ranking_settings.halves
        if self.by_halves:
            rows = half_winners_first(rows, load_record(earlier).results, earlier.ranking_settings)
        self.pool_of = {row.entry: row.division for row in rows}
        places = places or usual_places(len(rows), len(set(self.pool_of.values())))
        self._cut = make_cut([_contender(row, self.table) for row in rows], places)
        self.ties = self._cut.ties
        self.entries = stage.competition.entries.in_bulk() if self.ties else {}

    @property
    def seeded(self) -> list[int]:
        """Entry ids, top seed first."""
        if len(set(self.pool_of.values())) < 2:
            return self.through
        return seed_from_pools(self._decided().tiers, self.pool_of)

    @property
    def through(self) -> list[int]:
        """Entry ids. Of those in an `undecided` tie, the first stand in for now."""
        return [entry for tier in self._decided().tiers for entry in tier]

    @property
    def undecided(self) -> list[CutTie]:
        return self._decided().ties

    def chosen(self, tie: CutTie) -> list[int]:
        """Whom the director put through. A decision holds only while the tie is the same."""
        level = self._ids(tie.level)
        for decision in self.stage.options.get(_DECISIONS, []):
            through = decision["through"]
            if decision["level"] == level and len(through) == tie.places:
                return [entry for entry in tie.level if self._ids([entry])[0] in through]
        return []

    def in_words(self, tie: CutTie) -> str:
        names = in_words(self.table.names[entry] for entry in tie.level)
        last = "place" if tie.places == 1 else counted(tie.places, "place")
        return f"{names} are level for the last {last} in {self.stage}."

    def undecided_in_words(self) -> str:
        return " ".join(map(self.in_words, self.undecided))

    def check_decided(self) -> None:
        if said := self.undecided_in_words():
            raise TieUndecided(f"{said} Choose who goes through, or give the seeds by hand.")

    def decide(self, level: Collection[int], through: Collection[int], *, by: Actor) -> None:
        """Both are entry numbers. Build this object under the competition's lock."""
        numbers = self.table.numbers
        tie = next((t for t in self.ties if {numbers[e] for e in t.level} == set(level)), None)
        if tie is None:
            raise Refusal(NO_LONGER_THE_TIE)
        chosen = [entry for entry in tie.level if numbers[entry] in through]
        if len(chosen) != tie.places:
            raise Refusal(f"{self.in_words(tie)} Tick exactly {tie.places} of them.")
        if chosen == self.chosen(tie):
            return
        ids = self._ids(tie.level)
        kept = [each for each in self.stage.options.get(_DECISIONS, []) if each["level"] != ids]
        decisions = [*kept, {"level": ids, "through": self._ids(chosen)}]
        with competition_write(self.stage.competition):
            save_fields(self.stage, options=self.stage.options | {_DECISIONS: decisions})
            named: list[Entry] = [self.entries[entry] for entry in chosen]
            said = f"Decided a tie for the last place in {self.stage}, in favour of "
            log(self.stage.competition, by, said, *listed(named), ".")

    def _decided(self) -> Cut:
        cut = self._cut
        for tie in self.ties:
            if through := self.chosen(tie):
                cut = cut.decided(tie, through)
        return cut

    def _ids(self, entries: Iterable[int]) -> list[str]:
        return sorted(str(self.entries[entry].stable_id) for entry in entries)


def _contender(row: StandingsRow, table: Standings) -> Contender:
    tally, played = row.tally, max(row.tally.played, 1)
    known = tally.games_known and not tally.games_without_score
    difference = rounded(tally.difference / played) if known else None
    return Contender(
        row.entry, row.division, row.rank, rounded(table.score_a_match(row)), difference
    )


def usual_places(entrants: int, pools: int) -> int:
    """Two from each pool or, from one table, the largest power of two up to half."""
    return 2 * pools if pools > 1 else max(1 << (entrants // 4).bit_length(), 2)
