"""Turns a list of games, results or fixtures into records."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import ValidationError

from leagues.files.reading import records, winners
from leagues.files.reading.choices import FirstScore, Scores
from leagues.files.reading.dated_rows import DatedRow, DatedRows
from leagues.files.reading.headings import words
from leagues.files.reading.joining import OwnRow, join_rows, pair_rows
from leagues.files.reading.records import BadRow, ResultRecord, Side, What
from leagues.files.reading.tabs import FileRow
from leagues.files.reading.values import (
    ABSENT,
    NOTHING,
    OUTCOMES,
    VERSUS,
    both_scores,
    is_date,
    whole_number,
)
from scoring.engine.wording import quoted

_ABSENCES = {
    **dict.fromkeys(("forfeit", "forfeited", "f", "ff", "fft", "no show"), "forfeit"),
    "withdrawn": "withdrawn",
}
_BYES = {"bye", "(bye)", "-bye-", "bye week"}
_NO_SCORE = {*NOTHING, *_BYES, *OUTCOMES, "v", "vs", "tbd", "tba"}
_CALLED_OFF = {"ppd", "postponed", "cancelled", "canceled", "snow", "snowed out", "called off"}
_NOT_COUNTED = {"void", "cancelled", "canceled", "abandoned"}
_UNDECIDED = re.compile(
    r"tb[acd]|\?+|(winner|loser) (of )?(match |game )?#?\d+|(winner|loser) of .+"
    r"|\d+(st|nd|rd|th) (place|seed)|position (round|night)|no (play|games?|match)\b.*"
)
_OUTCOME_AND_SCORE = re.compile(r"(w|l|won|lost|t|d),? ?(\d.*)", re.IGNORECASE)
_BY_FORFEIT = re.compile(r"(\d+) ?- ?(\d+),? \(?(?:by )?(?:forfeit|ff?|w/o)\)?", re.IGNORECASE)
_SEVERAL_GAMES = re.compile(r"\d+[-–]\d+([,;/ ]+\d+[-–]\d+)+")
# No game is played to so few points: up to these, scores are games won, or may be.
_SURELY_GAMES, _PERHAPS_GAMES = 3, 5

# A side's name and its players, as written.
_Named = tuple[str, tuple[str, ...]]


class GamesReader:
    def __init__(self, dated: DatedRows) -> None:
        self.dated = dated
        self.cells = cells = dated.cells
        self.layout = layout = cells.layout
        self.contents = cells.contents
        self.pairings, self.pairs = layout.each("sides"), layout.each("scores")
        self.scored = layout.score_columns or self.pairs
        self.games_won = layout.numbered("games") or layout.each("games")
        self.is_export = "pitchleague data" in layout.columns
        self.winner_comes_first = layout.winner_comes_first
        self.labels = winners.side_labels(layout)
        self.remarks = [] if "record" in layout.columns else layout.each("", "note")
        self.counts_games = self._scores_count() is Scores.GAMES
        # A season has few different sides and scores, however many rows it has.
        self.sides: dict[tuple[_Named, str, bool], Side] = {}

    def read(self) -> None:
        layout, contents = self.layout, self.contents
        found, own_rows = [], layout.has_own_rows and not self.pairs[1:]
        paired = pair_rows(self.dated) if layout.paired else {}
        for dated in self.dated.rows:
            with contents.noting_faults(dated.row.number):
                read = list(self._records(dated))
                game = self.cells.get(dated.row, "game") if own_rows else ""
                found += [OwnRow(record, paired.get(record.row, game)) for record in read]
        if self._first_score([one.record for one in found]) is FirstScore.WINNER:
            contents.notes.append("The winner's score is read as coming first.")
            found = [OwnRow(winners.with_scores_turned_round(r), game) for r, game in found]
        whole = len(layout.score_columns) != 1 and len(layout.sides) > 1
        games = join_rows(found, contents, whole=whole) if own_rows else [r.record for r in found]
        for record in games:
            with contents.noting_faults(record.row):
                if record.what is not What.FIXTURE or self._is_fixture(record):
                    _check_sides(record.what, record.sides)
                    contents.results.append(winners.with_winner_by_games(record))

    def _first_score(self, found: Sequence[ResultRecord]) -> FirstScore | None:
        """It is asked where it changes a result, unless the sheet shows one order and no other."""
        layout = self.layout
        said = [layout.heading_words(x) & {"winner", "winning"} for x in layout.score_columns]
        if not (self.pairs or layout.each("games") or any(said)):
            return None
        if (shown := winners.first_scores_shown(found)) is None:
            return None
        if any(said[:1]):
            shown.add(FirstScore.WINNER)
        answer = self.cells.choices.first_score or (shown.pop() if len(shown) == 1 else None)
        text = "Whose score comes first: the winner's, or that of the side that is named first?"
        self.contents.ask("first_score", text, answer)
        return answer

    def _scores_count(self) -> Scores | None:
        """Whether "2-1" under "Score" is games won. It is asked where it could be either."""
        layout, answer = self.layout, self.cells.choices.scores
        if not self.scored or self.games_won or self.pairs[1:] or "record" in layout.columns:
            return None
        if not answer:
            if not (highest := self._most_games()):
                return None
            says_points = layout.heading_words(*self.scored) & {"points", "pts"}
            if highest <= _SURELY_GAMES and not (layout.score_columns or says_points):
                answer = Scores.GAMES
        text = "Are the scores points, or games won in a match?"
        self.contents.ask("scores", text, answer)
        if answer is Scores.GAMES:
            self.contents.notes.append("The scores are read as games won, not as points.")
        return answer

    def _most_games(self) -> int:
        """The highest score, or 0 if there is one that cannot be games won."""
        highest = 0
        for text in (one.row.at(x) for one in self.dated.rows for x in self.scored):
            marked = _OUTCOME_AND_SCORE.fullmatch(text)
            for score in both_scores(marked[2] if marked else text) or [text]:
                if not 0 <= (number := whole_number(score) or 0) <= _PERHAPS_GAMES:
                    return 0
                highest = max(highest, number)
        return highest

    def _is_fixture(self, record: ResultRecord) -> bool:
        """Passes over a row with no score that cannot be scheduled."""
        names = [str(side).lower() for side in record.sides]
        if len(names) < 2 or any(name in ABSENT or _UNDECIDED.fullmatch(name) for name in names):
            self.contents.pass_over(record.row, "no score, and not two sides")
        elif not record.night and not record.round:
            self.contents.pass_over(record.row, "no score and no date")
        else:
            return True
        return False

    def _records(self, dated: DatedRow) -> Iterator[ResultRecord]:
        row, cells = dated.row, self.cells
        self.layout.check_width(row)
        if any(row.at(x).lower() in _CALLED_OFF for x in self.scored):
            self.contents.pass_over(row.number, "postponed or called off")
            return
        if any(row.at(x).lower() in _NOT_COUNTED for x in self.remarks):
            self.contents.pass_over(row.number, "marked as void or cancelled")
            return
        if not self.pairings[1:]:
            yield from self._match(dated, self._named(row))
            return
        for x in self.pairings:
            if len(names := _both_sides(row.at(x))) == 2:
                cells.at(row, x)
                said = words(self.layout.heading(x))
                table = whole_number(said[1]) if said[:1] == ["table"] and said[1:] else None
                for record in self._match(dated, [(name, ()) for name in names]):
                    yield replace(record, table=table or None)

    def _named(self, row: FileRow) -> list[_Named]:
        at = self.cells.at
        if self.pairings:
            return [(name, ()) for name in (*_both_sides(at(row, self.pairings[0])), "")[:2]]
        return [
            (
                at(row, side.name),
                (seated,)
                if (seated := at(row, side.seated))
                else tuple(name for x in side.players if (name := at(row, x))),
            )
            for side in self.layout.sides
        ]

    def _match(self, dated: DatedRow, named: list[_Named]) -> Iterator[ResultRecord]:
        row, get = dated.row, self.cells.get
        games, counts_games = self._written_scores(row, len(named))
        if not any(name or players for name, players in named) and not any(
            map(whole_number, games[0][0])
        ):
            self.contents.pass_over(row.number, "names nobody")
            return
        if len(named) == 1 and not self.layout.score_columns:
            named, games = _won_or_lost(named[0], get(row, "winner"))
            counts_games = True
        self._check_winner_of_games(row, named, [scores for scores, _ in games])
        for scores, outcome in games:
            sides = tuple(self._sides(named, scores, counts_games))
            if self.winner_comes_first:
                outcome = "" if games[1:] else outcome or "won"
            elif named[1:] and not games[1:]:
                outcome = get(row, "winner") or outcome
            what = self._what(row, sides, outcome)
            if what is What.FIXTURE and len(named) > len(sides) < 2:
                self.contents.pass_over(row.number, "no score, and not two sides")
                return
            night, round_ = self.dated.when(dated)
            if night and night > self.cells.today and "record" not in self.layout.columns:
                if what is What.BYE:
                    self.contents.pass_over(row.number, "a bye that is still to come")
                    return
                if what is What.GAME and not outcome and all(side.score == 0 for side in sides):
                    what = What.FIXTURE
            if what is What.BYE:
                sides = tuple(side for side in sides if str(side).lower() not in _BYES)
                _check_sides(what, sides)
            elif what is What.FIXTURE:
                sides = tuple(replace(side, score=None, games_won=None) for side in sides)
            yield ResultRecord(
                row.number,
                what,
                sides,
                night,
                winner=self._winner(row, what, sides, outcome),
                round=round_,
                table=records.counting_number(get(row, "table"), "table"),
                match=get(row, "match") or (f"row {row.number}" if games[1:] else ""),
                part=records.checked_name(get(row, "part")),
                division=records.checked_name(get(row, "division")),
                note=get(row, "note")[: records.LONGEST_NOTE],
                extras=_extras(get(row, "pitchleague data")),
            )

    def _winner(self, row: FileRow, what: What, sides: Sequence[Side], outcome: str) -> int | None:
        if what is What.FORFEIT:
            winners.check_forfeit(outcome, sides, self.labels)
        elif what in {What.GAME, What.RESULT} and sides[1:]:
            return winners.winner_of(outcome, sides, self.labels)
        elif what is What.GAME and self.layout.text(row, "winner").lower() in OUTCOMES:
            # The other side has a row of its own.
            return 0 if OUTCOMES[self.cells.get(row, "winner").lower()] == "won" else None
        return None

    def _written_scores(self, row: FileRow, sides: int) -> tuple[list[tuple[list[str], str]], bool]:
        """Each game's scores with any W or L among them, and whether they count games won."""
        at, columns = self.cells.at, self.layout.score_columns
        in_one_cell = any(_SEVERAL_GAMES.fullmatch(row.at(x)) for x in self.pairs)
        if (in_one_cell or self.pairs[1:]) and (
            texts := [t for x in self.pairs if (t := at(row, x)) not in NOTHING]
        ):
            each = (re.split("[,;/ ]+", t) if _SEVERAL_GAMES.fullmatch(t) else [t] for t in texts)
            return [_both(text) for own in each for text in own], False
        if any(map(row.at, self.games_won)):
            texts = [at(row, x) for x in self.games_won]
            won = (texts, "") if texts[1:] else _both(texts[0])
            several = sum(whole_number(text) or 0 for text in won[0]) > 1
            # Beside several games, points are the match's sum, which no game has.
            if several or not any(map(row.at, self.scored)):
                return [won], True
        if columns or not self.pairs:
            scores = [at(row, x) for x in columns] + [""] * (sides - len(columns))
            marks = [OUTCOMES.get(score.lower(), "") for score in scores]
            outcome = marks[0] or {"won": "lost", "lost": "won"}.get(marks[-1], marks[-1])
            if marks.count("won") > 1 or (sides == 2 and marks.count("lost") > 1):
                raise BadRow(f"Both sides {outcome}.")
            return [(scores, outcome)], self.counts_games
        return [_both(at(row, self.pairs[0]))], self.counts_games

    def _sides(self, named: list[_Named], scores: list[str], counts_games: bool) -> Iterator[Side]:
        for n, (who, score) in enumerate(zip(named, scores, strict=False), start=1):
            if not any(who):
                if whole_number(score) is not None or score.lower() in _ABSENCES:
                    raise BadRow(f"Side {n} has a score but no name.")
                continue
            if (key := (who, score, counts_games)) not in self.sides:
                self.sides[key] = replace(_side(*key), spelt_out=self.is_export)
            yield self.sides[key]

    def _what(self, row: FileRow, sides: tuple[Side, ...], outcome: str) -> What:
        if stated := self.cells.get(row, "record").lower():
            if stated == What.GAME and not outcome and all(side.score is None for side in sides):
                raise BadRow("It has no score and no winner.")
            try:
                return What(stated)
            except ValueError:
                raise BadRow(f"{quoted(stated)} is none of: {', '.join(What)}.") from None
        if any(str(side).lower() in _BYES for side in sides):
            return What.BYE
        if any(side.absence for side in sides):
            return What.FORFEIT
        if any(side.score is not None for side in sides):
            return What.GAME
        decided = any(side.games_won for side in sides) or outcome.lower() not in NOTHING
        return What.RESULT if decided else What.FIXTURE

    def _check_winner_of_games(
        self, row: FileRow, named: list[_Named], games: list[list[str]]
    ) -> None:
        """The scores may be written from the winner's side, and not from the first side's."""
        if not games[1:] or self.winner_comes_first:
            return
        sides = [Side(*who) for who in named]
        winner = winners.winner_of(self.cells.get(row, "winner"), sides, self.labels)
        points = [[whole_number(text) or 0 for text in game] for game in games]
        # A match can be decided on points too.
        if winner is not None and sum(game[winner] - game[1 - winner] for game in points) < 0:
            won = [sum(game[n] > game[1 - n] for game in points) for n in (0, 1)]
            winners.check_most_games(sides[winner], won[winner], won)


