"""Makes the same form, sent twice, act once. The second send gets the first one's answer.

Django masks the CSRF token afresh for each page that it renders, so the token names the page and
forms need no field of their own. A send is a repeat if the last form that acted from that page had
the same address and contents. A unique row settles which of two sends is first, across processes.

A form has acted if it redirects without an error message. Any other can be sent again.
"""

import hashlib
import json
import logging
import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import Error, IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from pitchleague.failures import TryAgainMiddleware, stale_form
from pitchleague.models import SentForm
from pitchleague.plumbing.errors import error_response
from pitchleague.plumbing.own_process import OwnProcessWanted
from pitchleague.refused_forms import added_messages, is_refusal

logger = logging.getLogger(__name__)

KEPT = timedelta(days=1)
# A repeat that comes later than this was no double click, so the person is told about it.
DOUBLE_CLICK = timedelta(seconds=5)
WAIT_SECONDS = 30.0
OVERTAKEN_WAIT_SECONDS = 3.0
POLL_SECONDS = 0.05
ALREADY_SENT = (
    "That form had already been sent, so nothing was done twice. "
    "To do the same again, use the form on a newly opened page."
)
NO_ANSWER_YET = (
    "This form was already sent, and has not finished. Reload this page in a moment: it will not "
    "be done twice. If the server was restarted, check whether it was saved before filling it in "
    "again."
)
_SALT_BYTES = 16

# For each row that this process is waiting on, the latest request to wait.
_latest_waiter: dict[int, HttpRequest] = {}


@dataclass(frozen=True)
class Send:
    """`secret` is a digest of the whole request, and is never stored."""

    page: str
    secret: bytes

    @classmethod
    def of(cls, request: HttpRequest) -> "Send | None":
        token = request.POST.get("csrfmiddlewaretoken", "")
        if len(token) != CSRF_TOKEN_LENGTH:
            return None  # A script sent the cookie's own value, which names no page.
        files = [(name, file) for name, each in request.FILES.lists() for file in each]
        named = [(name, file.name, file.size) for name, file in files]
        fields = sorted(request.POST.lists())
        digest = hashlib.sha256(json.dumps([request.get_full_path(), fields, named]).encode())
        for _, file in files:
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
        return cls(hashlib.sha256(token.encode()).hexdigest(), digest.digest())

    @property
    def key(self) -> str:
        return hashlib.sha256(self.secret).hexdigest()


