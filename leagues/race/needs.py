"""What My night tells an entry of the race."""

from collections import Counter

from leagues.ranking.race.outlook import Outlook, Status
from leagues.ranking.race.season import shares_of
from leagues.ranking.wording import figure
from leagues.standings.queries import Standings


def what_we_need(table: Standings, entry: int) -> list[str]:
    """Sentences, the most useful first. There are none until the outlook is stored."""
    if not (outlook := table.outlook):
        return []
    return list(filter(None, [_gap(table, outlook, entry), outlook.sentence(entry)]))


def _gap(table: Standings, outlook: Outlook, entry: int) -> str:
    """No number of points is surely enough, so a league of points is told how the table stands."""
    prospect = outlook.prospects.get(entry)
    if not (table.measure.needs_scores and prospect and prospect.status is Status.OPEN):
        return ""
    playing = {
        r.entry: r for r in table.rows if r.is_in_the_race(for_playoffs=outlook.has_playoffs)
    }
    sizes = Counter(row.division for row in playing.values())
    each, extra = shares_of(sizes.values(), outlook.places)
    own = playing[entry]
    rivals = [r.score for r in playing.values() if r.division == own.division and r is not own]
    if extra or not 0 < each <= len(rivals):
        return ""  # No one line decides it.
    gap = own.score - rivals[each - 1]
    above, below, level = (
        ("above the line", "below the line", "Level at the line")
        if outlook.has_playoffs
        else ("in the lead", "off the lead", "Level for the lead")
    )
    size, left = figure(abs(gap)), prospect.matches_left
    apart = f"{size} point{'s' * (size != '1')} {above if gap > 0 else below}"
    return f"{level if size == '0' else apart}, {left or 'no'} match{'es' * (left != 1)} left."