def _won_or_lost(who: _Named, text: str) -> tuple[list[_Named], list[tuple[list[str], str]]]:
    """A row that has only one player's W or L. Those with the same are a side."""
    if (outcome := OUTCOMES.get(text.lower())) not in {"won", "lost"}:
        raise BadRow("Write W or L beside each player.")
    label, games = ("winners", "1") if outcome == "won" else ("losers", "0")
    return [(who[0] or label, who[1])], [([games], text)]


def _both_sides(text: str) -> list[str]:
    names = VERSUS.split(text, 1)
    return [name.strip() for name in (names if names[1:] else both_scores(text) or names)]


def _both(text: str) -> tuple[list[str], str]:
    """The halves of "11-7" or "W 11-7", and the W."""
    outcome = text if text.lower() in OUTCOMES else ""
    if text.lower() in _NO_SCORE:
        return ["", ""], outcome
    if marked := _OUTCOME_AND_SCORE.fullmatch(text):
        outcome, text = marked.groups()
    if scores := both_scores(text):
        return list(scores), outcome
    if (given := _BY_FORFEIT.fullmatch(text[:40])) and (lead := int(given[1]) - int(given[2])):
        return ["", "forfeit"] if lead > 0 else ["forfeit", ""], ""
    if is_date(text):
        raise BadRow(
            f"The score is {quoted(text)}: the spreadsheet has made a date of it. "
            "Format the column as text, and type it again."
        )
    raise BadRow(f"The score is {quoted(text)}. Write both sides' points, like 11-7.")


