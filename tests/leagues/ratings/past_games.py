"""Puts finished games straight into the tables, as a restore does: no service hears of them."""

from django.db import transaction
from django.db.models import F

from leagues.models import Club, Match, MatchGame, Night, Player, Seat
from scoring.bulk import finished_game, played_game
from scoring.models import Game, Hand
from tests.cast import DESK, start


def draft(sheet):
    """From anything shaped like `small_season.Sheet`."""
    if sheet.final:
        return finished_game(sheet.rules, sheet.sides, sheet.final, rules_name="Pitch", by=DESK)
    return played_game(sheet.rules, sheet.sides, sheet.lines, rules_name="Pitch", by=DESK)


@transaction.atomic
def add_sheets(club, sheets, name="Open play"):
    """A new competition, with one match for each sheet. Players are found by their names."""
    drafts = list(map(draft, sheets))
    dates = [sheet.date for sheet in sheets]
    games = Game.objects.bulk_create(each.game for each in drafts)
    Hand.objects.bulk_create(hand for each in drafts for hand in each.hands)
    competition = start(club, "open-play", names=(), name=name)
    stage = competition.stages.get()
    names = sorted({name for game in games for side in game.sides for name in side})
    Player.objects.bulk_create([Player(club=club, name=n) for n in names], ignore_conflicts=True)
    players = dict(club.players.values_list("name", "pk"))
    nights = {day: Night.objects.create(competition=competition, date=day) for day in set(dates)}
    matches = Match.objects.bulk_create(
        Match(stage=stage, night=nights[day], number=number, status=Match.Status.FINISHED)
        for number, day in enumerate(dates, start=1)
    )
    links = MatchGame.objects.bulk_create(
        MatchGame(competition=competition, match=match, game=game, date=day, counted=True)
        for match, game, day in zip(matches, games, dates, strict=True)
    )
    Seat.objects.bulk_create(
        Seat(link_id=link.pk, side=side, position=position, player_id=players[name])
        for link in links
        for side, seated in enumerate(link.game.sides)
        for position, name in enumerate(seated)
    )
    Club.objects.filter(pk=club.pk).update(results_version=F("results_version") + 1)
    club.refresh_from_db()
    return competition
