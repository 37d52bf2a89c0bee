from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leagues", "0010_table_by_hand")]

    operations = [
        migrations.AddField(
            model_name="club",
            name="hidden_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
        migrations.AddField(
            model_name="matchgame",
            name="copy_of",
            field=models.UUIDField(blank=True, null=True),
        ),
    ]
