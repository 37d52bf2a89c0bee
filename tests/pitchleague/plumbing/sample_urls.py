"""Small views that go wrong in each way that a real one can."""

from django.core.exceptions import ValidationError
from django.db import OperationalError, connection
from django.http import Http404, HttpResponse
from django.urls import include, path
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.response import Response
from rest_framework.views import APIView

from pitchleague.plumbing.errors import ApiError
from pitchleague.plumbing.limits import accepts_uploads
from pitchleague.plumbing.throttles import RateLimit
from pitchleague.urls import handler400, handler403, handler404, handler500  # noqa: F401

FAILURES = {
    "conflict": ApiError("conflict", "Another phone was first.", status=409, last=7),
    "missing": Http404("No Club matches the given query."),
    "invalid": ValidationError("The club is full."),
    "nested": serializers.ValidationError({"players": [{}, {"name": ["Too long."]}]}),
    "database": OperationalError("connection refused"),
    "bug": KeyError("secret detail"),
}


class Echo(APIView):
    permission_classes = [AllowAny]

    def get(self, request, failure):
        raise FAILURES[failure]

    def post(self, request):
        return Response(request.data)


@accepts_uploads
class Upload(Echo):
    def post(self, request):
        return Response(len(request.body))


@RateLimit("sample", tries=2, seconds=10**9).on_writes
def page(request):
    return HttpResponse(f"{len(request.body)} bytes")


def too_many_columns(request):
    """Both databases refuse it with an OperationalError."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(['1'] * 3000)}")


urlpatterns = [
    path("api/bad-query/", too_many_columns),
    path("api/echo/", Echo.as_view()),
    path("api/fail/<failure>/", Echo.as_view()),
    path("api/upload/", Upload.as_view()),
    path("api/private/", APIView.as_view()),
    path("page/", page),
    path("help/", include("pitchleague.help.urls")),  # Error pages link to it.
]
