from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Cast

import leagues.models.players


def keep_what_phones_know(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Phones hold the ids of the rows that exist already."""
    for name in ("Player", "Entry"):
        apps.get_model("leagues", name).objects.update(stable_id=Cast("id", models.CharField()))


class Migration(migrations.Migration):
    dependencies = [("leagues", "0002_games_outlive_matches")]

    operations = [
        migrations.AddField("club", "listed", models.BooleanField(default=False)),
        *(
            migrations.AddField(
                model,
                "stable_id",
                models.CharField(default=leagues.models.players.new_stable_id, max_length=20),
            )
            for model in ("player", "entry")
        ),
        migrations.RunPython(keep_what_phones_know, migrations.RunPython.noop),
    ]
