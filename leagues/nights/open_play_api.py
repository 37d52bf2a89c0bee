"""Open play: starting and cancelling a game, and letting table cards start them."""

from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.competitions.services.stages import current_stage
from leagues.core.api import Body, ClubView, DayField, operation
from leagues.core.fields import check_day
from leagues.core.tonight import tonights_date
from leagues.matches.api import MatchSerializer
from leagues.matches.queries import ListedMatch, listed_match
from leagues.nights.services import open_play
from scoring.engine import Refusal
from scoring.engine.seating import MOST_PLAYERS


class OpenGameSerializer(serializers.Serializer[Any]):
    sides = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), max_length=MOST_PLAYERS),
        max_length=MOST_PLAYERS,
        help_text="The entry numbers of each side.",
    )
    date = DayField(required=False, help_text="Today if left out.")


class OpenedSerializer(serializers.Serializer[Any]):
    opened = serializers.BooleanField(help_text="Whether the card of a free table starts a game.")


@extend_schema(tags=["matches"])
class OpenGames(ClubView):
    @operation(takes=OpenGameSerializer, gives=MatchSerializer, status=201)
    def post(self, body: Body) -> ListedMatch:
        """Start a game of open play at the lowest free table."""
        entries = {entry.number: entry for entry in self.competition.entries.all()}
        if unknown := [
            number for side in body["sides"] for number in side if number not in entries
        ]:
            raise Refusal(f"No entry has the number {unknown[0]}.")
        sides = [[entries[number] for number in side] for side in body["sides"]]
        day = body.get("date") or tonights_date(self.club)
        return listed_match(open_play.start_open_game(self.stage, day, sides, by=self.actor))


@extend_schema(tags=["matches"])
class OpenGame(ClubView):
    @operation(status=204)
    def delete(self) -> None:
        """Cancel a game of open play that has nothing on its sheet."""
        open_play.cancel_open_game(self.match, by=self.actor)


@extend_schema(tags=["rounds"])
class Opened(ClubView):
    @operation(gives=OpenedSerializer)
    def get(self, night: date) -> Body:
        """Whether table cards start games of open play on this night."""
        nights = self.competition.nights.filter(date=night, opened=True)
        return {"opened": nights.filter(finished=False, called_off=False).exists()}

    @operation(takes=OpenedSerializer, gives=OpenedSerializer)
    def put(self, body: Body, night: date) -> Body:
        """Open the night to table cards, or stop them. Games under way play on."""
        check_day(night)
        open_play.set_night_opened(current_stage(self.competition), night, **body, by=self.actor)
        return body
