from leagues.ranking.wording import scoreline


def test_a_dash_never_runs_into_a_minus_sign():
    assert [scoreline(totals) for totals in [(11, 0), (11, -2)]] == ["11–0", "11 to −2"]
