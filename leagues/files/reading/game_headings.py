"""What the headings of a list of results mean."""

from collections import defaultdict
from collections.abc import Sequence

from leagues.files.reading.headings import (
    DIVISION,
    PLACES,
    PLAYER_WORDS,
    numbered,
    once_each,
    synonyms,
    words,
)

MOST_SIDES = 9
COLOURS = frozenset(
    {"red", "blue", "green", "yellow", "black", "white", "orange", "purple", "gold", "silver"}
)

_PLAIN = synonyms(
    {
        "date": "night, played on, date played, game date, match date, when",
        "round": "week, wk, rd, rnd, round no, round number, week no, week number",
        "table": "tbl, table no, table number",
        "winner": "won by, winners, winning team, winning side, who won, w l, win loss, "
        "won lost, outcome",
        "scores": "final score, result, final",
        "note": "notes, comment, comments, reason, remarks",
        "division": DIVISION,
        "match": "match no, match number, match id",
        "game": "game no, game number, game id",
        "part": "part of season",
        "record": "record type",
        "pitchleague data": "pitchleague",
    }
)
# For a row that is one player's or one team's part in a game.
_OWN = ("name", "partner", "team", "opponent 1", "opponent 2", "points for", "points against")
RESULTS_MEANINGS = (
    *numbered("side", "score", "games", "players", "player", up_to=MOST_SIDES),
    *("sides", "games", "loser", *numbered("winner", "loser", up_to=3), *_OWN, "total"),
    *dict.fromkeys(_PLAIN.values()),
)

_SIDE_WORDS = {"side", "team", "pair", "partnership", "name", "t"}
_SCORE_WORDS = {"score", "points", "pts", "goals"}
_GAMES_WORDS = {"games", "legs", "sets", "wins"}
_SEAT_WORDS = PLAYER_WORDS | {"offense", "offence", "defense", "defence", "attack", "goalie"}
_OPPONENT_WORDS = {"opponent", "opponents", "opp"}
_OWN_POINTS = synonyms({"total": "total", "points": "for, pf", "against": "pa"})
_LOSING = {"loser", "losers", "losing"}
_BY_OUTCOME = _LOSING | {"winner", "winners", "winning"}
_COMPASS = {"north": "ns 1", "south": "ns 2", "east": "ew 1", "west": "ew 2"}
_PARTNERS = {"north south": "ns", "n s": "ns", "east west": "ew", "e w": "ew"}

_Heading = list[str]
# Each column's places, as in (2, 1) for "Away player 1", and the column.
_Placed = list[tuple[tuple[int, ...], int]]


def results_meanings(headings: Sequence[str]) -> list[str]:
    split = [[word for word in words(text) if word not in {"my", "your"}] for text in headings]
    split = _with_labels_as_places(_with_compass(split))
    meanings = [_PLAIN.get(" ".join(heading), "") for heading in split]
    rest = {x: heading for x, heading in enumerate(split) if heading and not meanings[x]}
    by_outcome = _sides_are_winner_and_loser(rest)
    if by_outcome:
        rest |= {x: split[x] for x, meaning in enumerate(meanings) if _BY_OUTCOME & set(split[x])}
    else:
        rest = {x: heading for x, heading in rest.items() if not _BY_OUTCOME & set(heading)}
    found = _own_row(rest, meanings) or _whole_game(dict(sorted(rest.items())))
    found = _as_winner_and_loser(found) if by_outcome else found
    each_game = [x for x, heading in rest.items() if _is_one_game(heading)]
    if each_game or "score 2" in found.values():
        # Beside these, a "Result" sums them up.
        meanings = ["" if meaning == "scores" else meaning for meaning in meanings]
        found = {x: meaning for x, meaning in found.items() if meaning != "scores"}
    meanings = [found.get(x, meaning) for x, meaning in enumerate(meanings)]
    meanings = ["scores" if x in each_game else meaning for x, meaning in enumerate(meanings)]
    return once_each(meanings, RESULTS_MEANINGS)


def names_one_game(heading: str) -> bool:
    return _is_one_game(words(heading))


def _is_one_game(heading: _Heading) -> bool:
    """As "Game 2" does, in a row that has all the games of a match."""
    return (
        len(heading) > 1
        and heading[0] in {"game", "g", "gm", "set", "leg"}
        and heading[1].isdigit()
        and _SCORE_WORDS.issuperset(heading[2:])
    )


