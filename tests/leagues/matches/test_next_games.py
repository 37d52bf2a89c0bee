"""“Go to the next game” follows the people, or asks."""

from leagues.matches.services.results import enter_score
from leagues.nights.services.draws import begin_round, take_back
from tests.cast import DESK
from tests.leagues.knockouts.scenes import started
from tests.leagues.nights.scenes import draw_round, gather, play_out
from tests.leagues.phones import SWEEP, Phone


def at_table(stage, number):
    return Phone().open(f"/t/{stage.competition.tables.get(number=number).key}/")


def names(game):
    return {name for side in game.sides for name in side}


def test_when_partners_change_the_phone_is_asked_and_reaches_only_its_players_games(club):
    stage = gather(club, 24)
    draw_round(stage)
    phone = at_table(stage, 1)
    players, first = names(phone.game), phone.game
    play_out(stage.matches)
    round_ = draw_round(stage)
    theirs = round_.matches.filter(sides__entries__name__in=players).distinct()

    choices = phone.choices()

    assert {c.place for c in choices} == {f"Round 2 · {match.table}" for match in theirs}
    assert not stage.competition.games.filter(match__round=round_).exists()
    others = round_.matches.exclude(pk__in=theirs).first()
    assert phone.post(f"/g/{first.pk}/next/", {"choice": f"{others.pk}-0"}).url.endswith("/next/")
    phone.go_on(choices[-1].id)
    assert names(phone.game) & players
    assert phone.send() == 201


def test_the_same_four_go_straight_on(club):
    stage = gather(club, 4)
    draw_round(stage)
    phone = at_table(stage, 1)
    play_out(stage.matches)
    begin_round(draw_round(stage), by=DESK)

    assert phone.go_on().state()["occasion"]["place"] == "Round 2 · Table 1"


def test_held_hands_follow_a_phone_into_its_next_game_while_it_may_settle_them(club):
    stage = started(club, 2, tables=1, games=3)
    phone, other = at_table(stage, 1), at_table(stage, 1)
    phone.win()
    first = phone.game
    assert phone.go_on().state()["unsettled"] is None

    assert other.send(SWEEP | {"bid": 3}) == 409
    assert phone.state()["unsettled"] == str(first.pk)

    stage.competition.games.update(correctable_until=first.created_at)
    assert phone.state()["unsettled"] is None


def test_a_bracket_does_not_offer_the_match_that_took_the_table(club):
    stage = started(club, 8, tables=1)
    phone = at_table(stage, 1)
    enter_score(stage.matches.get(number=1), [11, 2], by=DESK)
    assert stage.matches.get(table__number=1).number == 2

    assert (phone.state()["next_step"], phone.choices()) == ("", [])

    for number in (2, 3, 4):
        enter_score(stage.matches.get(number=number), [11, 2], by=DESK)
    [choice] = phone.choices()
    assert choice.sides == "North 1 & South 1 v North 4 & South 4"


def test_the_players_of_a_game_that_was_taken_back_are_followed_into_the_new_draw(club):
    stage = gather(club, 4)
    draw_round(stage)
    phone = at_table(stage, 1)
    old = phone.game
    take_back(stage, by=DESK)
    assert phone.state()["next_step"] == ""

    draw_round(stage)

    assert phone.go_on().game != old
    assert phone.send() == 201
