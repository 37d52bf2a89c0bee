"""Whether tonight's pages slow down as a club's past seasons pile up."""

import io
import sys
from datetime import date, timedelta
from pathlib import Path
from random import Random

from django.core.cache import cache
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from tests.benchmarks.harness import Report, median_seconds, throwaway_site

TABLES, WEEKS = 64, 15


def add_season(folder, number):
    """The same club and the same people, a whole season of results."""
    from tests.cast import pairs

    chance, names = Random(number), pairs(2 * TABLES)
    rows = ["date,side 1,score 1,side 2,score 2"]
    for week in range(WEEKS):
        night = date(2000 + number, 1, 1) + timedelta(weeks=week)
        chance.shuffle(names)
        for winner, loser in zip(names[::2], names[1::2], strict=True):
            rows.append(f"{night},{winner},11,{loser},{chance.randint(0, 10)}")
    path = Path(folder) / "season.csv"
    path.write_text("\n".join(rows))
    arguments = ["results", str(path), "--club=elks", f"--competition=season-{number}"]
    call_command("import", *arguments, stdout=io.StringIO(), stderr=io.StringIO())


def tonights_pages(scene):
    from pitchleague.accounts.models import User

    phone, desk = Client(), Client()
    phone.cookies["me-elks"] = f"player-{scene['player']}"
    desk.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
    pad, address = phone.get(scene["cards"][0]).url, ["elks", "winter"]
    return {
        "standings": (phone, scene["standings"]),
        "live tables": (phone, reverse("live-tables", args=address)),
        "my night": (phone, reverse("my-night", args=address)),
        "TV": (phone, reverse("tv", args=address)),
        "the pad's poll": (phone, f"{pad}state/"),
        "the organiser's night": (desk, reverse("manage", args=address)),
    }


def time_page(client, path):
    from leagues.models import StandingsSnapshot

    def forget():
        cache.clear()
        StandingsSnapshot.objects.filter(stage__competition__slug="winter").delete()

    def load():
        assert client.get(path).status_code == 200

    return median_seconds(load, runs=15, before=forget)


def main():
    report = Report(f"Tonight's pages, uncached, after 1 and 10 seasons of {TABLES * WEEKS} games")
    with throwaway_site() as folder:
        from tests.services.scene import set_hall

        pages = tonights_pages(set_hall(TABLES, played_rounds=1, open_rounds=1))
        add_season(folder, 0)
        young = {name: time_page(*page) for name, page in pages.items()}
        for number in range(1, 10):
            add_season(folder, number)
        for name, page in pages.items():
            label = f"{name} ({1000 * young[name]:.0f} ms with one)"
            report.at_most(label, time_page(*page) / young[name], 1.5, "times")
    return report.exit_status


if __name__ == "__main__":
    sys.exit(main())
