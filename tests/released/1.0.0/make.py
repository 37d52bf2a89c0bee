"""Makes this folder's files. It runs only on release 1.0.0: README.md says how."""

import runpy
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

HERE = Path(__file__).parent
PASSWORD = "right-bower-1907"
RESULTS = """date,side 1,score 1,side 2,score 2
2025-01-07,Ann & Cal,11,José & Zoë,7
2025-01-14,José & Zoë,12,Ann & Cal,-3
"""


def fill(clock):
    from django.core.management import call_command

    from leagues.demo.tables import Players
    from leagues.models import Player
    from leagues.rosters import Roster
    from leagues.services.club import clubs, identities, organisers
    from leagues.services.match import results, table_cards
    from leagues.services.money.fees import record_payment
    from leagues.services.night.open_play import start_open_game
    from leagues.services.season import withdrawals
    from leagues.services.tournament.knockouts import start_bracket
    from pitchleague.accounts.models import User
    from pitchleague.accounts.tokens import issue_token
    from scoring.engine import PRESETS
    from scoring.services import record_line, start_game
    from tests.cast import DESK, FIRST_NIGHT, pairs, scheduled, start
    from tests.every_route import furnish
    from tests.leagues import nights, tournaments
    from tests.leagues.services.importing import scenes

    call_command("migrate", verbosity=0)
    owner = User.objects.create_user("olive@example.org", PASSWORD, "Olive")
    club = clubs.create_club("Elks", owner=owner, time_zone="America/Chicago", visibility="link")
    furnish(club)
    clock.time += timedelta(minutes=1)
    second = User.objects.create_user("sam@example.org", PASSWORD, "Sam")
    organisers.accept_invitation(organisers.invite_organiser(club, by=DESK), second)
    clubs.create_club("Moose", owner=second)

    league = club.competitions.get(slug="winter")
    stage = league.stages.get()
    game = stage.matches.first().games.get().game
    first = game.last
    correction = {"correct": str(first), "line": {"bidder": 0, "bid": 3, "taken": [2, 2]}}
    record_line(game, correction, line_id=uuid4(), after=game.last, by=DESK)
    record_line(
        game, {"adjust": [0, -1], "note": "Renege"}, line_id=uuid4(), after=game.last, by=DESK
    )
    record_line(game, {"undo": str(game.last)}, line_id=uuid4(), after=game.last, by=DESK)
    record_line(
        game, {"bidder": 2, "bid": 4, "taken": [0, 4]}, line_id=uuid4(), after=None, by=DESK
    )
    assert game.held
    by_hand, forfeited = stage.matches.filter(round__number=2)
    players = Players([player.name for player in Player.objects.all()], seed=1)
    players.finish(by_hand)
    results.forfeit(forfeited, [1], by=DESK)
    record_payment(league.purse, league.entries.first(), -5_00, FIRST_NIGHT, by=DESK)
    revoked = league.tables.first()
    old_card = revoked.key
    table_cards.revoke_card(revoked, by=DESK)

    cup = club.competitions.get(slug="cup").stages.get()
    tournaments.play(cup, until=2)
    results.reset_match(tournaments.match(cup, 2), by=DESK)
    double = start(club, "knockout", pairs(4), name="Double", format="double_elimination")
    start_bracket(double.stages.get(), by=DESK)
    tournaments.play(double.stages.get())

    spring = scheduled(start(club, names=pairs(4), name="Spring", games=3)).stages.get()
    nights.play_out(spring.matches.filter(round__number=1))
    results.open_games(spring.matches.last())
    withdrawals.replace_entry(
        spring.competition.entries.last(), Roster(("Ida", "Jo"), "=Aces <b>"), by=DESK
    )
    withdrawals.withdraw(spring.competition.entries.first(), by=DESK)

    for template, count in (("social-night", 9), ("progressive-party", 8)):
        night = start(club, template, nights.people(count), name=template).stages.get()
        nights.play_out(nights.draw_round(night).matches)
        results.open_games(nights.draw_round(night).matches.exclude(table=None).first())
    swiss = start(club, "open-tournament", pairs(5), name="Swiss", format="swiss").stages.first()
    nights.play_out(nights.draw_round(swiss).matches)
    drop_in = start(club, "open-play", nights.people(5), "call-partner", name="Drop-in")
    sides = [[entry] for entry in drop_in.entries.all()]
    start_open_game(drop_in.stages.get(), club.today(), sides, by=DESK)
    nights.play_out(drop_in.stages.get().matches)

    scenes.load(scenes.new(club, "2025"), RESULTS)
    identities.erase_player(club.players.get(name="Hal"), by=DESK)
    quick = start_game(PRESETS["smudge"].rules, (("Us",), ("Them",)), rules_name="Smudge")
    record_line(
        quick, {"bidder": 0, "bid": 2, "taken": [3, 1]}, line_id=uuid4(), after=None, by=DESK
    )
    return {
        "token": issue_token(owner, "Scripts"),
        "password": PASSWORD,
        "works": [
            f"/c/elks/join/{club.link_key}/",
            f"/t/{revoked.key}/",
            f"/m/{stage.matches.first().key}/",
            quick.get_scoring_url(),
        ],
        "revoked": [f"/t/{old_card}/"],
    }


if __name__ == "__main__":
    runpy.run_path(HERE.parent / "making.py")["make"](HERE, fill, club_archive=True)
