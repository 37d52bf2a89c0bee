from django.forms.models import model_to_dict

from leagues.matches.services.results import open_games
from leagues.models import Match, MatchGame
from pitchleague.plumbing.compiled import CompiledQuery


def test_it_gives_what_the_queryset_gives_for_each_set_of_values(league, django_assert_num_queries):
    first, second = (open_games(match)[0].game for match in Match.objects.all()[:2])
    rows = MatchGame.objects.filter(board=0).select_related("game", "match__round", "table")
    query = CompiledQuery(rows, "game", "game__created_at__lte")
    MatchGame.objects.filter(game=second).update(match=None)

    def whole(link):
        parts = link, link.game, link.table, link.match, link.match and link.match.round
        return [part and model_to_dict(part) for part in parts]

    for game in first, second:
        expected = whole(rows.get(game=game))
        with django_assert_num_queries(1):
            assert list(map(whole, query.all(game.pk, game.created_at))) == [expected]
    assert query.first(first.pk, first.created_at.replace(year=2000)) is None


def test_a_function_is_compiled_once_and_gives_converted_tuples_for_each_set_of_values(league):
    games = [open_games(match)[0] for match in Match.objects.all()[:2]]
    built = []

    def rows(match, day, key):
        built.append(match)
        links = MatchGame.objects.filter(match=match, date__gte=day).exclude(game__key=key)
        return links.values_list("date", "game", "game__totals", "counted")

    query = CompiledQuery(rows)

    for link in games:
        assert query.tuples(link.match_id, link.date, "") == [
            (link.date, link.game_id, [0, 0], False)
        ]
        assert query.tuples(link.match_id, link.date, link.game.key) == []
    assert query.tuples(2**40, games[0].date, "") == []
    assert len(built) == 1
