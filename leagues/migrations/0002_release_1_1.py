from typing import Any

import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Cast

import leagues.models.players


def fill_in_competitions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    match = apps.get_model("leagues", "Match").objects.filter(pk=models.OuterRef("match"))
    apps.get_model("leagues", "MatchGame").objects.update(
        competition=models.Subquery(match.order_by().values("stage__competition"))
    )


def keep_what_phones_know(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Phones hold the ids of the rows that exist already."""
    for name in ("Player", "Entry"):
        apps.get_model("leagues", name).objects.update(stable_id=Cast("id", models.CharField()))


def keep_seating(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Until now rules of this name, and no others, were seated as three pairs."""
    apps.get_model("leagues", "Stage").objects.filter(rules_name="Juniper").update(preset="juniper")


def discard_snapshots(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """They were ranked by rules that have changed. The sweep makes new ones."""
    apps.get_model("leagues", "StandingsSnapshot").objects.all().delete()


def check_constraints_now(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """PostgreSQL cannot alter a table while checks on its rows are pending."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def competition(**options: Any) -> Any:
    return models.ForeignKey("leagues.competition", models.CASCADE, related_name="games", **options)


def stable_id() -> Any:
    return models.CharField(default=leagues.models.players.new_stable_id, max_length=20)


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField("club", "listed", models.BooleanField(default=False)),
        migrations.AddField("player", "stable_id", stable_id()),
        migrations.AddField("entry", "stable_id", stable_id()),
        migrations.AddField("stage", "preset", models.CharField(blank=True, default="", max_length=40)),
        migrations.AddField("round", "opened_on", models.DateField(blank=True, null=True)),
        migrations.AddField("matchgame", "correctable_until", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("matchgame", "competition", competition(null=True)),
        migrations.RunPython(fill_in_competitions, migrations.RunPython.noop),
        migrations.RunPython(keep_what_phones_know, migrations.RunPython.noop),
        migrations.RunPython(keep_seating, migrations.RunPython.noop),
        migrations.RunPython(discard_snapshots, migrations.RunPython.noop),
        migrations.RunPython(check_constraints_now, migrations.RunPython.noop),
        migrations.AlterField("matchgame", "competition", competition()),
        migrations.AlterField(
            "matchgame",
            "match",
            models.ForeignKey("leagues.match", models.SET_NULL, blank=True, null=True, related_name="games"),
        ),
        migrations.CreateModel(
            name="SafetyCopy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("club_created_at", models.DateTimeField()),
                ("kind", models.CharField(choices=[("deleted_club", "before it was deleted"), ("deleted_competition", "before it was deleted from its club"), ("replaced", "before a backup replaced it"), ("uploaded", "uploaded, and not yet restored")], max_length=20)),
                ("name", models.CharField(max_length=100)),
                ("competition_id", models.BigIntegerField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expired_at", models.DateTimeField(null=True)),
                ("club", models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="safety_copies", to="leagues.club")),
                ("last_owner", models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL)),
                ("content", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "safety copies",
                "ordering": ["-id"],
            },
        ),
    ]