def _with_compass(split: list[_Heading]) -> list[_Heading]:
    """North and South are partners."""
    texts = [" ".join(heading) for heading in split]
    if {"n", "s", "e", "w"} <= set(texts):
        initials = {point[0]: point for point in _COMPASS}
        texts = [initials.get(text, text) for text in texts]
    for written, side in _PARTNERS.items():
        texts = [f" {text} ".replace(f" {written} ", f" {side} ") for text in texts]
    if _COMPASS.keys() <= set(" ".join(texts).split()):
        texts = [" ".join(_COMPASS.get(word, word) for word in text.split()) for text in texts]
    return [text.split() for text in texts]


def _with_labels_as_places(split: list[_Heading]) -> list[_Heading]:
    """Headings that share a word, as "Blue 1" and "Blue score" do, are of one side."""
    known = {*PLACES, *_SIDE_WORDS, *_SEAT_WORDS, *_SCORE_WORDS, *_GAMES_WORDS, "final", "total"}
    roles = defaultdict(set)
    for heading in split:
        if len(others := [word for word in heading if word not in known]) == 1:
            roles[others[0]].add(bool((_SCORE_WORDS | _GAMES_WORDS) & set(heading)))
    labels = [
        word
        for word, found in roles.items()
        if (len(found) == 2 or word in {*COLOURS, "ns", "ew"}) and word not in _PLAIN
    ]
    if len(labels) != 2:
        return split
    labels.sort(key=lambda label: label != "ns")
    places = dict(zip(labels, ("home", "away"), strict=True))
    return [[places.get(word, word) for word in heading] for heading in split]


def _sides_are_winner_and_loser(rest: dict[int, _Heading]) -> bool:
    """Beside "Home" and "Away" they are not, and "Winning score" could be either side's."""
    named = [heading for heading in rest.values() if _role(heading) in {"side", "player"}]
    others = [heading for heading in named if not _BY_OUTCOME & set(heading)]
    return len(others) < 2 and any(_LOSING & set(heading) for heading in named)


def _as_winner_and_loser(found: dict[int, str]) -> dict[int, str]:
    size = sum(meaning.startswith("player ") for meaning in found.values()) // 2
    names = {"side 1": "winner", "side 2": "loser"}
    for n in range(1, size + 1):
        names |= {f"player {n}": f"winner {n}", f"player {size + n}": f"loser {n}"}
    return {x: names.get(meaning, meaning) for x, meaning in found.items()}


def _own_row(rest: dict[int, _Heading], plain: list[str]) -> dict[int, str]:
    """The meanings if each row is about one player or team, or else nothing."""
    columns = defaultdict(list)
    for x, heading in rest.items():
        columns[_own_role(heading)].append(x)
    people, opponents = columns["name"] + columns["partner"], columns["opponent"]
    points = columns["points"] or columns["total"]
    if len(columns["team"]) > 1 or len(people) > 2 or len(opponents) > 2 or columns["side"]:
        return {}
    one_name = len(columns["name"]) < 2 and len(points) == 1 and not columns["against"]
    # A player and their partner are never each other's opponents.
    one_side = len(columns["name"]) == 1 and (columns["partner"] or {"game", "match"} & set(plain))
    if not (people or columns["team"]) or not (opponents or one_name or one_side):
        return {}
    if not opponents and one_name and not {"table", "match", "game"} & set(plain):
        # A total for each night.
        names = columns["name"] or columns["team"]
        found = (names, ["name"]), (columns["partner"], ["partner"]), (points, ["total"])
        return {x: name for xs, names in found for x, name in zip(xs, names, strict=False)}
    meanings = (
        (columns["team"], ["team"]),
        (people, ["name", "partner"]),
        (opponents, ["opponent 1", "opponent 2"]),
        (points, ["points for", "points against"]),
        (columns["against"], ["points against"]),
        (columns["won"], ["games 1" if columns["lost"] else "games"]),
        (columns["lost"], ["games 2"]),
    )
    return {x: name for xs, names in meanings for x, name in zip(xs, names, strict=False)}


