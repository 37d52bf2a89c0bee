from datetime import UTC, datetime

from leagues.models import Change
from pitchleague.plumbing.inserts import insert


def test_rows_come_back_as_the_orm_would_have_saved_them(club):
    noon = datetime(2026, 1, 6, 12, tzinfo=UTC)
    rows = [(f"50% {n}", [n, None, "é"]) for n in range(5_000)]

    ids = insert(Change(club=club, at=noon), ("by", "words"), rows)

    saved = Change.objects.in_bulk(ids)
    assert [(saved[pk].by, saved[pk].words) for pk in ids] == rows
    assert {(row.club_id, row.at, row.after) for row in saved.values()} == {(club.pk, noon, "")}
