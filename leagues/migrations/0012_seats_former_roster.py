from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0011_hidden_imports_and_copied_games"),
    ]

    operations = [
        migrations.AddField(
            model_name="matchside",
            name="seats_former_roster",
            field=models.BooleanField(default=False),
        ),
    ]