def _own_role(heading: _Heading) -> str:
    role, said = _role(heading), set(heading)
    if short := _OWN_POINTS.get(" ".join(heading)):
        return short
    theirs = bool(said & {*_OPPONENT_WORDS, "against", "their", "them"})
    if role == "score" and (theirs or not said & (PLACES.keys() - {"for", "our"})):
        return "against" if theirs else "points"
    if role == "games" or said in ({"games", "lost"}, {"losses"}, {"won"}, {"lost"}):
        return "lost" if theirs or said & {"lost", "losses"} else "won"
    if role in {"side", "player"} and said & _OPPONENT_WORDS:
        return "opponent"
    if "partner" in said and role == "player":
        return "partner"
    if role == "player" or heading in (["name"], ["bowler"]):
        return "name"
    if role == "side" and not said & PLACES.keys():
        return "team"
    return "side" if role else ""


def _whole_game(rest: dict[int, _Heading]) -> dict[int, str]:
    found: dict[str, _Placed] = defaultdict(list)
    lettered = any(_role(heading) == "score" and "b" in heading for heading in rest.values())
    for x, heading in rest.items():
        found[_role(heading)].append((_places(heading, lettered), x))
    found.pop("", None)
    if not found["side"]:
        found["side"] = found.pop("players", [])
    if all(len(rest[x]) == 1 and rest[x][0] in _OPPONENT_WORDS for _, x in found["side"]):
        # Opponents of someone whose column is not known.
        found["side"] = []
    seats = [column for column in found["side"] if len(column[0]) == 2]
    if sorted(places for places, _ in found["side"]) == [(1,), (1,), (2,), (2,)]:
        seats = [((*places, x), x) for places, x in found.pop("side")]
    if len(seats) > 2:
        # "Home 1" and "Home 2" are partners, as are "Home" and "Home".
        found["side"] = [column for column in found["side"] if column not in seats]
        found["player"] += seats
    seated = [tuple(rest[x]) for _, x in found["player"]]
    before_a_score = sum(x < score for _, x in found["player"] for _, score in found["score"][:1])
    by_side = len(set(seated)) < len(seated) or 2 * before_a_score == len(seated) > 2
    if by_side and all(len(places) < 2 for places, _ in found["player"]):
        # "Player 1, Player 2" after each side, or each side's players before its score.
        found["player"] = [((), x) for _, x in found["player"]]
    sides, meanings = _number(found["side"]), {}
    for role, both in (("score", "scores"), ("games", "games")):
        columns = found[role]
        if len(columns) == 1 and not columns[0][0]:
            meanings[columns.pop()[1]] = both
        elif len(columns) == len(sides) and not any(places for places, _ in columns):
            # Plain "Score" columns belong to the sides in the order in which those stand.
            pairs = zip(sorted(sides), columns, strict=True)
            found[role] = [((sides[side],), x) for side, (_, x) in pairs]
    for role, columns in found.items():
        meanings |= {x: f"{role} {number}" for x, number in _number(columns).items()}
    return meanings


def _role(heading: _Heading) -> str:
    rest = {word for word in heading if word not in PLACES} - _SIDE_WORDS
    if rest & _SCORE_WORDS:
        return "score" if rest <= _SCORE_WORDS | PLAYER_WORDS | {"final", "total"} else ""
    if rest & _GAMES_WORDS:
        return "games" if rest <= _GAMES_WORDS | PLAYER_WORDS | {"won"} else ""
    if rest == {"players"}:
        return "players"
    if rest:
        return "player" if rest <= _SEAT_WORDS else ""
    # A lone "1" or "A" is more likely a cell than a heading.
    return "side" if len("".join(heading)) > 1 and not "".join(heading).isdigit() else ""


def _places(heading: _Heading, lettered: bool) -> tuple[int, ...]:
    """The side's place comes first, even in "Player 2 home" or, beside "Score B", "Player 2A"."""

    def is_the_sides(x: int) -> bool:
        word = heading[x]
        named = (lettered or len(word) > 1) and word.isalpha() and word not in {"one", "two"}
        return named or (x > 0 and heading[x - 1] in _SIDE_WORDS)

    placed = [x for x, word in enumerate(heading) if word in PLACES]
    return tuple(PLACES[heading[x]] for x in sorted(placed, key=is_the_sides, reverse=True))


def _number(columns: _Placed) -> dict[int, int]:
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