@dataclass(frozen=True)
class Answer:
    status: int
    headers: dict[str, str]
    cookies: list[str]
    text: str
    notices: list[tuple[int, str]]
    sessions: list[str]  # The session's cookie before and after: nobody else is given this answer.

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> "Answer":
        sessions = [_session_cookie(request)]
        if new := response.cookies.get(settings.SESSION_COOKIE_NAME):
            sessions.append(new.value)
        return cls(
            response.status_code,
            dict(response.headers),
            [each.OutputString() for name, each in response.cookies.items() if name != "messages"],
            response.text,
            [(message.level, str(message)) for message in added_messages(request)],
            sessions,
        )

    def encrypted(self, send: Send) -> bytes:
        """An answer can hold a key or a new API token, so only the same request can read it."""
        salt = secrets.token_bytes(_SALT_BYTES)
        return salt + _xor(json.dumps(asdict(self)).encode(), salt + send.secret)

    @classmethod
    def decrypted(cls, stored: bytes, send: Send) -> "Answer":
        return cls(**json.loads(_xor(stored[_SALT_BYTES:], stored[:_SALT_BYTES] + send.secret)))

    def repeat(self, request: HttpRequest, *, explain: bool) -> HttpResponse:
        response = HttpResponse(self.text, status=self.status, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.load(cookie)
        # The browser may hold the first answer's messages already, not yet shown.
        notices = [(message.level, str(message)) for message in messages.get_messages(request)]
        notices += [(level, text) for level, text in self.notices]
        if explain and response.has_header("Location"):
            notices.append((messages.INFO, ALREADY_SENT))
        for level, text in dict.fromkeys(notices):
            messages.add_message(request, level, text)
        return response


class ClaimFormMiddleware(MiddlewareMixin):
    """Lets the first send through to its view. Comes after the CSRF check."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., object], *arguments: object
    ) -> HttpResponse | None:
        period = getattr(view, "once_within", KEPT)
        if request.method != "POST" or getattr(view, "csrf_exempt", False) or not period:
            return None
        try:
            return _claim_or_repeat(request, send, period) if (send := Send.of(request)) else None
        except Error as error:
            # Django passes only a view's exceptions to middleware.
            if response := TryAgainMiddleware(self.get_response).process_exception(request, error):
                return response
            raise


class KeepAnswerMiddleware(MiddlewareMixin):
    """Stores the first send's answer. Comes before the session, whose cookie is part of it."""

    def __call__(self, request: HttpRequest) -> Any:
        try:
            return super().__call__(request)
        except OwnProcessWanted:
            # The request starts again in another process, which must not take it for a repeat.
            if claim := vars(request).get("_form_claim"):
                SentForm.objects.filter(pk=claim[0]).delete()
            raise

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if not (claim := vars(request).get("_form_claim")):
            return response
        pk, send = claim
        row = SentForm.objects.filter(pk=pk)
        redirected = response.has_header("Location") and not is_refusal(request)
        try:
            if redirected or hasattr(response, "acted"):
                answer = Answer.of(request, response).encrypted(send)
                with transaction.atomic():
                    SentForm.objects.filter(page=send.page, answer__isnull=False).update(key=None)
                    row.update(answer=answer, updated_at=timezone.now())
            else:
                row.delete()
        except Error as error:
            # The view's answer is still true. The claim stays, so a repeat does nothing.
            logger.error("A form's answer could not be stored: %s", error)
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in changes the CSRF cookie, so the second half of a double click arrives here."""
    send, session = Send.of(request), _session_cookie(request)
    if send and session and (first := SentForm.objects.filter(key=send.key).first()):
        answer = first.answer and Answer.decrypted(bytes(first.answer), send)
        if answer and session in answer.sessions[1:]:
            return answer.repeat(request, explain=False)
    return stale_form(request, reason)


def forget_old_forms() -> None:
    SentForm.objects.filter(updated_at__lt=timezone.now() - KEPT).delete()


def _claim_or_repeat(request: HttpRequest, send: Send, period: timedelta) -> HttpResponse | None:
    while True:
        first = SentForm.objects.filter(key=send.key).first()
        if first is None:
            try:
                with transaction.atomic():
                    claimed = SentForm.objects.create(key=send.key, page=send.page)
            except IntegrityError:
                continue
            vars(request)["_form_claim"] = claimed.pk, send
            return None
        if first.answer is None and (first := _wait_for(request, first)) is None:
            continue  # It was refused, so this one has its own try.
        if first.answer is None:
            response = error_response(request, 503, "unavailable", NO_ANSWER_YET)
            response["Retry-After"] = "3"
            return response
        answer, age = Answer.decrypted(bytes(first.answer), send), timezone.now() - first.updated_at
        if age < period and _session_cookie(request) in answer.sessions:
            return answer.repeat(request, explain=period == KEPT and age > DOUBLE_CLICK)
        SentForm.objects.filter(pk=first.pk).update(key=None)


def _wait_for(request: HttpRequest, first: SentForm) -> SentForm | None:
    """The row once it is answered or the wait is over, or None if its form was refused.

    A browser listens only for its last send. Earlier ones give up soon, or five impatient clicks
    would occupy all of Django's threads.
    """
    began = time.monotonic()
    _latest_waiter[first.pk] = request
    try:
        while True:
            time.sleep(POLL_SECONDS)
            row = SentForm.objects.filter(pk=first.pk).first()
            overtaken = _latest_waiter.get(first.pk) is not request
            limit = OVERTAKEN_WAIT_SECONDS if overtaken else WAIT_SECONDS
            if row is None or row.answer is not None or time.monotonic() - began > limit:
                return row
    finally:
        if _latest_waiter.get(first.pk) is request:
            _latest_waiter.pop(first.pk, None)


def _session_cookie(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def _xor(data: bytes, key: bytes) -> bytes:
    stream = hashlib.shake_256(key).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
