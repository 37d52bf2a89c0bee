"""Works out a stage's outlook from its results, its open matches and the club's ratings."""

from collections import Counter, defaultdict

from django.db.models import Q

from leagues.formats.deciding import Decide, GameResult
from leagues.knockouts.qualifying import Qualifiers
from leagues.matches.queries import ListedMatch, list_matches
from leagues.models import Match, RosterPlace, Stage
from leagues.race.goal import Goal, can_be_foreseen, is_under_way
from leagues.ranking.race.endings import OpenMatch
from leagues.ranking.race.outlook import Outlook, Prospect, Status
from leagues.ranking.race.proofs import Proofs
from leagues.ranking.race.season import Season
from leagues.ratings.queries import ClubRatings
from leagues.ratings.services import refresh_ratings
from leagues.standings.queries import load_record


def compute_outlook(stage: Stage, goal: Goal) -> Outlook:
    """It holds only if the competition's version is the same afterwards."""
    return Outlook(goal.playoffs is not None, _prospects(stage, goal), goal.places)


def _prospects(stage: Stage, goal: Goal) -> dict[int, Prospect]:
    if not can_be_foreseen(stage, goal) or stage.status == Stage.Status.PLANNED:
        return {}
    if is_under_way(stage) and goal.playoffs and goal.playoffs.places.exists():
        return {}  # Seeded by hand.
    record = load_record(stage)
    if record.played_out or not is_under_way(stage):
        return _at_the_end(stage, goal)
    is_open = ~Q(status=Match.Status.FINISHED) | Q(confirmation=Match.Confirmation.DISPUTED)
    listed = sorted(list_matches(stage.matches.filter(is_open)), key=lambda match: match.number)
    results = record.results
    counted = {entrant.id for entrant in results.entrants if not entrant.voided}
    by_games = stage.ranking_settings.wins_count == "games"
    matches = [_open_match(stage, match, counted, by_games=by_games) for match in listed]
    if None in matches:
        return {}
    settings, modelled = stage.ranking_settings, list(filter(None, matches))
    season = Season(results, settings, modelled, goal.places, for_playoffs=bool(goal.playoffs))
    proofs, estimates, prospects = Proofs(season), _chances(stage, season), {}
    left = Counter(entry for match in season.matches if not match.disputed for entry in match.sides)
    for entry in season.rows:
        status = proofs.status(entry)
        need = proofs.need(entry) if status is Status.OPEN else None
        prospects[entry] = Prospect.of(status, estimates.get(entry), need, left[entry])
    return prospects


def _at_the_end(stage: Stage, goal: Goal) -> dict[int, Prospect]:
    """The tie-breaks have had their say. Only a tie that waits for the organiser is open."""
    cut = Qualifiers(goal.playoffs or stage, stage, goal.places)
    prospects = {row.entry: Prospect.of(Status.OUT) for row in cut.table.rows}
    prospects |= dict.fromkeys(cut.through, Prospect.of(Status.IN))
    is_for_first = goal.playoffs is None and goal.places == len(set(cut.pool_of.values()))
    for tie in cut.undecided:
        status = Status.IN if is_for_first else Status.OPEN  # Joint champions share the place.
        prospects |= dict.fromkeys(tie.level, Prospect.of(status, tie.places / len(tie.level)))
    return prospects


def _open_match(
    stage: Stage, match: ListedMatch, counted: set[int], *, by_games: bool
) -> OpenMatch | None:
    """None for a kind that is not modelled, such as one against an entry that is not `counted`."""
    if (
        not len(match.sides)
        == len(counted.intersection(match.entry_ids))
        == len(match.entries)
        == 2
    ):
        return None
    if match.disputed and match.round is None:
        return None  # Its result could not be told from that of another meeting.
    decided_by = Decide(match.own_decided_by or stage.decided_by)
    if by_games and decided_by is Decide.BEST_OF and stage.tables_per_match > 1:
        return None  # A finished game stops counting if the other table decides the match earlier.
    finished = () if match.disputed else (game for game in match.games if game.counted)
    return OpenMatch(
        sides=(match.entry_ids[0], match.entry_ids[1]),
        round=match.round,
        night=min(match.night, match.scheduled_for, *(game.date for game in match.games)),
        length=(match.own_games or stage.games) * stage.tables_per_match,
        decided_by=decided_by,
        games=tuple(GameResult(game.points, game.winners, game.scored) for game in finished),
        disputed=match.disputed,
    )


def _chances(stage: Stage, season: Season) -> dict[int, float]:
    from leagues.ranking.race.chances import chances  # NumPy loads only when needed.

    club, tables = stage.competition.club, stage.tables_per_match
    refresh_ratings(club)
    players = defaultdict(list)
    places = RosterPlace.objects.filter(entry__competition=stage.competition_id)
    for entry, player in places.values_list("entry", "player"):
        players[entry].append(player)
    # Anyone further down a roster is a reserve.
    rosters = {entry: players[entry][: 2 * tables] for entry in season.credits}
    return chances(season, ClubRatings(club).forecast, rosters, stage.rule_set, tables)
