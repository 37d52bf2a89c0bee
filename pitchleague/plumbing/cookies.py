"""What a browser keeps between club nights, for people who have no account."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse

_KEPT_FOR = timedelta(days=400)  # The longest that browsers allow.


def set_lasting_cookie(request: HttpRequest, response: HttpResponse, name: str, value: str) -> None:
    response.set_cookie(
        name, value, max_age=_KEPT_FOR, httponly=True, samesite="Lax", secure=request.is_secure()
    )
