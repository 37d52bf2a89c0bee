"""Writes imported matches and their rounds in bulk, so that many matches take few queries."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import date

from django.db.models import Max

from leagues import models
from leagues.core.writes import save_fields
from leagues.files.reading.records import What
from leagues.files.services.job import Job
from leagues.files.services.judging import Judged, ResultRow, SideKey
from leagues.formats.deciding import Decide, GameResult, Verdict, decide
from leagues.matches.queries import ListedMatch
from leagues.matches.services.matches import discard_empty_games, settle
from leagues.matches.services.rounds import tables_including
from leagues.models import Competition, Match, MatchSide, Night, Round, Stage
from pitchleague.plumbing.inserts import insert
from scoring.copies import save_copies
from scoring.engine import Refusal
from scoring.keys import new_key

BATCH = 2_000
MOST_ROUNDS = 30_000

Status = Match.Status
State = MatchSide.State


class ImportedMatch:
    """A match that is about to be written. `fixture` is the stored match that it fills, if any."""

    def __init__(
        self, stage: Stage, row: ResultRow, fixture: ListedMatch | None, night: date
    ) -> None:
        self.stage, self.record, self.fixture, self.night = stage, row.record, fixture, night
        self.sides = side_keys(fixture) if fixture else row.sides
        self.round_id: int | None = None
        self.table_id: int | None = None
        self.games: list[Judged] = []
        # `results` includes the games that the stored match already has.
        earlier = fixture.games if fixture else ()
        self.results = [GameResult(game.points, game.winners) for game in earlier if game.finished]
        written = dict(zip(row.sides, row.record.sides, strict=True))
        self.states = [written[key].absence or State.PRESENT.value for key in self.sides]
        if row.record.what is What.BYE:
            self.sides, self.states = [*self.sides, ()], [*self.states, State.BYE.value]
        extras = row.record.extras
        self.length = (fixture.own_games if fixture else extras.games) or stage.games
        way = fixture.own_decided_by if fixture else extras.decided_by
        self.decided_by = Decide(way or stage.decided_by)
        self.verdict = self._decide()

    def _decide(self) -> Verdict:
        count = len(self.sides)
        if self.record.what is not What.GAME:
            present = tuple(n for n, state in enumerate(self.states) if state == State.PRESENT)
            return Verdict((0,) * count, (0,) * count, present, 0)
        games, must_win = self.length * self.stage.tables_per_match, self.stage.handler.must_win
        return decide(self.results, sides=count, games=games, by=self.decided_by, must_win=must_win)

    @property
    def is_over(self) -> bool:
        return self.record.what is not What.GAME or bool(self.verdict.winners)

    def continues_with(self, row: ResultRow) -> bool:
        """Whether a later row, with the same sides, is this match's next game."""
        mine, theirs = self.record, row.record
        if {mine.what, theirs.what} != {What.GAME} or mine.match != theirs.match:
            return False
        if mine.round != theirs.round or (mine.night != theirs.night and not mine.match):
            return False
        # Rows that the file itself calls one match stay together, however many they are.
        labelled = bool(mine.match) and mine.night == theirs.night and self.fixture is None
        return labelled or not self.is_over

    def add(self, game: Judged) -> None:
        if self.results and self.is_over:
            self.length = -(-(len(self.results) + 1) // self.stage.tables_per_match)
            if self.decided_by is Decide.BEST_OF:
                self.decided_by = Decide.GAMES
        self.games.append(game)
        self.results.append(game.sheet.result)
        self.verdict = self._decide()


def side_keys(match: ListedMatch) -> list[SideKey]:
    return [tuple(sorted(side.entry_ids)) for side in match.sides]


def nights_on(competition: Competition, days: Iterable[date]) -> dict[date, Night]:
    nights = {night.date: night for night in competition.nights.all()}
    missing = sorted(set(days) - nights.keys())
    made = Night.objects.bulk_create(Night(competition=competition, date=day) for day in missing)
    return nights | {night.date: night for night in made}


def write_matches(job: Job, stage: Stage, planned: Sequence[ImportedMatch]) -> None:
    if not planned:
        return
    nights = nights_on(stage.competition, (plan.night for plan in planned))
    new = [plan for plan in planned if plan.fixture is None]
    rounds = _rounds_for(job, stage, new, nights)
    numbers = {plan.record.table for plan in new if plan.record.table}
    tables = tables_including(stage.competition, numbers)
    for plan, round_ in zip(new, rounds, strict=True):
        plan.round_id = round_.pk if round_ else None
        plan.table_id = tables[plan.record.table].pk if plan.record.table else None
    last = stage.matches.aggregate(last=Max("number"))["last"] or 0
    for start in range(0, len(new), BATCH):
        job.progress("Saving", start, len(new))
        plans = new[start : start + BATCH]
        ids = _add_matches(stage, plans, nights, first_number=last + start + 1)
        _add_sides(plans, ids)
        _add_games(plans, ids)
        job.journal.add(Match, ids)
    _fill(job, stage, {plan.fixture.id: plan for plan in planned if plan.fixture}, nights)
    if stage.status == Stage.Status.PLANNED:
        job.journal.set(stage, status=Stage.Status.RUNNING.value)


def close_finished_rounds(job: Job, stage: Stage) -> None:
    """So that the next round to play is the first that the file did not fill."""
    filled = stage.rounds.filter(status=Round.Status.SCHEDULED, matches__games__counted=True)
    unfinished = stage.matches.exclude(status=Status.FINISHED).exclude(round=None).values("round")
    for round_ in filled.exclude(pk__in=unfinished).distinct():
        job.journal.set(round_, status=Round.Status.CLOSED.value)


def _rounds_for(
    job: Job, stage: Stage, plans: Sequence[ImportedMatch], nights: dict[date, Night]
) -> list[Round | None]:
    """Each new match's round. Rounds are added only where that disturbs no schedule."""
    restarts = _numbers_restart(plans)
    labels = [(plan.record.round, plan.night if restarts else None) for plan in plans]
    days: defaultdict[tuple[str, date | None], Counter[date]] = defaultdict(Counter)
    for label, plan in zip(labels, plans, strict=True):
        if plan.record.round:
            days[label][plan.night] += 1
    existing = list(stage.rounds.select_related("night"))
    rounds: dict[Hashable, Round] = {
        (r.title or str(r.number), r.night.date if restarts else None): r for r in existing
    }
    if any(round_.status != Round.Status.CLOSED for round_ in existing):
        return list(map(rounds.get, labels))
    taken = {round_.number for round_ in existing}
    own = {} if restarts else {label: int(label[0]) for label in days if _is_number(label[0])}
    own = {label: number for label, number in own.items() if number not in taken}
    last, made = max([0, *taken, *own.values()]), []
    for label, counted in days.items():
        if label not in rounds:
            number = own.get(label) or (last := last + 1)
            rounds[label] = Round(
                stage=stage,
                number=number,
                title="" if _is_number(label[0]) else label[0],
                night=nights[counted.most_common(1)[0][0]],
                status=Round.Status.CLOSED,
            )
            made.append(rounds[label])
    if last > MOST_ROUNDS:
        raise Refusal(f"A competition holds {MOST_ROUNDS:,} rounds. Leave out the “round” column.")
    job.journal.add(Round, (round_.pk for round_ in Round.objects.bulk_create(made)))
    return list(map(rounds.get, labels))


def _is_number(label: str) -> bool:
    return label.isascii() and label.isdigit() and len(label) < 5


def _numbers_restart(plans: Sequence[ImportedMatch]) -> bool:
    """Whether each night has a round 1 of its own: someone plays one round on two nights."""
    nights: dict[tuple[str, int], date] = {}
    return any(
        nights.setdefault((plan.record.round, entry), plan.night) != plan.night
        for plan in plans
        if plan.record.round
        for side in plan.sides
        for entry in side
    )


def _add_matches(
    stage: Stage, plans: Sequence[ImportedMatch], nights: dict[date, Night], first_number: int
) -> list[int]:
    fields = ("number", "round", "night", "table", "key", "own_games", "own_decided_by")
    over = (Status.FINISHED.value, Match.Confirmation.CONFIRMED.value)
    return insert(
        Match(stage=stage),
        (*fields, "status", "confirmation"),
        (
            (
                *(number, plan.round_id, nights[plan.night].pk, plan.table_id, new_key()),
                None if plan.length == stage.games else plan.length,
                "" if plan.decided_by == stage.decided_by else plan.decided_by.value,
                *(over if plan.is_over else (Status.PLAYING.value, "")),
            )
            for number, plan in enumerate(plans, first_number)
        ),
    )


def _add_sides(plans: Sequence[ImportedMatch], matches: Sequence[int]) -> None:
    sides = insert(
        MatchSide(),
        ("match", "position", "state", "won", "games_won", "points"),
        (
            (match, n, state, n in verdict.winners, verdict.games_won[n], verdict.points[n])
            for plan, match in zip(plans, matches, strict=True)
            for verdict in [plan.verdict]
            for n, state in enumerate(plan.states)
        ),
    )
    entries = (entries for plan in plans for entries in plan.sides)
    insert(
        MatchSide.entries.through(),
        ("matchside", "entry"),
        ((side, entry) for side, ids in zip(sides, entries, strict=True) for entry in ids),
    )


def _add_games(plans: Sequence[ImportedMatch], matches: Sequence[int]) -> None:
    games = [game for plan in plans for game in plan.games]
    ids = iter(save_copies([(game.sheet.draft, game.names) for game in games]))
    links = insert(
        models.MatchGame(counted=True),
        ("competition", "match", "game", "table", "date", "number", "board"),
        (
            (plan.stage.competition_id, match, next(ids), plan.table_id, plan.night, n + 1, board)
            for plan, match in zip(plans, matches, strict=True)
            for index in range(len(plan.results) - len(plan.games), len(plan.results))
            for n, board in [divmod(index, plan.stage.tables_per_match)]
        ),
    )
    insert(
        models.Seat(),
        ("link", "side", "position", "player", "substitute_for"),
        (
            (link, side, position, who.player.pk, who.substitute_for and who.substitute_for.pk)
            for link, game in zip(links, games, strict=True)
            for side, sitters in enumerate(game.lineup)
            for position, who in enumerate(sitters)
            if who.player
        ),
    )


def _fill(
    job: Job, stage: Stage, plans: dict[int, ImportedMatch], nights: dict[date, Night]
) -> None:
    """Give results to stored matches. `plans` is keyed by their ids."""
    stored = stage.matches.select_related("round").in_bulk(list(plans))
    matches = [stored[pk] for pk in plans]
    for round_ in dict.fromkeys(match.round for match in matches if match.round):
        job.journal.remember(round_, "status")
    for match, plan in zip(matches, plans.values(), strict=True):
        plan.table_id = match.table_id
        discard_empty_games(match)
        job.journal.remember(match, "round_id")
        job.journal.set(match, night_id=nights[plan.night].pk)
        if not plan.games:
            for side, state in zip(match.sides.all(), plan.states, strict=True):
                job.journal.set(side, state=state)
    _add_games(list(plans.values()), list(plans))
    for match in matches:
        settle(match)
        if match.finished:
            save_fields(match, confirmation=Match.Confirmation.CONFIRMED)
    # One call advances the whole of a bracket.
    for match in matches[-1:] if stage.handler.is_bracket else matches:
        match.stage.handler.after_result(match, job.by)
