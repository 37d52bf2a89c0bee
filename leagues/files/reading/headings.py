"""What a column's heading means, under any of its usual names."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from leagues.files.reading.values import is_date

MOST_SIDES = 9
MOST_PLAYERS = 30


def _numbered(*words: str, up_to: int) -> list[str]:
    return [f"{word} {n}" for n in range(1, up_to + 1) for word in words]


def _synonyms(meanings: dict[str, str]) -> dict[str, str]:
    return {
        heading: meaning
        for meaning, others in meanings.items()
        for heading in (meaning, *others.split(", "))
    }


_TEAM = "team name, pair, pair name, partnership, side, entry, entrant"
_DIVISION = "div, pool, group, flight, section, conference"
_ROSTER = _synonyms(
    {
        "name": "full name, player, player name, member, member name, person, participant",
        "first name": "first, firstname, given name, forename, fname",
        "last name": "last, lastname, surname, family name, lname",
        "team": f"{_TEAM}, teams",
        "players": "names, members, partners, roster",
        "email": "mail, email address",
        "phone": "phone number, phone no, telephone, tel, mobile, cell, cell phone, mobile phone",
        "division": _DIVISION,
        "seed": "seeding",
    }
)
_RESULTS = _synonyms(
    {
        "date": "night, played on, date played, game date, match date, when, timestamp",
        "round": "week, wk, rd, rnd, round no, round number, week no, week number",
        "table": "tbl, table no, table number",
        "winner": "won by, winners, winning team, winning side",
        "scores": "final score, result, final",
        "note": "notes, comment, comments, reason, remarks",
        "division": _DIVISION,
        "match": "match no, match number, match id",
        "part": "part of season",
        "record": "record type",
        "pitchleague data": "pitchleague",
    }
)
_GRID = _synonyms(
    {
        "name": f"team, teams, player, players, player name, names, {_TEAM}",
        "total": "totals, tot, sum, total points, total pts, season total, grand total",
        "division": _DIVISION,
    }
)

ROSTER_MEANINGS = (
    *dict.fromkeys(_ROSTER.values()),
    *_numbered("player", "email", "phone", up_to=MOST_PLAYERS),
)
RESULTS_MEANINGS = (
    *_numbered("side", "score", "players", "player", up_to=MOST_SIDES),
    *dict.fromkeys(_RESULTS.values()),
)
GRID_MEANINGS = ("name", "week", "total", "division")

_WORD = re.compile(r"[0-9]+|[^\W\d_]+")
_REMARK = re.compile(r"\(.*?\)|\[.*?\]|['’]s\b")
_E_MAIL = re.compile(r"\be.mail")
_WEEK = re.compile(r"(?:week|wk|w|night|round|rd|r)?[ .#_]*([0-9]{1,3})", re.IGNORECASE)
_DATED_WEEK = re.compile(r"(?:week|wk|night|round) ?(?:[0-9]{1,3}|of)[ ,:(-]+(.+?)\)?", re.I)
_PLACES = {
    **{str(n): n for n in range(1, MOST_PLAYERS + 1)},
    **dict(zip("abcdef", range(1, 7), strict=True)),
    **dict(zip(("one", "two", "three", "four"), range(1, 5), strict=True)),
    **dict.fromkeys(("home", "us", "we", "our", "winner", "winners", "winning", "for"), 1),
    **dict.fromkeys(("away", "visitor", "visitors", "visiting", "them", "they", "their"), 2),
    **dict.fromkeys(("opponent", "opponents", "opp", "loser", "losers", "losing", "against"), 2),
}
_SIDE_WORDS = {"side", "team", "pair", "partnership", "name", "t"}
_SCORE_WORDS = {"score", "points", "pts"}
_PLAYER_WORDS = {"player", "p", "member", "partner"}


def words(heading: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", heading[:80]).casefold()
    return _WORD.findall(_E_MAIL.sub("email", _REMARK.sub("", plain)))


def roster_meanings(headings: Sequence[str]) -> list[str]:
    meanings = [_roster_meaning(words(heading)) for heading in headings]
    # "Player, Partner" is a pair, and so is the same heading twice.
    people = [x for x, meaning in enumerate(meanings) if meaning in {"name", "partner"}]
    if "partner" in meanings or len({tuple(words(headings[x])) for x in people}) < len(people):
        for place, x in enumerate(people[:MOST_PLAYERS], start=1):
            meanings[x] = f"player {place}"
    elif "player 1" in meanings and "team" not in meanings and people:
        meanings[people[0]] = "team"
    return _once_each(meanings, ROSTER_MEANINGS)


def _roster_meaning(heading: list[str]) -> str:
    text = " ".join(heading)
    if text in {"partner", "partner name"}:
        return "partner"
    places = [_PLACES[word] for word in heading if word in _PLACES]
    if len(places) != 1:
        return _ROSTER.get(text, "")
    rest = " ".join(word for word in heading if word not in {*_PLACES, *_PLAYER_WORDS}) or "name"
    meaning = _ROSTER.get(rest, "")
    if len(heading) == 1 or meaning not in {"name", "email", "phone"}:
        return ""
    return f"{'player' if meaning == 'name' else meaning} {places[0]}"


def results_meanings(headings: Sequence[str]) -> list[str]:
    split = [words(heading) for heading in headings]
    # Beside a "Loser" column, "Winner" is one of the sides.
    by_outcome = any(word in {"loser", "losers", "losing"} for heading in split for word in heading)
    meanings = [""] * len(headings)
    found: dict[str, list[tuple[tuple[int, ...], int]]] = {}
    for x, heading in enumerate(split):
        meaning = _RESULTS.get(" ".join(heading), "")
        if meaning and not (meaning == "winner" and by_outcome):
            meanings[x] = meaning
        elif role := _role(heading):
            places = tuple(_PLACES[word] for word in heading if word in _PLACES)
            found.setdefault(role, []).append((places, x))
    if "side" not in found and "players" in found:
        found["side"] = found.pop("players")
    sides = _number(found.get("side", []))
    scores = found.get("score", [])
    if len(scores) == 1 and not scores[0][0]:
        meanings[scores.pop()[1]] = "scores"
    if len(scores) == len(sides) and not any(places for places, _ in scores):
        # Plain "Score" columns belong to the sides in the order in which those stand.
        scores = [((sides[side],), x) for side, (_, x) in zip(sorted(sides), scores, strict=True)]
    for role, columns in {**found, "score": scores}.items():
        for x, number in _number(columns).items():
            meanings[x] = f"{role} {number}"
    if "score 2" in meanings:
        meanings = ["" if meaning == "scores" else meaning for meaning in meanings]
    return _once_each(meanings, RESULTS_MEANINGS)


def _role(heading: list[str]) -> str:
    rest = {word for word in heading if word not in _PLACES} - _SIDE_WORDS
    if rest & _SCORE_WORDS:
        return "score" if rest <= _SCORE_WORDS | _PLAYER_WORDS | {"final", "total"} else ""
    if rest == {"players"}:
        return "players"
    if rest:
        return "player" if rest <= _PLAYER_WORDS else ""
    # A lone "1" or "A" is more likely a cell than a heading.
    return "side" if len("".join(heading)) > 1 and not "".join(heading).isdigit() else ""


def _number(columns: list[tuple[tuple[int, ...], int]]) -> dict[int, int]:
    """Each column's number: the one in its heading if all have their own, or else by order."""
    stated = {places for places, _ in columns if len(places) == 1}
    if len(stated) == len(columns):
        return {x: places[0] for places, x in columns}
    if len(stated) > 1 and len(stated) == sum(bool(places) for places, _ in columns):
        if {(1,), (2,)} <= stated and len(columns) - len(stated) == 1:
            # One spare column, such as "Team" beside "Home" and "Away".
            return {x: places[0] for places, x in columns if places}
        return {x: n for n, (_, x) in enumerate(columns, start=1)}
    return {x: n for n, (_, x) in enumerate(sorted(columns), start=1)}


def grid_meanings(headings: Sequence[str]) -> list[str]:
    meanings = [
        "week" if week_number(text) or week_date(text) else _GRID.get(" ".join(words(text)), "")
        for text in headings
    ]
    bare = [int(text) for text in headings if text.isascii() and text.isdigit() and len(text) < 4]
    counts_up = all(after == before + 1 for before, after in pairwise(bare))
    if bare and "name" not in meanings and not (counts_up and bare[0] == 1):
        # A row of scores.
        return [""] * len(headings)
    return _once_each(meanings, GRID_MEANINGS)


def week_number(heading: str) -> int | None:
    week = _WEEK.fullmatch(heading)
    return int(week[1]) if week else None


def week_date(heading: str) -> str:
    """The date in a heading such as "Jan 7" or "Week 3 (1/21)"."""
    dated = _DATED_WEEK.fullmatch(heading[:80])
    text = dated[1] if dated else heading
    return text if is_date(text) else ""


def _once_each(meanings: list[str], known: Sequence[str]) -> list[str]:
    """Of two columns with one meaning, the first has it. Only weeks repeat."""
    return [
        meaning if meaning == "week" or (meaning in known and meaning not in meanings[:x]) else ""
        for x, meaning in enumerate(meanings)
    ]
