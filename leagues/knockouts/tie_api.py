"""Ties for the last place in a bracket."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, operation
from leagues.knockouts import services
from leagues.knockouts.queries import knockout_of, qualifiers_of
from leagues.knockouts.views import knockout_or_404
from leagues.limits import ENTRIES_IN_A_COMPETITION


def _numbers(meaning: str) -> serializers.ListField:
    number = serializers.IntegerField()
    return serializers.ListField(
        child=number, max_length=ENTRIES_IN_A_COMPETITION, help_text=meaning
    )


class CutTieSerializer(serializers.Serializer[Any]):
    level = _numbers("The entry numbers of all who are level.")
    places = serializers.IntegerField(read_only=True, help_text="How many of them go through.")
    through = _numbers("Those whom the director chose. Empty while the tie is undecided.")


class CutTiesSerializer(serializers.Serializer[Any]):
    ties = CutTieSerializer(many=True)


@extend_schema(tags=["brackets"])
class CutTies(ClubView):
    @operation(gives=CutTiesSerializer)
    def get(self) -> Body:
        """The ties for the last place, while the seeds follow the standings."""
        return self._ties()

    @operation(takes=CutTieSerializer, gives=CutTiesSerializer)
    def post(self, body: Body) -> Body:
        """Decide one of them. The decision holds while the same entries are level."""
        services.decide_cut(knockout_or_404(self.competition), **body, by=self.actor)
        return self._ties()

    def _ties(self) -> Body:
        stage = knockout_of(self.competition)
        if stage is None or (qualifiers := qualifiers_of(stage)) is None:
            return {"ties": []}
        numbers = qualifiers.table.numbers
        ties = [
            {
                "level": [numbers[entry] for entry in tie.level],
                "places": tie.places,
                "through": [numbers[entry] for entry in qualifiers.chosen(tie)],
            }
            for tie in qualifiers.ties
        ]
        return {"ties": ties}
