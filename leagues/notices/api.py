"""When and where, notices, ready messages and reports."""

from datetime import date
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request

from leagues.competitions.services.nights import night_to_describe
from leagues.core.access import standings_link
from leagues.core.api import Body, ClubView, DayField, FileView, operation
from leagues.core.night_details import About, current_notices, when_and_where
from leagues.models import Club, Competition, Notice
from leagues.models.clubs import CONTACT_LENGTH, DESCRIPTION_LENGTH
from leagues.models.mail import SUBJECT_LENGTH
from leagues.nights.api import TimeAndPlaceSerializer
from leagues.notices import services
from leagues.notices.forms import MESSAGE_LENGTH
from leagues.notices.ready_messages import ReadyMessage, night_message, notice_message
from leagues.notices.report import report_of
from leagues.notices.views import report_response

TAGS = ["messages"]


class AboutSerializer(TimeAndPlaceSerializer):
    description = serializers.CharField(max_length=DESCRIPTION_LENGTH, allow_blank=True)
    contact = serializers.CharField(max_length=CONTACT_LENGTH, allow_blank=True)


class WhenAndWhereSerializer(TimeAndPlaceSerializer):
    date = serializers.DateField()
    own = TimeAndPlaceSerializer(help_text="Where the match differs from its night.")


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    ends_on = DayField(help_text="The last day on which it shows.")

    class Meta:
        model = Notice
        fields = ["id", "text", "ends_on"]


class ReadyMessageSerializer(serializers.Serializer[Any]):
    subject = serializers.CharField(max_length=SUBJECT_LENGTH)
    text = serializers.CharField(max_length=MESSAGE_LENGTH)


class EmailedSerializer(serializers.Serializer[Any]):
    recipients = serializers.IntegerField()


@extend_schema(tags=TAGS)
class AboutView(ClubView):
    @operation(gives=AboutSerializer)
    def get(self) -> About:
        """Its description, contact, and usual time and place. A competition's are its own."""
        return services.own_about(self._scope)

    @operation(takes=AboutSerializer, gives=AboutSerializer)
    def patch(self, body: Body) -> About:
        """Change them. What a competition leaves empty is its club's."""
        new = services.own_about(self._scope)._replace(**body)
        services.describe(self._scope, new, by=self.actor)
        return services.own_about(self._scope)

    @property
    def _scope(self) -> Club | Competition:
        return self.competition if "competition" in self.kwargs else self.club


@extend_schema(tags=TAGS)
class WhenAndWhere(ClubView):
    @operation(gives=WhenAndWhereSerializer)
    def get(self) -> Body:
        """When and where the match is played."""
        return self._answer()

    @operation(takes=TimeAndPlaceSerializer, gives=WhenAndWhereSerializer)
    def patch(self, body: Body) -> Body:
        """Give it a time or a place of its own. An empty one is its night's."""
        services.describe_match(self.match, by=self.actor, **self._own() | body)
        return self._answer()

    def _own(self) -> Body:
        return {"starts_at": self.match.own_starts_at, "place": self.match.own_place}

    def _answer(self) -> Body:
        found = when_and_where(self.competition, self.match.night.date, self.match)
        return found._asdict() | {"own": self._own()}


@extend_schema(tags=TAGS)
class Notices(ClubView, ListAPIView[Notice]):
    serializer_class = NoticeSerializer
    queryset = Notice.objects.none()

    def get_queryset(self) -> QuerySet[Notice]:
        return current_notices(self.competition)

    @operation(takes=NoticeSerializer, gives=NoticeSerializer, status=201)
    def post(self, body: Body) -> Notice:
        """Put a notice on every page and on the TV."""
        return services.post_notice(self.competition, by=self.actor, **body)


@extend_schema(tags=TAGS)
class OneNotice(ClubView):
    @operation(status=204)
    def delete(self, notice: int) -> None:
        """Take the notice down."""
        services.take_down(get_object_or_404(self.competition.notices, pk=notice), by=self.actor)


@extend_schema(tags=TAGS)
class NoticeMessage(ClubView):
    @operation(gives=ReadyMessageSerializer)
    def get(self, notice: int) -> ReadyMessage:
        """The notice as a message to send."""
        found = get_object_or_404(current_notices(self.competition), pk=notice)
        return notice_message(found, standings_link(self.request, self.competition))


@extend_schema(tags=TAGS)
class NightMessage(ClubView):
    @operation(gives=ReadyMessageSerializer)
    def get(self, night: date) -> ReadyMessage:
        """A message that the night is off or, if it is on, its time, place and matches."""
        if night_to_describe(self.competition, night) is None:
            raise Http404
        link = standings_link(self.request, self.competition)
        return night_message(self.competition, night, link)


@extend_schema(tags=TAGS)
class Report(ClubView):
    @operation(gives=ReadyMessageSerializer)
    def get(self, night: date) -> ReadyMessage:
        """The night's winner and results, the standings after it, and the next night."""
        found = get_object_or_404(self.competition.nights, date=night)
        return report_of(found, standings_link(self.request, self.competition))


class PrintedReport(FileView):
    @extend_schema(tags=TAGS, responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, night: date, **address: str) -> HttpResponse:
        """The same report on one page."""
        return report_response(request, self.competition, night)


@extend_schema(tags=TAGS)
class EmailEveryone(ClubView):
    @operation(takes=ReadyMessageSerializer, gives=EmailedSerializer, status=202)
    def post(self, body: Body) -> Body:
        """Email its players, and substitutes for nights to come."""
        return {"recipients": services.email_everyone(self.competition, by=self.actor, **body)}
