"""Turning mail on in a test, and sending what waits."""

import re

from django.core import mail

from leagues.mail import sending
from leagues.models import Player

SITE = "http://testserver"


def mail_on(settings, site=SITE):
    settings.EMAIL_ENABLED, settings.PUBLIC_URL = True, site


def sent():
    """Send whatever is due, as the worker would. Returns the messages that went."""
    before = len(mail.outbox)
    while sending._is_work_due():
        sending.send_waiting()
    return mail.outbox[before:]


def give_addresses(club):
    """Ann gets ann@players.test, and so on. Returns the players."""
    players = list(club.players.all())
    for player in players:
        player.email = re.sub(r"[^a-z0-9]", "", player.name.lower()) + "@players.test"
    Player.objects.bulk_update(players, ["email"])
    return players


def links_in(message):
    """Those in its text and its headers."""
    text = "\n".join([message.body, *message.extra_headers.values()])
    return list(dict.fromkeys(re.findall(r"https?://[^\s>]+", text)))
