from django.apps.registry import Apps
from django.db import migrations, models


def move_tables_to_competitions(apps: Apps, schema_editor: object) -> None:
    """A knockout's options held its number of tables, and whether calling was paused."""
    competitions = apps.get_model("leagues", "Competition").objects
    for stage in apps.get_model("leagues", "Stage").objects.order_by("pk"):
        if "paused" not in stage.options and "tables" not in stage.options.get("knockout", {}):
            continue
        count = stage.options.get("knockout", {}).pop("tables", None)
        paused = stage.options.pop("paused", False) and stage.status == "running"
        stage.save(update_fields=["options"])
        competitions.filter(pk=stage.competition_id).update(table_count=count, tables_paused=paused)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0007_time_place_and_notice")]

    operations = [
        migrations.AddField(
            "competition", "table_count", models.PositiveSmallIntegerField(blank=True, null=True)
        ),
        migrations.AddField("competition", "tables_paused", models.BooleanField(default=False)),
        migrations.AddField("match", "called_at", models.DateTimeField(blank=True, null=True)),
        migrations.RunPython(move_tables_to_competitions),
    ]
