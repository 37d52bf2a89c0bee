"""Sets up a hall, and inspects it afterwards. `Installation.call` runs these on its database."""

import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from random import Random
from unittest.mock import patch

from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from leagues.clubs.services.clubs import create_club
from leagues.core.background import Job
from leagues.core.tonight import tonights_date
from leagues.core.writes import competition_write
from leagues.files.services.importing import keep_upload
from leagues.files.services.sizes import LARGE_FILE_BYTES
from leagues.files.services.undoing import undo_import
from leagues.formats.round_robin import round_robin
from leagues.matches.queries import list_matches
from leagues.matches.services.results import enter_score, open_games
from leagues.matches.services.rounds import close_round, open_round, publish_rounds
from leagues.models import Club, Competition, Match
from leagues.ratings.services import clubs_behind
from leagues.standings.queries import (
    competitions_behind,
    compute_standings,
    load_record,
    standings_for,
)
from pitchleague.accounts.models import User
from pitchleague.accounts.tokens import issue_token
from scoring.models import Hand
from tests.cast import DESK, pairs, start
from tests.leagues.files.services.scenes import HEADINGS, load, new, preview
from tests.leagues.knockouts.scenes import started
from tests.services.killed_imports import kill_until_published
from tests.services.processes import wait_until


def set_hall(tables, played_rounds, open_rounds):
    """A league with some weeks behind it, whose rounds tonight are all open to the cards."""
    owner = User.objects.create_user("olive@example.org", name="Olive")
    # The clock here is real. It is about noon in this zone, so the night cannot end in mid-test.
    club = create_club("Elks", owner=owner, time_zone=f"Etc/GMT{timezone.now().hour - 12:+d}")
    league = start(club, names=pairs(2 * tables))
    stage, chance = league.stages.get(), Random(1)
    draws = round_robin([entry.pk for entry in league.entries.all()], cycles=4)
    weeks_ago = [*range(played_rounds, 0, -1), *[0] * open_rounds]
    dates = [tonights_date(club) - timedelta(weeks=weeks) for weeks in weeks_ago]
    with competition_write(league):
        rounds = publish_rounds(stage, list(zip(draws[: len(dates)], dates, strict=True)))
        for round_ in rounds[:played_rounds]:
            for match in round_.matches.all():
                enter_score(match, chance.sample([11, chance.randint(0, 10)], 2), by=DESK)
            close_round(round_, by=DESK)
        for round_ in rounds[played_rounds:]:
            open_round(round_, by=DESK)
    return {
        "cards": [reverse("table-card", args=[table.key]) for table in league.tables.all()],
        "standings": league.get_absolute_url(),
        "player": club.players.first().stable_id,
        "caught_up": is_caught_up(),
    }


def set_large_club(in_the_league, in_the_cup):
    """A hall whose whole round robin is scheduled, and a double elimination beside it."""
    scene, league = set_hall(in_the_league // 2, 3, 6), Competition.objects.get()
    stage, today = league.stages.get(), tonights_date(league.club)
    draws = round_robin([entry.pk for entry in league.entries.all()])[stage.rounds.count() :]
    with competition_write(league):
        publish_rounds(
            stage, [(draw, today + timedelta(weeks=n)) for n, draw in enumerate(draws, 1)]
        )
    cup = started(league.club, in_the_cup, double=True)
    return scene | {"bracket": cup.competition.get_absolute_url()}


def open_the_api():
    """Sets a small hall. Returns its owner's token, and real values for the API's addresses."""
    call_command("migrate", verbosity=0)
    set_hall(2, 1, 1)
    league = Competition.objects.get()
    match = league.stages.get().matches.filter(status=Match.Status.READY).first()
    [link] = open_games(match)
    return issue_token(User.objects.get(), "Fuzzing"), {
        "club": league.club.slug,
        "competition": league.slug,
        "game_id": str(link.game_id),
        "player": league.club.players.first().pk,
        "match": match.number,
        **dict.fromkeys(["stage", "round", "entry"], 1),
    }


def owners_token():
    return issue_token(User.objects.get(), "Importing")


def time_import(path):
    """Import into a competition that exists."""
    season = load(new(Club.objects.get(), "Archive"), "North 0 & South 0", "roster").competition
    return longest_transaction(lambda: load(season, Path(path).read_bytes()))


def time_undo():
    return longest_transaction(lambda: undo_import(Club.objects.get().imports.first(), by=DESK))


def longest_transaction(work):
    """In seconds of this thread's processor time."""
    connection.ensure_connection()  # Connecting sets autocommit too.
    set_autocommit, times = connection.set_autocommit, []

    def timed(on, **options):
        times.append(time.thread_time())
        set_autocommit(on, **options)

    # A server would leave the standings and ratings to its own thread.
    with patch.object(connection, "set_autocommit", timed), patch.object(Job, "dispatch"):
        work()
    return max(end - start for start, end in zip(times[::2], times[1::2], strict=True))


def kill_imports():
    """Also leaves a large upload, and gives what a signed-in owner needs to import it."""
    call_command("migrate", verbosity=0)
    set_hall(2, 0, 1)
    league = Competition.objects.get()
    club, rows = league.club, [match.sides for match in list_matches(Match.objects.all())]
    names = [*([side.name for side in sides] for sides in rows), [rows[0][0].name, "Ivy & Jo"]]
    text = HEADINGS + "".join(f"{tonights_date(club)},{a},11,{b},7\n" for a, b in names)
    games_left = kill_until_published(league, text)

    large = b"Zed" + b"\n" * LARGE_FILE_BYTES
    upload, browser = keep_upload(club, "Łucja.csv", large), Client()
    browser.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
    return {
        "games_left": games_left,
        "imported": league.imports.get().summary.split(", "),
        "counted": league.games.filter(counted=True).count(),
        "clubs": Club.with_hidden.count(),
        "preview": club.url("import-preview", upload.pk) + "?kind=roster",
        "digest": preview(club, large, "roster").digest,
        "session": f"sessionid={browser.session.session_key}",
    }


def is_caught_up():
    return not competitions_behind() and not clubs_behind()


def inspect_hall():
    """How it stands once the background work is done."""
    wait_until(is_caught_up, "standings and ratings to catch up")
    stage = Competition.objects.get().stages.get()
    shown = standings_for(stage)
    lines = defaultdict(list)
    for hand in Hand.objects.filter(game__totals_only=False):
        lines[str(hand.game_id)].append(str(hand.line_id))
    return {
        "lines": lines,
        "wins": {shown.names[row.entry]: row.tally.won for row in shown.rows if row.tally.won},
        "equals_rebuild": shown == compute_standings(stage, load_record(stage)),
    }
