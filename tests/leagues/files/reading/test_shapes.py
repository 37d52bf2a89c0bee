"""Sheets as leagues keep them. Each is read rightly or asked about. A star marks the winner."""

import pytest

from leagues.files.reading.choices import Scores, Zeros
from tests.leagues.files.reading.reading import asked, read, sheet, told

GAME = "game: Ann & Cal 11, Bea & Dov 7"


@pytest.mark.parametrize(
    "text",
    [
        "N,E,S,W,Score\nAnn,Bea,Cal,Dov,11-7",
        "North,East,South,West,N/S score,E/W score\nAnn,Bea,Cal,Dov,11,7",
        "North-South,East-West,Score\nAnn & Cal,Bea & Dov,11-7",
        "Red offense,Red defense,Black offense,Black defense,Black goals,Red goals\n"
        "Ann,Cal,Bea,Dov,7,11",
        "Window,Door,Door score,Window score\nAnn & Cal,Bea & Dov,7,11",
        "Home 1,Away 1,Home 2,Away 2,Home score,Away score\nAnn,Bea,Cal,Dov,11,7",
        "A1,A2,B1,B2,Score A,Score B\nAnn,Cal,Bea,Dov,11,7",
        "Player 1 home,Player 2 home,Player 1 away,Player 2 away,Score\nAnn,Cal,Bea,Dov,11-7",
        "Player 1 team 1,Player 2 team 1,Player 1 team 2,Player 2 team 2,Score\n"
        "Ann,Cal,Bea,Dov,11-7",
        "Player 1,Player 2,Score,Player 1,Player 2,Score\nAnn,Cal,11,Bea,Dov,7",
        "Player 1,Player 2,Opponent 1,Opponent 2,Score,Opp score\nAnn,Cal,Bea,Dov,11,7",
        "Your name,Partner,Opponent 1,Opponent 2,Your score,Their score\nAnn,Cal,Bea,Dov,11,7",
        "Team #,Team,Opp #,Opponent,Pts,Opp pts\n1,Ann & Cal,2,Bea & Dov,11,7",
        "Player 1A,Player 2A,Player 1B,Player 2B,Score A,Score B\nAnn,Cal,Bea,Dov,11,7",
        "Player 1,Player 3,Score,Player 2,Player 4,Score\nAnn,Cal,11,Bea,Dov,7",
        "Home,Home,Away,Away,Score\nAnn,Cal,Bea,Dov,11-7",
        "HomeTeam,AwayTeam,scoreHome,scoreAway\nAnn & Cal,Bea & Dov,11,7",
        "| Home | Away | Score |\n|---|:-:|---|\n| Ann & Cal | Bea & Dov | 11-7 |",
        "Home,Away,Score,Status\nAnn & Cal,Bea & Dov,11-7,Final\nA,B,11-0,Void",
        "Matchup,Score\nAnn & Cal vs. Bea & Dov,11-7",
        "Home,,Away,\nTeam,Score,Team,Score\nAnn & Cal,11,Bea & Dov,7",
        "Team,Opponent,PF,PA\nAnn & Cal,Bea & Dov,11,7\nDov & Bea,Ann & Cal,7,11",
        "Team,Opponent,For,Against\nAnn & Cal,Bea & Dov,11,7",
        "Team,Opponent,Points\nAnn & Cal,Bea & Dov,11\nBea & Dov,Ann & Cal,7",
        "Name,Partner,Opponents,Score\nAnn,Cal,Bea & Dov,11\nDov,Bea,Ann/Cal,7",
        "Game,Team,Points\n1,Ann & Cal,11\n1,Bea & Dov,7",
        "Game,Player,Team,Score\n1,Ann,A,11\n1,Bea,B,7\n1,Cal,A,11\n1,Dov,B,7",
        "Table,Player,Partner,Score\n1,Ann,Cal,11\n1,Cal,Ann,11\n1,Bea,Dov,7\n1,Dov,Bea,7",
    ],
)
def test_the_ways_to_write_one_game(text):
    assert [game.replace("Dov & Bea", "Bea & Dov") for game in told(text)] == [GAME]


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("Winner,Loser\nAces,Kings", ["result: Aces*, Kings"]),
        ("Winner,Loser,Score\nAces,Kings,11-12", ["game: Aces* 11, Kings 12"]),
        (
            "Winner 1,Winner 2,Loser 1,Loser 2\nAnn,Cal,Bea,Dov",
            ["result: Ann & Cal*, Bea & Dov"],
        ),
        ("Winner,Winner,Loser,Loser\nAnn,Cal,Bea,Dov", ["result: Ann & Cal*, Bea & Dov"]),
        ("Player 1,Player 2,Player 3,Winner\nAnn,Bo,Cy,Cy", ["result: Ann, Bo, Cy*"]),
        ("Home,Away,Result\nAces,Kings,A", ["result: Aces, Kings*"]),
        ("Home,Away,Games,Winner\nAces,Kings,2-1,Kings", ["result: Aces (1), Kings* (2)"]),
        ("Team,Opponent,Result\nAces,Kings,L 11-7", ["game: Aces 7, Kings* 11"]),
        (
            "Home,Away,Winner,Score\nA,B,B,11-7\nC,D,D,12-11\nA,C,A,11-2",
            ["game: A 7, B* 11", "game: C 11, D* 12", "game: A* 11, C 2"],
        ),
        ('Winner,Loser,Score\nA,B,"7-11, 11-3"', ["game: A 7, B 11", "game: A 11, B 3"]),
        ("Home,Away,Score 1,Score 2\nA,B,11-7,11-2", ["game: A 11, B 7", "game: A 11, B 2"]),
        ("Home,Away,Score\nA,B,11-0 (forfeit)", ["forfeit: A, B"]),
        (
            "Game,Player,Result\n1,Ann,L\n1,Bea,W\n1,Cal,L\n1,Dov,W",
            ["result: Ann & Cal (0), Bea & Dov* (1)"],
        ),
        (
            "Timestamp,Home,Away,Score,Date played\n1/20/2026 21:03:11,A,B,11-7,1/13/2026",
            ["01-13 game: A 11, B 7"],
        ),
        (
            "Date,Home,Away,Status\nSep 1 2026 7pm,A,B\nSep 8 2026 7:30 p.m.,A,Bye week\n,B,OFF\n"
            ",X,C\n,1st place,2nd place\n,Position round,Position round\n,C,D,Cancelled",
            ["09-01 fixture: A, B"],
        ),
        ("Week,Table 1,Table 2,Bye\n1,1-2,3-4,5", ["week 1 fixture: 1, 2", "week 1 fixture: 3, 4"]),
        ("Week,Home,Away\n1,Team 11,Team 7", ["week 1 fixture: Team 11, Team 7"]),
        (
            "Team,Wk 1,Wk 2\nAces,4,\nHigh score,4,\nWeekly total,4,\nPot,20,",
            ["week 1 night total: Aces 4"],
        ),
        ("Home,Away,Winner,Loser\nAces,Kings,Kings,Aces", ["result: Aces, Kings*"]),
        ("Home,Away,Winner\nAces,Kings,A", ["result: Aces, Kings*"]),
        ("Team A,Team B,Winner\nAces,Kings,A", ["result: Aces*, Kings"]),
        ("Red,Blue,Winner\nAces,Kings,blue", ["result: Aces, Kings*"]),
        ("Home,Away,Result\nAces,Kings,Kings", ["result: Aces, Kings*"]),
        ("Home,Away,Winner\nAces,Kings,tie", ["result: Aces, Kings"]),
        ("Home,Score,Away,Score\nAces,L,Kings,W", ["result: Aces, Kings*"]),
        ("Team,Opponent,W/L\nAces,Kings,L\nKings,Aces,W", ["result: Aces, Kings*"]),
        ("Team,Opponent,Result\nAces,Kings,L 7-11", ["game: Aces 7, Kings* 11"]),
        ("Home,Away,Result\nAces,Kings,1–2", ["result: Aces (1), Kings* (2)"]),
        ("Home,Away,Games won\nAces,Kings,2-2", ["result: Aces (2), Kings (2)"]),
        ("Home,Legs,Away,Legs\nAces,7,Kings,2", ["result: Aces* (7), Kings (2)"]),
        ("Team,Opponent,Won,Lost\nAces,Kings,3,1", ["result: Aces* (3), Kings (1)"]),
        (
            "Home,Away,Home games,Away games,Home pts,Away pts\nAces,Kings,2,1,30,25",
            ["result: Aces* (2), Kings (1)"],
        ),
        (
            "Home,Away,Game 1,Game 2,Game 3,Result,Winner\nAces,Kings,11-7,12-9,,2-0,Aces",
            ["game: Aces 11, Kings 7", "game: Aces 12, Kings 9"],
        ),
        (
            "Team,Opponent,PF,PA\nA,B,11,7\nB,A,7,11\nA,C,11,2\nB,C,11,3\nC,D,11,4",
            [
                "game: A 11, B 7",
                "game: B 7, A 11",
                *(f"game: {x}" for x in ("A 11, C 2", "B 11, C 3", "C 11, D 4")),
            ],
        ),
        (
            "Team,Opponent,Points\nA,B,11\nA,B,5\nB,A,7\nB,A,12",
            ["game: A 11, B 7", "game: A 5, B 12"],
        ),
        (
            "Date,Time,Home,Away,Venue\n2026-09-01,7:30,Aces,Kings,Elks\n2026-09-08,,No games\n"
            "2026-09-15,7:30,TBD,Aces,Elks",
            ["09-01 fixture: Aces, Kings"],
        ),
        (
            "Week,Table 1,Table 2\n1,1 v 2,3 v 4\n2,1 v 3,",
            ["week 1 fixture: 1, 2", "week 1 fixture: 3, 4", "week 2 fixture: 1, 3"],
        ),
        (
            "Jan 6 2026\nHome,Away,Score\nA,B,11-7\n\nJan 13 2026\nHome,Away,Score\nB,A,\nC,D,ppd",
            ["01-06 game: A 11, B 7", "01-13 fixture: B, A"],
        ),
        ("Date,Home,Away,Score\n2026-09-01,A,B,0-0", ["09-01 fixture: A, B"]),
        (
            "Date,Bowler,Game 1,Game 2,Total\n2026-01-06,Ann,20,21,41\n,Bea,9,10,19",
            ["01-06 night total: Ann 41", "01-06 night total: Bea 19"],
        ),
        ("Week,Team,Points\n2,Aces,41", ["week 2 night total: Aces 41"]),
        (
            "First,Last,Wk 1,Wk 2\nAnn,Lee,4,5",
            ["week 1 night total: Ann Lee 4", "week 2 night total: Ann Lee 5"],
        ),
        ("Player 1,Player 2,Wk 1,Wk 2\nAnn,Cal,4,", ["week 1 night total: Ann & Cal 4"]),
        (
            "East,Wk 1,Wk 2\nAces,4,\n\nWest,Wk 1,Wk 2\nKings,,5",
            ["week 1 night total: Aces 4", "week 2 night total: Kings 5"],
        ),
        (
            "Team,Wk 1,Wk 2,Avg\nAces,0,5,2.5\nKings,3,0,3",
            [
                "week 1 night total: Aces 0",
                "week 2 night total: Aces 5",
                "week 1 night total: Kings 3",
            ],
        ),
    ],
)
def test_other_shapes_of_results(text, records):
    assert told(text) == records


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (sheet("losers-score-only"), "Not recognised: columns A (“WinA”), B (“WinB”), C (“LoseA”)"),
        ("Winner,Loser,Score\nAces,Kings,7", "Column C (“Score”) has one number"),
        ("Date,Us,We got,Them,They got\n2026-01-06,A,11,B,7", "What is in columns C (“We got”)"),
        ("Date,Home,Away,Champs\n2026-01-06,A1,B1,B1", "What is in column D"),
        ("Home,Away,Winner,Winning score,Losing score\nA,B,B,11,7", "What is in columns D"),
        ("Date,Team,Versus,Points\n2026-01-06,Aces,Kings,11", "What is in column C"),
        ("Home,Away,Home score,Away score\nAces,Kings,2,1", "points, or games won"),
        ("Home,Away,Score\nAces,Kings,2026-02-01", "has made a date of it"),
        ("Home,Away,Games,Winner\nA,B,2-1,B\nC,D,0-2,D", "won fewer games"),
        ("Home,Away,Winner,Game 1,Game 2\nA,B,B,11-3,11-8", "won fewer games"),
        ("Home,Away,Home pts,Away pts\nAces,Kings,2,0", "points, or games won"),
        ("Date,Player,Partner,Result\n2026-01-06,Ann,Cal,W", "its opponents or its table"),
        ("Player,Partner,For,Against\nAnn,Cal,11,7", "its opponents or its table"),
        ("Date,Home,Away,FTR\n2026-01-06,Aces,Kings,H", "What is in column D"),
        ("Date,Home,Away,Home win?\n2026-01-06,Aces,Kings,Yes", "What is in column D"),
        ("Date,Home,Away,Report\n2026-01-06,Aces,Kings,Aces won 11-7", "What is in column D"),
        ("Date,Match\n2026-01-06,Aces 11 v Kings 7", "“Aces 11” seems to have a result"),
        ("Date,Home,Away\n2026-01-06,Aces,Kings (W)", "“Kings (W)” seems to have a result"),
        ("Week,Aces,Kings,Jacks\n1,41,38,50", "each have the totals of the team"),
        (",Al,Bo,Cy\nAl,X,11-7,11-2\nBo,7-11,X,4-11\nCy,2-11,11-4,X", "No column names the sides"),
        ("Visitor,Home,Score\nAces,Kings,11-7", "Whose score comes first in column C"),
        ("East,West,North,South,Score\nAnn,Cal,Bea,Dov,11-7", "side in column C (“North”)"),
        (
            "Team,Wk 1,,Wk 2,\n,Pts,Opp,Pts,Opp\nAces,41,2,38,3\nB,3,1,8,4",
            "What is in column C",
        ),
        ("Week,Name,Partner,Total\n1,Ann,Cal,11\n1,Cal,Ann,11", "already has a total"),
        ("Home,Away,Winner\n3,5,2", "neither of the sides"),
        ("Team,Wk 1,Wk 2\nAces,0,5\nKings,3,4", "Is a 0 a missed night"),
        ("Team,Wk 1,Bonus,Wk 2\nAces,1,2,5", "What is in column C"),
        ("Team,Wk 1,Wk 2\nAces,1,5\nACES,3,4", "already has a total for the same night, in row 2"),
        ("Team,1,2,3\nAces,x,11,9\nKings,7,x,11\nJacks,11,2,x", "opponents, not weeks"),
        ("Rank,Name,Played,Won,Lost,Points for,Points against\n1,A,2,2,0,22,9", "standings"),
        ("Home,Away,Score,,Home,Away,Score\nA,B,11-7,,C,D,11-2", "second table in columns E"),
        ("Table,Player,Score\n1,Ann,11\n1,Bea,7\n1,Cal,11\n1,Dov,7", "who were partners"),
        (sheet("row-per-player").replace("Ann,1,6", "Ann,1,8"), "“Bea & Dov” has 6 and 8"),
        ("Team,Opponent,Points\nAces,Kings,11", "No row gives the score of “Kings”"),
        (
            "Team,Opponent,PF,PA\nA,B,11,7\nB,A,7,11\nC,D,11,2\nD,C,3,11",
            "Row 5: Rows 4, 5: They disagree",
        ),
    ],
)
def test_what_could_be_misread_is_asked_about(text, question):
    assert question in asked(read(text))


