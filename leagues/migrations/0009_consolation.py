
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('leagues', '0008_table_queue'),
    ]

    operations = [
        migrations.AlterModelOptions(
            name='prize',
            options={'ordering': ['consolation', 'place', 'id']},
        ),
        migrations.RemoveConstraint(
            model_name='prize',
            name='one_prize_a_place',
        ),
        migrations.AddField(
            model_name='prize',
            name='consolation',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='stage',
            name='format',
            field=models.CharField(choices=[('round_robin', 'Round robin'), ('rotation', 'Changing partners'), ('progressive', 'Progressive'), ('swiss', 'Swiss'), ('single_elimination', 'Single elimination'), ('double_elimination', 'Double elimination'), ('consolation', 'Consolation'), ('open', 'Open play')], max_length=20),
        ),
        migrations.AddConstraint(
            model_name='prize',
            constraint=models.UniqueConstraint(fields=('purse', 'consolation', 'place'), name='one_prize_a_place'),
        ),
    ]
