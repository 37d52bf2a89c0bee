import pytest
from django.db import connection
from django.db.models import Case, When

from leagues.models import Club

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has its own.")


def test_a_statement_that_is_run_often_is_prepared(club):
    for _ in range(7):
        Club.objects.filter(slug="elks", name="Elks", rating_prior__gt=0).exists()

    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        assert any('"rating_prior" > $' in statement for (statement,) in cursor.fetchall())


def test_a_statement_can_name_more_values_than_the_server_binds(club):
    names = ["100%s o'clock", "Elks", *map(str, range(66_000))]

    assert Club.objects.get(name__in=names) == club


def test_distinct_rows_can_be_ordered_by_an_expression_with_values(club):
    elks_first = Case(When(name="Elks", then=0), default=1)

    assert list(Club.objects.distinct().order_by(elks_first)) == [club]
