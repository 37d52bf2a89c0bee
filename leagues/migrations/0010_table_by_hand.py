from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0009_consolation"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="table_by_hand",
            field=models.BooleanField(default=False),
        ),
    ]
