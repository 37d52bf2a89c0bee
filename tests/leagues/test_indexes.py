import pytest
from django.db import connection

from leagues.models import Match, MatchGame, MatchSide, Seat

WITHOUT_DJANGOS_INDEX = [
    field
    for model in (Match, MatchSide, MatchGame, Seat)
    for field in model._meta.concrete_fields
    if field.is_relation and not field.db_index
]


@pytest.mark.parametrize("field", WITHOUT_DJANGOS_INDEX, ids=str)
def test_rows_are_found_by_each_reference_without_a_scan(db, field):
    found_by = f"({field.column}=?)"
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
        found_by = f"Cond: ({field.column} = "

    for lookup in ({field.name: 1}, {f"{field.name}__in": range(1, 300)}):
        assert found_by in field.model.objects.filter(**lookup).order_by().explain()
