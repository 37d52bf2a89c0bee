from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_seating(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Until now rules of this name, and no others, were seated as three pairs."""
    stages = apps.get_model('leagues', 'Stage').objects.using(schema_editor.connection.alias)
    stages.filter(rules_name='Juniper').update(preset='juniper')


class Migration(migrations.Migration):

    dependencies = [
        ('leagues', '0004_safety_copies'),
    ]

    operations = [
        migrations.AddField(
            model_name='stage',
            name='preset',
            field=models.CharField(blank=True, default='', max_length=40),
        ),
        migrations.RunPython(keep_seating, migrations.RunPython.noop),
    ]
