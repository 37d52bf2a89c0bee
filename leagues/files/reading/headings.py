"""What the headings of a roster or a grid mean, under any of their usual names."""

import re
import unicodedata
from collections.abc import Sequence

from leagues.files.reading.values import is_date

MOST_PLAYERS = 30
# Any number of columns can have one of these meanings.
REPEATING = frozenset({"week", "scores", "sides", "team total"})


def numbered(*words: str, up_to: int) -> list[str]:
    return [f"{word} {n}" for n in range(1, up_to + 1) for word in words]


def synonyms(meanings: dict[str, str]) -> dict[str, str]:
    return {
        heading: meaning
        for meaning, others in meanings.items()
        for heading in (meaning, *others.split(", "))
    }


_TEAM = "team name, pair, pair name, partnership, side, entry, entrant"
DIVISION = "div, pool, group, flight, section, conference"
_ROSTER = synonyms(
    {
        "name": "full name, player, player name, member, member name, person, participant, captain",
        "first name": "first, firstname, given name, forename, fname",
        "last name": "last, lastname, surname, family name, lname",
        "team": f"{_TEAM}, teams",
        "players": "names, members, partners, roster",
        "email": "mail, email address",
        "phone": "phone number, phone no, telephone, tel, mobile, cell, cell phone, mobile phone",
        "division": DIVISION,
        "seed": "seeding",
    }
)
_GRID = synonyms(
    {
        "name": f"team, teams, player, players, player name, names, {_TEAM}, first name, "
        "first, player 1, member, bowler, full name",
        "last name": "last, surname",
        "partner": "player 2, partner name",
        "total": "totals, tot, sum, total points, total pts, season total, grand total",
        "nights played": "nights, weeks, played, weeks played, games, games played, gp, count",
        "average": "avg, ave, av, mean, average points, avg points, avg pts, average score",
        "division": DIVISION,
    }
)
# What a column is called, before its number, where a row has several players.
_OF_A_PLAYER = {"name": "player", "first name": "player"} | {
    word: word for word in ("last name", "email", "phone")
}

ROSTER_MEANINGS = (
    *dict.fromkeys(_ROSTER.values()),
    *numbered("player", "last name", "email", "phone", up_to=MOST_PLAYERS),
)
GRID_MEANINGS = ("week", "team total", *dict.fromkeys(_GRID.values()))

_WORD = re.compile(r"[0-9]+|[^\W\d_]+")
_REMARK = re.compile(r"\(.*?\)|\[.*?\]|['’]s\b")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_E_MAIL = re.compile(r"\be.mail")
_WEEK = re.compile(r"(?:week|wk|w|night|round|rd|r)?[ .#_]*([0-9]{1,3})", re.IGNORECASE)
_DATED_WEEK = re.compile(r"(?:week|wk|night|round) ?(?:[0-9]{1,3}|of)[ ,:(-]+(.+?)\)?", re.I)
PLACES = {
    **{str(n): n for n in range(1, MOST_PLAYERS + 1)},
    **dict(zip("abcdef", range(1, 7), strict=True)),
    **dict(zip(("one", "two", "three", "four"), range(1, 5), strict=True)),
    **dict.fromkeys(("home", "us", "we", "our", "winner", "winners", "winning", "for"), 1),
    **dict.fromkeys(("away", "visitor", "visitors", "visiting", "them", "they", "their"), 2),
    **dict.fromkeys(("opponent", "opponents", "opp", "loser", "losers", "losing", "against"), 2),
}
PLAYER_WORDS = frozenset({"player", "p", "member", "partner"})
# Words that head columns, and that nobody is called.
_PLAINLY_HEADINGS = frozenset(
    {"name", "player", "team", "date", "week", "night", "round", "table", "rank", "place"}
    | {"total", "points", "pts", "score", "average", "played", "won", "lost", "wins", "losses"}
    | {"email", "phone", "amount", "paid", "prize", "item", "pos", "position", "standings"}
)


def words(heading: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", _CAMEL_HUMP.sub(" ", heading[:80])).casefold()
    return _WORD.findall(_E_MAIL.sub("email", _REMARK.sub("", plain)))


def is_plainly_a_heading(text: str) -> bool:
    found = words(text)
    return bool(found) and _PLAINLY_HEADINGS.issuperset(found)


def roster_meanings(headings: Sequence[str]) -> list[str]:
    meanings = [_roster_meaning(words(heading)) for heading in headings]
    # "Player, Partner" is a pair, and so is the same heading twice.
    people = [x for x, meaning in enumerate(meanings) if meaning in {"name", "partner"}]
    if "partner" in meanings or len({tuple(words(headings[x])) for x in people}) < len(people):
        for place, x in enumerate(people[:MOST_PLAYERS], start=1):
            meanings[x] = f"player {place}"
    elif "player 1" in meanings and "team" not in meanings and people:
        meanings[people[0]] = "team"
    elif "player 2" in meanings and "player 1" not in meanings and people:
        meanings[people[0]] = "player 1"
    for way in ("first name", "last name", "email", "phone"):
        # One for each player.
        columns = [x for x, meaning in enumerate(meanings) if meaning == way]
        if len(columns) > 1 and (way == "first name" or f"player {len(columns)}" in meanings):
            for place, x in enumerate(columns, start=1):
                meanings[x] = f"{_OF_A_PLAYER[way]} {place}"
    return once_each(meanings, ROSTER_MEANINGS)


def _roster_meaning(heading: list[str]) -> str:
    text = " ".join(heading)
    if text in {"partner", "partner name"}:
        return "partner"
    places = [PLACES[word] for word in heading if word in PLACES]
    if len(places) != 1:
        return _ROSTER.get(text, "")
    rest = " ".join(word for word in heading if word not in {*PLACES, *PLAYER_WORDS}) or "name"
    meaning = _OF_A_PLAYER.get(_ROSTER.get(rest, ""))
    return f"{meaning} {places[0]}" if meaning and len(heading) > 1 else ""


def grid_meanings(headings: Sequence[str]) -> list[str]:
    meanings = [
        "week" if week_number(text) or week_date(text) else _GRID.get(" ".join(words(text)), "")
        for text in headings
    ]
    return once_each(meanings, GRID_MEANINGS)


def week_number(heading: str) -> int | None:
    week = _WEEK.fullmatch(heading)
    return int(week[1]) if week else None


def week_date(heading: str) -> str:
    """The date in a heading such as "Jan 7" or "Week 3 (1/21)"."""
    dated = _DATED_WEEK.fullmatch(heading[:80])
    text = dated[1] if dated else heading
    return text if is_date(text) else ""


def once_each(meanings: list[str], known: Sequence[str]) -> list[str]:
    """Of two columns with one meaning, the first has it."""
    return [
        meaning
        if meaning in REPEATING or (meaning in known and meaning not in meanings[:x])
        else ""
        for x, meaning in enumerate(meanings)
    ]
