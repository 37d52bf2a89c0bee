"""Opens every page and export of a club that is as large as the manual allows."""

import os
import sqlite3
from uuid import uuid4

import pytest
from django.db import connection

from leagues import limits
from leagues.competitions.services.stages import MOST_GAMES
from leagues.core.writes import competition_write
from leagues.files.exports.downloads import FORMATS, OF_A_CLUB, export
from leagues.matches.services.results import enter_score, open_games
from leagues.models import Match, MatchSide, Player, RosterPlace, Seat, Upload
from leagues.ratings.services import catch_up
from pitchleague.plumbing.inserts import insert
from scoring.bulk import Draft
from scoring.copies import save_copies
from scoring.services import record_line
from tests.cast import DESK, pairs, scheduled, start
from tests.every_route import PARAMETER, furnish, routes
from tests.leagues.nights.scenes import draw_round, gather
from tests.requirements import ROOT
from tests.services.processes import Process, python_module

pytestmark = [pytest.mark.drill, pytest.mark.starts_first]

ENTRIES = limits.ENTRIES_IN_A_COMPETITION
QUICK_GAMES_ONLY = {"g/<uuid:game_id>/share/", "g/<uuid:game_id>/revoke/"}
DIVISION = 40
# A page that asks something for each table or entry goes far past this.
MOST_QUERIES = 150
MOST_BYTES = 10_000_000
# SQLite's own default, which Windows and Mac builds keep.
PARAMETERS = 32_766


def play(matches):
    """Plays the first match hand by hand, and copies its game to the others."""
    first, *others = matches
    [link] = open_games(first)
    while not link.game.finished:
        hand = {"bidder": link.game.sides[0][0], "bid": 2, "taken": [4, 0]}
        record_line(link.game, hand, line_id=uuid4(), after=link.game.last, by=DESK)
        link.refresh_from_db()
    places = RosterPlace.objects.filter(entry__sides__match__in=others).order_by("pk")
    sitters = {match.pk: ([], []) for match in others}
    for match, side, *player in places.values_list(
        "entry__sides__match", "entry__sides__position", "player", "player__name"
    ):
        sitters[match][side].append(player)
    draft = Draft(link.game, list(link.game.hands.all()))
    games = save_copies(
        [(draft, [[name for _, name in side] for side in sides]) for sides in sitters.values()]
    )
    links = insert(
        link,
        ("match", "table", "game"),
        ((match.pk, match.table_id, game) for match, game in zip(others, games, strict=True)),
    )
    seats = (
        (copy, side, position, player)
        for copy, sides in zip(links, sitters.values(), strict=True)
        for side, players in enumerate(sides)
        for position, (player, _) in enumerate(players)
    )
    insert(Seat(), ("link", "side", "position", "player"), seats)
    with competition_write(first.stage.competition):
        Match.objects.filter(pk__in=sitters).update(status=Match.Status.FINISHED)
        for result in first.sides.values("position", "won", "games_won", "points"):
            MatchSide.objects.filter(match__in=others, position=result["position"]).update(**result)


def largest_club(club):
    """A league of pairs, a knockout and a progressive party, each as large as can be."""
    league = start(club, names=pairs(ENTRIES))
    stage = league.stages.get()
    places = list(stage.places.all())
    for n, place in enumerate(places):
        place.pool = f"Division {n // DIVISION + 1}"
    stage.places.bulk_update(places, ["pool"])
    furnished = furnish(club, scheduled(league), in_the_cup=ENTRIES)
    play(stage.matches.filter(round__number=1, games=None))
    longest = stage.matches.filter(round__number=2).first()
    longest.own_games = MOST_GAMES
    longest.save()
    for game in range(MOST_GAMES):
        enter_score(longest, (7, 11) if game % 2 else (11, 7), by=DESK)

    social = gather(club, ENTRIES, "progressive-party")
    draw_round(social)

    rest = range(limits.PLAYERS_IN_A_CLUB - club.players.count())
    names = (f"Member {n} ".ljust(limits.NAME_LENGTH, "x") for n in rest)
    Player.objects.bulk_create(Player(club=club, name=name) for name in names)
    catch_up(club.pk)
    assert 0.98 < stage.matches.count() / limits.MATCHES_IN_A_SCHEDULE <= 1
    return furnished, league, social.competition


