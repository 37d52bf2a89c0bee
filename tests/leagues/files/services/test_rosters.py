import pytest

from scoring.engine import Refusal
from tests.leagues.files.services.scenes import (
    attempt,
    effects,
    exported,
    load,
    new,
    preview,
    row_counts,
)


def test_players_join_the_club_once(club):
    text = "name,email\nAnn Lee,ann@example.org\nBo Wu,\nANN LEE,"

    batch = load(club, text, "roster")
    before = row_counts()

    assert batch.summary == "2 rows added, 1 row already there, 2 new players"
    assert attempt(club, text, "roster").saved is None
    assert row_counts() == before


def test_blanks_are_filled_and_nothing_is_overwritten(club):
    load(club, "name,email\nO'Neil,old@example.org", "roster")

    (line,) = attempt(club, "name,email,phone\nO’Neil,new@example.org,555", "roster").lines

    assert "keeps the contact details" in line.remark
    assert exported(club, "roster") == [
        {"name": "O'Neil", "email": "old@example.org", "phone": "555"}
    ]


@pytest.mark.parametrize(
    ("text", "kind", "names"),
    [
        ("Ann\nBo", "player", ["Ann", "Bo"]),
        ("Ann & Bo\nCy and Di", "partnership", ["Ann & Bo", "Cy & Di"]),
        ("team\nAces\nKings", "partnership", ["Aces", "Kings"]),
        ("team,name\nAces,Ann\nAces,Bo\nAces,Cy", "team", ["Aces"]),
    ],
)
def test_a_new_competition_is_for_whoever_the_roster_lists(club, text, kind, names):
    season = load(new(club), text, "roster").competition

    assert (season.entry_kind, [entry.name for entry in season.entries.all()]) == (kind, names)


def test_a_pair_joins_a_league_and_its_schedule(league):
    load(league, "team,player 1,player 2,seed\nAces,Ivy,Jo,3\n,Cal,Ann,1", "roster")

    seeds = {row["team"] or row["player_1"]: row["seed"] for row in exported(league, "roster")}
    assert seeds == {"Ann": 1, "Bea": None, "Eve": None, "Gus": None, "Aces": 3}
    assert league.entries.get(name="Aces").sides.filter(match__sides__state="present").exists()


def test_a_league_of_pairs_refuses_what_is_not_a_new_pair(league):
    report = preview(league, "player 1,player 2,player 3\nAnn,Zed\nIvy,Jo,Kit\nLu,lu", "roster")

    assert effects(report) == ["problem"] * 3
    assert "already plays for Ann & Cal" in report.objections[0]
    assert "is not a pair" in report.objections[1]
    assert "one player twice" in report.objections[2]


def test_a_club_holds_five_thousand_players(club):
    with pytest.raises(Refusal, match="holds 5,000"):
        attempt(club, "\n".join(f"Player {n}" for n in range(5_001)), "roster")

    assert not club.players.exists()


def test_a_name_has_at_most_a_hundred_characters(club):
    (objection,) = preview(club, f"{'x' * 100}\n{'y' * 101}", "roster").objections

    assert objection.startswith("Row 2:")
    assert "longer than 100 characters" in objection


def test_a_teams_name_on_two_rows_with_other_players_is_refused(club):
    text = "team,player 1,player 2\nAces,Ann,Bo\nKings,Cy,Di\naces,Ed,Flo"

    assert (
        "Row 4: Row 2 has a team called Aces too"
        in attempt(new(club), text, "roster").objections[0]
    )


def test_divisions_that_differ_in_case_are_one(club):
    season = load(new(club), "team,division\nAces,East\nKings,east", "roster").competition
    load(season, "team,division\nJacks,EAST", "roster")

    assert {row["division"] for row in exported(season, "roster")} == {"East"}
