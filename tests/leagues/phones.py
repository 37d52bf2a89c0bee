"""A scorer's phone, without a browser."""

from uuid import uuid4

from django.test import Client

from scoring.models import Game

SWEEP = {"bidder": 0, "bid": 2, "taken": [4, 0]}


class Phone(Client):
    def open(self, url, **posted):
        response = self.post(url, posted) if posted else self.get(url)
        self.game, self.last = Game.objects.get(pk=response.url.split("/")[2]), None
        return self

    def choices(self):
        """What it is asked to choose between when it goes to the next game."""
        page = self.post(f"/g/{self.game.pk}/next/", follow=True)
        return page.context["choices"]

    def go_on(self, choice=""):
        return self.open(f"/g/{self.game.pk}/next/", choice=choice)

    def send(self, line=SWEEP, **headers):
        body = {"id": uuid4(), "after": self.last, "line": line}
        self.last = body["id"]
        url = f"/api/v1/games/{self.game.pk}/hands/"
        response = self.post(url, body, content_type="application/json", headers=headers)
        self.game.refresh_from_db()
        return response.status_code

    def win(self):
        return [self.send() for _ in range(3)]

    def state(self):
        return self.get(f"/g/{self.game.pk}/pad/state/").json()

    def answer(self, answer):
        self.post(f"/g/{self.game.pk}/confirm/", {"answer": answer, "version": self.game.version})