def exports(furnished, route, on_sqlite):
    table_format = "csv" if on_sqlite else "json"
    for what in FORMATS if "<slug:competition>" in route else OF_A_CLUB:
        if what == "season" and on_sqlite:
            continue
        of = {"competition": "cup"} if what == "bracket" else {}
        for file_format in [table_format] if table_format in FORMATS[what] else FORMATS[what]:
            yield furnished.address(route, what=what, file_format=file_format, **of)


def import_previews(furnished, route, league):
    for what in ("roster", "results"):
        content = export(league, what, "csv", contact=True).content
        upload = Upload.objects.create(club=league.club, name=f"{what}.csv", content=content)
        yield furnished.address(route, upload=upload.pk) + f"?kind={what}&into={league.slug}"


def addresses(furnished, league, party):
    """Every route, and again where another format changes the page.

    Writing a file takes the same steps on both databases, so they share that work. SQLite writes
    tables as CSV and draws every table's card. PostgreSQL writes them as JSON, and as XLSX in
    the season's workbook.
    """
    on_sqlite = connection.vendor == "sqlite"
    for route in routes():
        parameters, address = set(PARAMETER.findall(route)), furnished.address(route)
        if parameters & {"key", "token"} or route in QUICK_GAMES_ONLY:
            continue
        if route.startswith("laptop/"):
            continue  # This site is hosted.
        if route.endswith("backup/") and route.startswith("api/") == on_sqlite:
            continue  # The page and the API give the same file.
        if route.startswith("api/"):
            yield f"{address}?page_size=1000"
        elif "what" in parameters:
            yield from exports(furnished, route, on_sqlite)
        elif "upload" in parameters:
            yield from import_previews(furnished, route, league)
        else:
            yield address + ("?table=1" if route.endswith("print.pdf") and not on_sqlite else "")
    match = league.stages.get().matches.first()
    yield from (f"/t/{match.table.key}/", f"/m/{match.key}/")
    yield from (f"/c/elks/cup/{page}" for page in ("", "tv/", "manage/"))
    yield from (f"{party.get_absolute_url()}{page}" for page in ("", "manage/", "manage/draw/"))


@pytest.fixture
def both_databases(request, db):
    """Runs the same test on PostgreSQL meanwhile, in another process."""
    if connection.vendor != "sqlite":
        yield
        return
    url = request.getfixturevalue("postgres").create_database()
    command = python_module("pytest", "-q", "-p", "no:cacheprovider", request.node.nodeid)
    with Process(command, cwd=ROOT, env={**os.environ, "TEST_DATABASE_URL": url}) as other:
        usual = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, PARAMETERS)
        yield
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, usual)
        assert other.popen.wait() == 0, "It failed on PostgreSQL"


@pytest.mark.usefixtures("both_databases")
def test_every_page_opens(club, desk, monkeypatch):
    # The test client would copy the context of every template that a row includes.
    monkeypatch.setattr("django.test.utils.template_rendered.send", lambda **signal: None)
    scene = largest_club(club)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # As autovacuum would have.
    queries, faults = [], {}

    def count(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(count):
        for address in addresses(*scene):
            queries.clear()
            response = desk.get(address)
            size = len(response.getvalue())
            failed = response.status_code >= 500 or response.status_code == 404
            if failed or len(queries) > MOST_QUERIES or size > MOST_BYTES:
                faults[address] = f"{response.status_code}, {len(queries)} queries, {size} bytes"

    assert faults == {}
