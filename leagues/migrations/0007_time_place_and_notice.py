from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("leagues", "0006_departures_and_opened_nights"),
    ]

    operations = [
        migrations.AddField(
            model_name="night",
            name="notice",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="night",
            name="place",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="night",
            name="starts_at",
            field=models.TimeField(blank=True, null=True),
        ),
    ]
