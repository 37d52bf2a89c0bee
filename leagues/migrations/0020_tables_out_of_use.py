from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('leagues', '0019_waived_payments'),
    ]

    operations = [
        migrations.AddField(
            model_name='competition',
            name='tables_out_of_use',
            field=models.JSONField(blank=True, default=list),
        ),
        # Release 1.3.0 left a withdrawn entry out of the race for first place. The sweep stores them again.
        migrations.RunSQL('UPDATE leagues_standingssnapshot SET outlook = NULL', migrations.RunSQL.noop),
    ]
