from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("leagues", "0003_former_rosters_and_earlier_fees")]

    operations = [
        migrations.AddField("night", "finished", models.BooleanField(default=False)),
        migrations.AddField("night", "called_off", models.BooleanField(default=False)),
        migrations.AddField("night", "reason", models.CharField(blank=True, max_length=200)),
        migrations.AddField("stageentry", "given_up", models.JSONField(blank=True, default=dict)),
    ]
