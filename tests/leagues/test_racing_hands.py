"""A table's hand against what an organiser does at the same moment, on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from itertools import product

import pytest
from django.db import connection, connections, transaction

from leagues.backups.archive.zip_file import Archive, write_archive
from leagues.backups.services.restoring import restore_site
from leagues.clubs.services.clubs import create_club
from leagues.competitions.services.entries import add_entries, withdraw
from leagues.core.rosters import Roster
from leagues.core.writes import competition_write, lock_club, results_version
from leagues.files.services.undoing import undo_import
from leagues.knockouts.advancing import advance_bracket
from leagues.matches.services.matches import games_of, settle
from leagues.matches.services.results import enter_score, open_games, reset_match
from leagues.models import Club, Match, MatchGame, Stage
from leagues.standings.queries import compute_standings, load_record, standings_for
from scoring.engine import Refusal
from scoring.models import Game, Hand
from scoring.records import ledger_of
from tests.cast import DESK, scheduled, start
from tests.leagues.files.services.scenes import load, new
from tests.leagues.knockouts import scenes as knockouts
from tests.leagues.phones import Phone
from tests.races import interrupt, race

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one lock for everything."),
]

HAND_SAVED = 'INSERT INTO "scoring_hand"'
HANDS_BEFORE = {"first": 0, "mid-game": 1, "last": 2}


@pytest.fixture(autouse=True)
def _no_ratings(monkeypatch):
    monkeypatch.setattr("leagues.tasks.catch_up", lambda club_id: None)


def seated(match, hands=0, table=1):
    phone = Phone().open(f"/m/{match.key}/?table={table}")
    assert [phone.send() for _ in range(hands)] == [201] * hands
    return phone


def first_match(club):
    return scheduled(start(club)).stages.get().matches.first()


# Each gives the match that is being played, and the organiser's action.


def redraw(club):
    match = first_match(club)
    return match, lambda: add_entries(match.stage.competition, [Roster(("Ivy", "Jon"))], by=DESK)


def reset(club):
    match = first_match(club)
    return match, lambda: reset_match(match, by=DESK)


def withdrawal(club):
    match = first_match(club)
    return match, lambda: withdraw(match.sides.first().entries.get(), keep_open=(), by=DESK)


def correction(club):
    match = first_match(club)
    return match, lambda: enter_score(match, (5, 11), link=match.games.get(), by=DESK)


def bracket_advance(club):
    """A semi-final is turned round, which sends its other side to the final that is starting."""
    stage = knockouts.started(club, 4)
    knockouts.play(stage, until=2)
    return knockouts.match(stage, 3), lambda: knockouts.win(stage, 1, side=1)


def restore(club):
    match, backup = first_match(club), BytesIO()
    open_games(match)
    write_archive(backup, club)
    return match, lambda: restore_site(backup, replace=True, by=DESK)


@pytest.mark.parametrize("scene", [redraw, reset, withdrawal, correction, bracket_advance, restore])
def test_a_hand_that_races_an_organiser_is_kept_and_leaves_everything_in_step(scene, owner):
    for hand, organiser_first in product(HANDS_BEFORE, (True, False)):
        club = create_club(f"{hand} {organiser_first}", owner=owner)
        match, action = scene(club)
        phone = seated(match, HANDS_BEFORE[hand])

        def act(action=action):
            with suppress(Refusal), transaction.atomic():
                action()

        if organiser_first:
            status = race(act, phone.send, must_wait=False)
        else:
            status = interrupt(phone.send, after=HAND_SAVED, by=act)

        club = Club.objects.get(slug=club.slug)
        assert status in {201, 409}, club
        assert lines_kept(club).count(str(phone.last)) == 1, club
        if scene is redraw:  # It may set aside only a game that has no hand yet.
            assert MatchGame.objects.get(game=phone.game).detached == (status == 409), club
        check_in_step(club)


def lines_kept(club):
    """On its sheets, or in the copy that was taken before a restore replaced them."""
    hands = Hand.objects.filter(game__link__competition__club=club)
    copies = [Archive(BytesIO(copy.content)) for copy in club.safety_copies.all()]
    replaced = [row["line_id"] for copy in copies for row in copy.read("hands")]
    return [str(line) for line in (*hands.values_list("line_id", flat=True), *replaced)]


def check_in_step(club):
    for game in Game.objects.filter(link__competition__club=club):
        ledger = ledger_of(game)
        assert (game.totals, game.last) == (list(ledger.sheet.totals), ledger.last), club
    stage = Stage.objects.get(competition__club=club)
    if stage.handler.has_table:
        assert standings_for(stage) == compute_standings(stage, load_record(stage)), club
    with competition_write(stage.competition):
        if stage.handler.is_bracket:
            advance_bracket(stage, by=DESK)
        for match in stage.matches.all():
            assert not settle(match), club
            for link in games_of(match):
                assert link.game.side_names == [side.name for side in match.sides.all()], club


def test_two_tables_of_one_match_that_end_together_finish_it(club):
    teams = ["Aces: Ann & Bea & Cal & Dov", "Kings: Eve & Fay & Gus & Hal"]
    league = start(club, names=teams, entry_kind="team")
    Stage.objects.update(tables_per_match=2, games=1)
    match = scheduled(league).stages.get().matches.first()
    one, other = seated(match, 2, table=1), seated(match, 2, table=2)

    assert interrupt(one.send, after='INSERT INTO "leagues_change"', by=other.send) == 201

    assert Match.objects.get(pk=match.pk).finished


def test_two_phones_that_scan_together_start_one_game(league):
    match = Match.objects.first()

    interrupt(lambda: seated(match), after='INSERT INTO "scoring_game"', by=lambda: seated(match))

    assert Game.objects.get().scorers.count() == 2


def test_two_phones_that_save_together_in_mid_game_lose_nothing(league):
    match = Match.objects.first()
    one, other = seated(match, 1), seated(match)
    other.last, different = one.last, {"bidder": 0, "bid": 2, "taken": [3, 1]}

    assert race(one.send, lambda: other.send(different)) == 409

    assert (other.game.totals, other.game.held) == ([8, 0], 1)


def finishes_meanwhile(work):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: connection.cursor().execute("SET lock_timeout = '20s'"))
        answer = pool.submit(work)
        pool.submit(connections.close_all)
        return answer.result()


def test_a_hand_in_mid_game_does_not_wait_for_an_organiser(league):
    phone = seated(Match.objects.first(), 1)

    with competition_write(league):
        assert finishes_meanwhile(phone.send) == 201


def test_a_game_does_not_wait_for_an_undo_in_another_competition(league):
    batch = load(new(league.club, "History"), "Ivy & Jon\nKay & Len", "roster")
    match = Match.objects.first()

    with transaction.atomic():
        undo_import(league.club.imports.get(competition=batch.competition), by=DESK)
        assert finishes_meanwhile(lambda: seated(match).win()) == [201] * 3


def test_a_whole_game_waits_neither_for_the_club_nor_for_another_table(league):
    one, other = Match.objects.all()[:2]
    phone, before, statuses = seated(one, 2), results_version(league.club_id), []

    def play_the_other(execute, sql, *rest):
        if sql.startswith('UPDATE "leagues_competition" SET version'):
            lock_club(league.club)
            statuses.extend(finishes_meanwhile(lambda: seated(other).win()))
        return execute(sql, *rest)

    with connection.execute_wrapper(play_the_other):
        statuses.append(phone.send())

    assert statuses == [201] * 4
    assert results_version(league.club_id) == before + 2
    check_in_step(league.club)
