import re

import pytest
from django.core.management import CommandError, call_command

from leagues.clubs.services.clubs import create_club
from leagues.core.tonight import tonights_date
from leagues.knockouts.queries import load_bracket
from leagues.models import Club, Match


@pytest.mark.drill
def test_the_demo_is_added_once_and_its_sign_in_works(db, client, capsys):
    for _ in range(2):
        call_command("demo", "--no-serve")
    email, password = re.findall(r"as (\S+) with the password (\S+)", capsys.readouterr().out)[-1]
    club = Club.objects.get()

    client.post("/account/sign-in/", {"username": email, "password": password})

    assert "made up" in client.get("/c/demo/winter-league/manage/").text
    stages = {each.slug: each.stages.get() for each in club.competitions.all()}
    tonight = stages["winter-league"].matches.filter(night__date=tonights_date(club))
    assert tonight.filter(status=Match.Status.PLAYING).count() == 3
    assert stages["friday-social"].rounds.count() == 4
    assert len(load_bracket(stages["holiday-cup"]).progress.places()) == 13


def test_the_demo_leaves_a_real_club_at_its_address_alone(owner):
    create_club("Demo", owner=owner)

    with pytest.raises(CommandError, match="A real club"):
        call_command("demo", "--no-serve")