def test_the_answers_to_the_questions():
    grid, small = "Team,Wk 1,Wk 2\nAces,0,5", "Home,Away,Home score,Away score\nAces,Kings,2,1"
    winners = dict(enumerate(["winner 1", "winner 2", "loser 1", "loser 2", ""]))

    assert len(told(grid, zeros=Zeros.SCORED)) == 2
    assert told(grid, zeros=Zeros.MISSED) == ["week 2 night total: Aces 5"]
    assert told(small, scores=Scores.GAMES) == ["result: Aces* (2), Kings (1)"]
    assert told(small, scores=Scores.POINTS) == ["game: Aces 2, Kings 1"]
    assert told("Week,Aces,Kings,Jacks\n1,41,,50", meanings={1: "team total"}) == [
        "week 1 night total: Aces 41",
        "week 1 night total: Jacks 50",
    ]
    assert told(
        "Home,Away,Winner,Winning score,Losing score\nA,B,B,11,7",
        meanings={3: "score 1", 4: "score 2"},
    ) == ["game: A 7, B* 11"]
    assert told(sheet("losers-score-only"), meanings=winners)[0] == (
        "01-06 result: Ann & Cal*, Bea & Dov"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Team 1,11,Team 2,7\nTeam 3,11,Team 4,2",
        "Team 1,Team 2\nTeam 3,Team 4",
        "2026-01-06,Red,Blue\n2026-01-13,Aces,Kings",
        "Aces,1,Kings,2\nJacks,11,Treys,2",
        "Aces,Kings,Aces\nJacks,Treys,Treys",
        "Ann,Cal,9-11,2026-01-13,2\nEve,Fay,11-4,2026-01-06,1",
    ],
)
def test_a_row_of_results_is_never_the_headings(text):
    layout = read(text).layout

    assert (layout.header, len(layout.rows), bool(layout.fault)) == (None, 2, True)


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("Ann Lee\t555-0101\nBo Wu\t", ["Ann Lee 555-0101", "Bo Wu"]),
        ("Aces,Ann & Cal\nKings,Bea & Dov", ["Aces: Ann & Cal", "Kings: Bea & Dov"]),
        ("Team,Name\nAces,Ann\n,Cal\nKings,Bea\n,Dov", ["Aces: Ann & Cal", "Kings: Bea & Dov"]),
        ("# Exported today\nAnn,Lee,ann@example.org", ["Ann Lee ann@example.org"]),
        ("Name,Paid\nAnn,5\n\nDate,46028\nKitty,20", ["Ann"]),
        ("Team #,Team name,Name,Phone,Name,Phone\n1,Aces,Ann,12,Bo,34", ["Aces: Ann 12 & Bo 34"]),
        ("Team,First,Last,First,Last\nAces,Ann,Fox,Cal,Day", ["Aces: Ann Fox & Cal Day"]),
        (
            "Player 1 first name,Player 1 last name,Player 2 first name,Player 2 last name\n"
            "Ann,Fox,Cal,Day",
            ["Ann Fox & Cal Day"],
        ),
        ('Team,Players\nAces,"Ann, Al Day, Jr. and Bo"', ["Aces: Ann & Al Day, Jr. & Bo"]),
        ('Team,Players\nAces,"Fox, Ann & Day, Al"', ["Aces: Fox, Ann & Day, Al"]),
        ("Team,Player 1,Player 2\nAces,Ann,TBD\nKings,Bea,?", ["Aces: Ann", "Kings: Bea"]),
        ("Team,Captain,Player 2\nAces,Ann,Cal", ["Aces: Ann & Cal"]),
        ("Name\nAnn\n\nSubs:\nZed\nUpdated 3 Jan", ["Ann", "Zed"]),
        (
            "Team,Player 1,Player 2\nAces,Ann,Cal\n\nPoints,Bea,Dov\nKings,Eve,Fay",
            ["Aces: Ann & Cal", "Points: Bea & Dov", "Kings: Eve & Fay"],
        ),
    ],
)
def test_other_shapes_of_roster(text, records):
    assert told(text, "roster") == records


@pytest.mark.parametrize(
    "text", ["Ann Lee,Member\nBo Wu,Member", "Lee,Ann,ann@example.org\nWu,Bo,bo@example.org"]
)
def test_a_roster_without_headings_that_could_be_read_two_ways_is_asked_about(text):
    layout = read(text, "roster").layout

    assert (layout.header, len(layout.rows), bool(layout.fault)) == (None, 2, True)
