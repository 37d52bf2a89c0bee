"""The table queue: how many tables there are, who is at them, and who waits."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers

from leagues.core.api import Body, ClubView, operation
from leagues.limits import TABLES_IN_A_HALL
from leagues.matches.services.table_queue import pause_tables, set_table_count
from leagues.matches.table_queue import load_queue
from leagues.models import Match
from scoring.engine import Refusal


class TableSettingsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=TABLES_IN_A_HALL)
    out_of_use = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=TABLES_IN_A_HALL),
        max_length=TABLES_IN_A_HALL,
        help_text="The numbers of the tables that no match is called to.",
    )
    paused = serializers.BooleanField(help_text="Matches at tables play on, and none is called.")


class QueuedMatchSerializer(serializers.Serializer[Any]):
    stage = serializers.IntegerField()
    match = serializers.IntegerField()
    table = serializers.IntegerField(allow_null=True, help_text="Null while it waits.")
    called_at = serializers.DateTimeField(allow_null=True)


class TableQueueSerializer(TableSettingsSerializer):
    count = serializers.IntegerField(allow_null=True, help_text="Null until it has been given.")
    matches = QueuedMatchSerializer(many=True, help_text="At tables, then waiting, in order.")


@extend_schema(tags=["rounds"])
class TableQueueView(ClubView):
    @operation(gives=TableQueueSerializer)
    def get(self) -> Body:
        """Tonight's matches that are at a table, or wait for one."""
        return self._queue()

    @operation(takes=TableSettingsSerializer, gives=TableQueueSerializer)
    def patch(self, body: Body) -> Body:
        """Say how many tables there are, or pause. Pools and Swiss queue once there is a count."""
        # Pause first, so that tables that are added along with a pause stay empty.
        if body.get("paused"):
            pause_tables(self.competition, paused=True, by=self.actor)
        out_of_use = body.get("out_of_use")
        if count := body.get("count", self.competition.table_count):
            set_table_count(self.competition, count, out_of_use=out_of_use, by=self.actor)
        elif out_of_use:
            raise Refusal("Give the number of tables too, as `count`.")
        if body.get("paused") is False:
            pause_tables(self.competition, paused=False, by=self.actor)
        return self._queue()

    def _queue(self) -> Body:
        competition, queue = self.competition, load_queue(self.competition.pk)
        rows = Match.objects.filter(pk__in=[match.id for match in queue.matches])
        numbers = {
            pk: {"stage": stage, "match": number}
            for pk, stage, number in rows.values_list("pk", "stage__number", "number")
        }
        return {
            "count": competition.table_count,
            "out_of_use": competition.tables_out_of_use,
            "paused": competition.tables_paused,
            "matches": [
                {
                    **numbers[match.id],
                    "table": match.table,
                    "called_at": queue.called_at.get(match.id),
                }
                for match in queue.matches
                if match.id in numbers
            ],
        }