def _side(who: _Named, score: str, counts_games: bool) -> Side:
    if absence := _ABSENCES.get(score.lower()):
        return Side(*who, absence=absence)
    number = whole_number(score)
    if number is None and score.lower() not in _NO_SCORE:
        raise BadRow(f"The score {quoted(score)} is not a whole number.")
    if not counts_games:
        return Side(*who, number)
    if number is not None and not 0 <= number <= records.MOST_GAMES:
        raise BadRow(f"A side cannot win {number} games in a match.")
    return Side(*who, games_won=number)


def _check_sides(what: What, sides: Sequence[Side]) -> None:
    if not sides:
        raise BadRow("It names nobody.")
    if what in {What.GAME, What.RESULT, What.FIXTURE, What.FORFEIT, What.TIE_DECIDED}:
        if len(sides) < 2:
            raise BadRow("It names only one side.")
    elif len(sides) > 1:
        raise BadRow(f"A row for “{what}” names one side.")
    if what is What.FORFEIT and not any(side.absence for side in sides):
        raise BadRow("Write “forfeit” as the score of the side that did not turn up.")
    # In an export, a game can have a winner and no score.
    is_scored = what is What.GAME and any(side.score is not None for side in sides)
    for side in sides:
        if (is_scored or what in {What.NIGHT_TOTAL, What.ADJUSTMENT}) and side.score is None:
            raise BadRow(f"{quoted(str(side))} has no score.")
        if what is What.RESULT and side.score is not None:
            raise BadRow("A row for “result” has no points. With points, it is a “game”.")
        if what is What.RESULT and (side.games_won is None) != (sides[0].games_won is None):
            raise BadRow("Only one side has its games won. Write 0 for none.")


def _extras(text: str) -> records.Extras:
    try:
        return records.Extras.model_validate_json(text) if text else records.NO_EXTRAS
    except ValidationError:
        raise BadRow("Its “Pitchleague data” is damaged. Empty that cell.") from None
