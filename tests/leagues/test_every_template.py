"""Every template, under every preset, from its first draw to its results.

Knockout has its turn with the other knockout tests.
"""

import pytest

from leagues.competitions.competition_templates import TEMPLATES
from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import knockout_of
from leagues.knockouts.services import start_bracket
from leagues.nights.services.open_play import start_open_game
from leagues.nights.slip_rows import slip_rows
from leagues.standings.queries import standings_for
from scoring.engine import PRESETS
from tests.cast import DESK, pairs, scheduled, start
from tests.leagues.nights.scenes import draw_round, gather, play_out


def play_a_schedule(club, template, preset):
    stage = scheduled(start(club, template, pairs(2), preset)).stages.first()
    play_out(stage.matches)
    if knockout := knockout_of(stage.competition):
        start_bracket(knockout, by=DESK)
        play_out(knockout.matches)
        assert knockout.matches.get().sides.filter(won=True).count() == 1
        stage.refresh_from_db()
    return stage, 2


def play_drawn_rounds(club, template, preset):
    usual = PRESETS[preset]
    stage = gather(club, usual.sides * usual.players_per_side + 1, template, preset, rounds=2)
    for _ in range(2):
        play_out(draw_round(stage).matches)
    assert {match.sides.count() for match in stage.matches.exclude(table=None)} == {usual.sides}
    return stage, stage.places.count()


def play_openly(club, template, preset):
    usual = PRESETS[preset]
    stage = gather(club, usual.sides * usual.players_per_side, template, preset)
    players = list(stage.competition.entries.all())
    sides = [players[side :: usual.sides] for side in range(usual.sides)]
    start_open_game(stage, tonights_date(club), sides, by=DESK)
    play_out(stage.matches)
    return stage, len(players)


# The presets that differ most run every time, and the rest among the drills.
UNLIKE = {"smudge", "juniper", "call-partner"}
WAYS = {
    "round_robin": play_a_schedule,
    "rotation": play_drawn_rounds,
    "progressive": play_drawn_rounds,
    "open": play_openly,
}


@pytest.mark.parametrize(
    "preset",
    [key if key in UNLIKE else pytest.param(key, marks=pytest.mark.drill) for key in PRESETS],
)
@pytest.mark.parametrize("template", [key for key in TEMPLATES if key != "knockout"])
def test_every_template_runs_with_every_preset(club, template, preset):
    stage, entries = WAYS[TEMPLATES[template].formats[0]](club, template, preset)

    rows = standings_for(stage).rows
    assert set(stage.matches.values_list("status", flat=True)) == {"finished"}
    assert len(rows) == entries
    assert all(row.tally.played for row in rows)
    assert all(len(row.columns) == len(row.saved.totals) for row in slip_rows(stage.matches.all()))
