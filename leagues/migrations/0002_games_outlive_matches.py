from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill_in_competitions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    match = apps.get_model("leagues", "Match").objects.filter(pk=models.OuterRef("match"))
    apps.get_model("leagues", "MatchGame").objects.update(
        competition=models.Subquery(match.order_by().values("stage__competition"))
    )
    if schema_editor.connection.vendor == "postgresql":
        # A table cannot be altered while checks on its rows are pending.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def competition(**options: Any) -> Any:
    return models.ForeignKey(
        on_delete=django.db.models.deletion.CASCADE,
        related_name="games",
        to="leagues.competition",
        **options,
    )


class Migration(migrations.Migration):
    dependencies = [("leagues", "0001_initial")]

    operations = [
        migrations.AddField("round", "opened_on", models.DateField(blank=True, null=True)),
        migrations.AddField(
            "matchgame", "correctable_until", models.DateTimeField(blank=True, null=True)
        ),
        migrations.AddField("matchgame", "competition", competition(null=True)),
        migrations.RunPython(fill_in_competitions, migrations.RunPython.noop),
        migrations.AlterField("matchgame", "competition", competition()),
        migrations.AlterField(
            "matchgame",
            "match",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="games",
                to="leagues.match",
            ),
        ),
    ]
