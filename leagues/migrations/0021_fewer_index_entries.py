import django.db.models.deletion
import scoring.keys
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('leagues', '0020_tables_out_of_use'),
        ('scoring', '0002_dealer_change'),
    ]

    operations = [
        migrations.AlterField(
            model_name='match',
            name='key',
            field=models.CharField(default=scoring.keys.new_key, max_length=32),
        ),
        migrations.AlterField(
            model_name='match',
            name='round',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='leagues.round'),
        ),
        migrations.AlterField(
            model_name='match',
            name='stage',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='leagues.stage'),
        ),
        migrations.AlterField(
            model_name='match',
            name='table',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='matches', to='leagues.table'),
        ),
        migrations.AlterField(
            model_name='matchgame',
            name='table',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='games', to='leagues.table'),
        ),
        migrations.AlterField(
            model_name='matchside',
            name='former_roster',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='sides', to='leagues.formerroster'),
        ),
        migrations.AlterField(
            model_name='matchside',
            name='match',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sides', to='leagues.match'),
        ),
        migrations.AlterField(
            model_name='matchside',
            name='source',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='feeds', to='leagues.match'),
        ),
        migrations.AlterField(
            model_name='seat',
            name='link',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='leagues.matchgame'),
        ),
        migrations.AlterField(
            model_name='seat',
            name='substitute_for',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='leagues.player'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(condition=models.Q(('round__isnull', False)), fields=['round'], name='match_round'),
        ),
        migrations.AddIndex(
            model_name='match',
            index=models.Index(condition=models.Q(('table__isnull', False)), fields=['table'], name='match_table'),
        ),
        migrations.AddIndex(
            model_name='matchgame',
            index=models.Index(condition=models.Q(('table__isnull', False)), fields=['table'], name='game_table'),
        ),
        migrations.AddIndex(
            model_name='matchside',
            index=models.Index(condition=models.Q(('former_roster__isnull', False)), fields=['former_roster'], name='side_former_roster'),
        ),
        migrations.AddIndex(
            model_name='matchside',
            index=models.Index(condition=models.Q(('source__isnull', False)), fields=['source'], name='side_source'),
        ),
        migrations.AddIndex(
            model_name='seat',
            index=models.Index(condition=models.Q(('substitute_for__isnull', False)), fields=['substitute_for'], name='seat_substitute_for'),
        ),
        migrations.AddConstraint(
            model_name='match',
            constraint=models.UniqueConstraint(fields=('key',), name='match_key'),
        ),
    ]
