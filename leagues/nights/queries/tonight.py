"""Which night, and which of its rounds, the organiser is looking at."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from django.urls import reverse

from leagues.core.tonight import tonights_date
from leagues.models import Competition, Match, Round, Stage


@dataclass(frozen=True)
class Tonight:
    stage: Stage
    day: date
    asked_round: int | None = None

    @property
    def competition(self) -> Competition:
        return self.stage.competition

    @cached_property
    def rounds(self) -> list[Round]:
        return list(self.stage.rounds.filter(night__date=self.day))

    @cached_property
    def round(self) -> Round | None:
        """The one asked for, or else being played, or else next, or else last."""
        # Slips can finish a round that was never opened.
        unfinished = Match.objects.filter(round__in=self.rounds).exclude(
            status=Match.Status.FINISHED
        )
        to_play = set(unfinished.values_list("round", flat=True))
        to_come = (round_ for round_ in self.rounds if round_.status == Round.Status.SCHEDULED)
        choices = [
            *(round_ for round_ in self.rounds if round_.number == self.asked_round),
            *(round_ for round_ in self.rounds if round_.status == Round.Status.OPEN),
            *(round_ for round_ in to_come if round_.pk in to_play),
            *self.rounds[-1:],
        ]
        return choices[0] if choices else None

    @property
    def following(self) -> Round | None:
        shown = self.round.number if self.round else 0
        return next((round_ for round_ in self.rounds if round_.number > shown), None)

    @property
    def matches(self) -> QuerySet[Match]:
        """The round's, with any that are played tonight outside tonight's rounds."""
        extra = Q(night__date=self.day) & ~Q(round__in=self.rounds)
        return self.stage.matches.filter(extra | Q(round=self.round) if self.round else extra)

    @property
    def query(self) -> str:
        """What keeps a link or a form on this night."""
        return f"?night={self.day}"

    def url(self, name: str = "manage", **query: object) -> str:
        address = reverse(name, args=self.competition.address)
        return f"{address}?{urlencode({'night': self.day, **query})}"


def usual_night(stage: Stage) -> date:
    """Today or, where a schedule has nothing today, its night in progress, its next or its last."""
    today, days = tonights_date(stage.competition.club), nights_of(stage)
    yesterday = today - timedelta(days=1)
    if not stage.handler.has_schedule or today in days or not days:
        return today
    playing = stage.matches.filter(round__status=Round.Status.OPEN, night__date__gte=yesterday)
    under_way = playing.order_by("night__date", "pk").values_list("round__night__date", flat=True)
    return under_way.first() or next((day for day in days if day > today), days[-1])


def nights_of(stage: Stage) -> list[date]:
    return sorted(stage.matches.order_by().values_list("night__date", flat=True).distinct())
