"""Each format has one handler, and nothing else tells the formats apart."""

import re
from pathlib import Path

from django.urls import reverse

from leagues.formats.draw import Draw
from leagues.models.stages import HANDLERS, Stage
from leagues.nights.handlers import DrawnByRound
from leagues.standings.queries import standings_for
from tests.cast import pairs, start
from tests.leagues.nights.scenes import draw_round, play_out

ROOT = Path(__file__).parents[2]
NAMES = "|".join([*Stage.Format.names, *Stage.Format.values])
COMPARED = re.compile(rf"\.format (==|!=|in|not in) \W*(Stage\.)?(Format\.)?({NAMES})\b")


def test_every_format_has_a_handler():
    assert HANDLERS.keys() == set(Stage.Format)


def test_no_code_or_template_compares_a_stages_format_with_a_name():
    files = [*ROOT.glob("leagues/**/*.py"), *ROOT.glob("templates/leagues/**/*.html")]
    lines = (line for file in files for line in file.read_text().splitlines())

    assert COMPARED.search("if stage.format in {Stage.Format.SWISS}:")
    assert COMPARED.search('{% if stage.format == "swiss" %}')
    assert [line for line in lines if COMPARED.search(line)] == []


def test_a_new_format_that_only_draws_is_played_and_ranked(club, client, monkeypatch):
    class Ends(DrawnByRound):
        fixed_opponents = True

        def draw(self, day, number, entrants):
            first, second, third, last = sorted(entrants)
            return Draw((((first,), (last,)), ((second,), (third,))))

    monkeypatch.setitem(HANDLERS, "ends", Ends)
    competition = start(club, names=pairs(4))
    competition.stages.update(format="ends")
    stage = competition.stages.get()
    client.force_login(club.memberships.get().user)

    play_out(draw_round(stage).matches)

    assert [row.tally.played for row in standings_for(stage).rows] == [1, 1, 1, 1]
    desk = client.get(reverse("manage", args=competition.address))
    assert "Draw round 2" in desk.text
