"""Which columns lead, what they hold, and when a season has a champion."""

import pytest

from leagues.competitions.services.stages import set_ranking
from leagues.matches.services.results import enter_score
from leagues.models import Match, Stage, StandingsSnapshot
from leagues.ranking.results import Adjustment, Side
from leagues.ranking.settings import Measure, RankingSettings
from leagues.standings.columns import columns_for
from leagues.standings.queries import refresh_snapshots
from tests.cast import DESK, PAIRS
from tests.leagues.pages import text_of
from tests.leagues.ranking.seasons import A, B, C, D, played, season, table, unplayed
from tests.leagues.scores import beat, play_round

ANN, BEA, EVE, GUS = PAIRS
MATCHES = (
    played(1, (A, B), (11, 5)),
    played(2, (A, B), (11, 5)),
    played(3, (B, A), (11, 9)),
    played(1, (C, D), (11, 2)),
)


def shown(results, measure="wins", *, wide=False, **settings):
    rows = list(table(results, measure=measure, **settings).values())
    columns = [c for c in columns_for(Measure(measure), rows) if (c.role == "wide") == wide]
    lines = (" ".join(column.text(row, rows[0]) for column in columns) for row in rows)
    return [" ".join(column.heading for column in columns), *lines]


@pytest.mark.parametrize(
    ("measure", "lines"),
    [
        ("wins", ["W L Pct GB", "2 1 .667 –", "1 0 1.000 –", "1 2 .333 1", "0 1 .000 1"]),
        ("percentage", ["W L Pct GB", "1 0 1.000 –", "2 1 .667 –", "1 2 .333 1", "0 1 .000 1"]),
        ("league_points", ["Pts Behind W L", "4 – 2 1", "2 2 1 0", "2 2 1 2", "0 4 0 1"]),
        ("total_points", ["Pts Behind P", "31 – 3", "21 10 3", "11 20 1", "2 29 1"]),
    ],
)
def test_the_table_leads_with_what_it_is_ranked_by(measure, lines):
    assert shown(season(*MATCHES), measure) == lines


def test_columns_that_say_nothing_are_left_out():
    assert shown(season(*MATCHES), wide=True)[0] == "P For Agst Diff Avg Best"

    eventful = season(*MATCHES, played(4, (C, D), (7, 7), sets=(1, 0)))

    assert shown(eventful)[:3] == ["W L D Pct GB", "2 1 0 .667 –", "1 0 1 .750 –"]
    assert shown(eventful, wide=True)[0].endswith(" Set")


def test_games_behind_come_in_halves_and_can_be_ahead():
    results = season(*MATCHES, played(4, (B, A), (11, 0)), played(5, (B, D), (11, 0)))
    assert [line.split()[-1] for line in shown(results)[1:]] == ["–", "½", "–", "1½"]

    assert shown(season(*MATCHES, played(4, (B, A), (11, 0))))[3] == "1 0 1.000 +½"


def test_an_adjustment_counts_in_wins():
    results = season(*MATCHES, adjustments=(Adjustment(A, -1, "Late"),))

    assert shown(results)[:3] == ["Net W L GB", "1 2 1 –", "1 1 0 +1"]
    assert table(results, measure="percentage")[A].score == pytest.approx(1 / 3)


def test_a_percentage_drops_a_night_that_was_played():
    row = table(season(*MATCHES, played(4, (C, D), (11, 0))), measure="percentage", drop_worst=1)[A]

    assert (row.score, row.tally.played) == (1, 2)


def test_form_is_the_last_five_in_the_order_of_play():
    results = season(
        played(6, (A, B), (5, 11), (11, 5), (11, 5)),
        unplayed(4, Side((A,), forfeited=True), Side((B,))),
        played(5, (A, B), (7, 7)),
        *MATCHES,
    )

    assert table(results)[A].form == "WLLDW"
    assert table(results, wins_count="games")[B].form == "WDWLL"


def test_winning_percentage_ranks_the_page_and_the_api(client, league):
    set_ranking(league.stages.get(), RankingSettings(measure="percentage"), by=DESK)
    beat(league, GUS, ANN)
    beat(league, ANN, BEA)

    rows = client.get("/api/v1/clubs/elks/competitions/winter/standings/").json()["results"]

    assert [(row["name"], row["score"]) for row in rows][:2] == [(GUS, 1), (ANN, 0.5)]
    assert rows[0]["form"] == "W"
    assert {row["name"]: row["percentage"] for row in rows}[EVE] is None
    assert "Ranked by winning percentage" in text_of(client.get(league.get_absolute_url()))
    assert f"{ANN}.500" in text_of(client.get(league.url("by-night")))


def test_a_season_has_a_champion_once_every_result_is_in_and_undisputed(client, league):
    stage = league.stages.get()

    def pages():
        urls = (league.get_absolute_url(), league.url("tv"), league.url("print-standings"))
        return [text_of(client.get(url)) for url in urls]

    for rival in (ANN, BEA, EVE):
        beat(league, GUS, rival)
    play_round(stage, 1)
    play_round(stage, 2)
    assert not any("Champion" in page for page in pages())

    last = stage.matches.get(status="ready")
    enter_score(last, (11, 7), by=DESK)
    stage.matches.filter(pk=last.pk).update(confirmation=Match.Confirmation.DISPUTED)
    StandingsSnapshot.objects.all().delete()
    assert not any("Champion" in page for page in pages())

    stage.matches.update(confirmation=Match.Confirmation.CONFIRMED)
    set_ranking(stage, RankingSettings(halves=True), by=DESK)
    assert all(f"Champion: {GUS}" in page for page in pages())
    assert "Champion" not in text_of(client.get(league.get_absolute_url(), {"half": 1}))

    Stage.objects.create(
        competition=league,
        number=2,
        name="Playoffs",
        format="single_elimination",
        rules=stage.rules,
    )
    set_ranking(stage, RankingSettings(), by=DESK)
    assert all(f"First place: {GUS}" in page for page in pages())


def test_a_snapshot_of_an_earlier_release_is_worked_out_again(client, league):
    beat(league, GUS, ANN)
    refresh_snapshots(league.pk)
    snapshot = StandingsSnapshot.objects.get()
    del snapshot.data["played_out"]
    for row in snapshot.data["rows"]:
        del row["form"]
    snapshot.save()

    assert "Lately: won" in client.get(league.get_absolute_url()).text
