from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from leagues.backups.archive.upgrades import upgraded
from leagues.clubs.services.clubs import add_house_rules
from leagues.competitions.services.competitions import copy_competition
from leagues.competitions.services.stages import set_rules
from leagues.formats.draw import Shape
from leagues.models import Stage
from leagues.nights.services.options import table_shape
from scoring.engine import PRESETS, Refusal, resolve_rules
from tests.cast import DESK
from tests.leagues.nights.scenes import arrange, gather


@pytest.mark.parametrize(
    ("preset", "name", "pairs"), [("juniper", "Six-handed", 3), ("four-point", "Juniper", 2)]
)
def test_house_rules_are_seated_as_their_preset_whatever_their_name(
    club, client, preset, name, pairs
):
    saved = add_house_rules(club, name, PRESETS[preset].rules, preset=preset, by=DESK)
    stage = gather(club, 6)
    client.force_login(club.memberships.get().user)

    address = reverse("pick-rules", args=[*stage.competition.address, 1])
    client.post(address, {"rules": f"house-{saved.pk}"})

    stage.refresh_from_db()
    assert (stage.rules_name, table_shape(stage)) == (name, Shape(pairs))


def test_the_seating_outlasts_a_change_of_target_and_a_new_season(club):
    stage = gather(club, 6, preset="juniper")

    set_rules(stage, resolve_rules(stage.rule_set, {"target": 31}), by=DESK)
    following = copy_competition(stage.competition, "Next", by=DESK).stages.get()

    assert table_shape(following) == Shape(3)


@pytest.mark.parametrize(("name", "pairs"), [("Juniper", 3), ("House Juniper", 2)])
def test_a_stage_of_the_first_release_keeps_the_seating_that_its_name_gave_it(club, name, pairs):
    stage = gather(club, 6, preset="juniper")
    Stage.objects.update(rules_name=name, preset="")

    migration = import_module("leagues.migrations.0002_release_1_1")
    migration.keep_seating(apps, None)
    [archived] = upgraded({"stages": [{"rules_name": name, "options": {}}]}.get, 1)("stages")

    stage.refresh_from_db()
    assert table_shape(stage) == Shape(pairs)
    assert archived["preset"] == stage.preset


def test_a_target_for_table_1_that_would_be_ignored_is_refused(club):
    stage = gather(club, 8, "progressive-party")

    with pytest.raises(Refusal, match="Call time when table 1 finishes"):
        arrange(stage, with_head_table=False, head_table_target=7)

    arrange(stage, with_head_table=True, head_table_target=7)
    arrange(stage, with_head_table=False)
