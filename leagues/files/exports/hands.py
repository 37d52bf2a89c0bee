"""Every line of every score sheet that was kept hand by hand."""

from leagues.core.spreadsheets import Sheet
from leagues.files.exports.sides import Cells, SidedRow, sided_sheet
from leagues.models import Competition, MatchGame
from scoring.engine import Adjustment, Passed, Played, Row
from scoring.sheets import sheet_of

_COLUMNS = (
    *("date", "part", "round", "match", "game", "hand", "dealer", "bidder", "partner", "bid"),
    *("trump", "outcome", "points", ("side", "change", "total"), "note"),
)
_OUTCOMES = {True: "made", False: "set", None: "no bid"}


def hands_sheet(competition: Competition) -> Sheet:
    links = (
        MatchGame.objects.filter(match__stage__competition=competition, detached=False)
        .filter(game__totals_only=False, game__last__isnull=False)
        .select_related("game", "match__stage", "match__round")
        .prefetch_related("game__hands")
        .order_by("match__stage__number", "date", "match__number", "number", "board")
    )
    rows = []
    for link in links.iterator(chunk_size=500):
        match, names = link.match, link.game.side_names
        assert match is not None
        where: Cells = {
            "date": link.date,
            "part": match.stage.name,
            "round": match.round.number if match.round else None,
            "match": match.number,
            "game": (link.number - 1) * match.stage.tables_per_match + link.board + 1,
        }
        called = link.game.rules["partners"] == "called"
        # The order of a stored line's own points differs between databases.
        order = [point["key"] for point in link.game.rules["points"]]
        for number, row in enumerate(sheet_of(link.game).rows, start=1):
            sides: list[Cells] = [
                {"side": name, "change": change, "total": total}
                for name, change, total in zip(names, row.change, row.totals, strict=True)
            ]
            camps = ["bidders", "defenders"] if called else names
            rows.append(SidedRow(where | {"hand": number} | _line(row, camps, order), sides))
    return sided_sheet("Hands", _COLUMNS, rows)


def _line(row: Row, camps: list[str], order: list[str]) -> Cells:
    line = row.line
    if isinstance(line, Played):
        taken = row.points or {}
        points = (f"{point}: {camps[taken[point]]}" for point in order if point in taken)
        return {
            "dealer": row.dealer,
            "bidder": line.bidder,
            "partner": line.partner,
            "bid": line.bid,
            "trump": line.trump,
            "outcome": _OUTCOMES[row.made],
            "points": "; ".join(points),
        }
    if isinstance(line, Passed):
        return {"dealer": row.dealer, "outcome": "all passed"}
    if isinstance(line, Adjustment):
        return {"outcome": "adjustment", "note": line.note}
    return {"outcome": "time called"}
