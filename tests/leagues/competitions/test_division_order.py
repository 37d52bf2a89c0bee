from leagues.competitions.queries import pools_of
from leagues.competitions.services.entries import set_divisions
from leagues.standings.queries import standings_for
from tests.cast import DESK, pairs, start


def test_divisions_are_in_name_order_everywhere_and_pool_10_follows_pool_9(club, desk):
    in_order = ["blue", "Élite", "West", "Pool 9", "Pool 10"]
    league = start(club, names=pairs(5))
    stage, entries = league.stages.get(), list(league.entries.all())[::-1]
    set_divisions(stage, dict(zip(entries, in_order, strict=True)), by=DESK)

    assert [name for name, _ in standings_for(stage).divisions()] == in_order
    assert pools_of(stage) == [[entry.pk] for entry in entries]
    listed = desk.get(league.url("manage-entries")).context["places"]
    assert [place.pool for place in listed] == in_order
