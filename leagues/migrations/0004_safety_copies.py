import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('leagues', '0003_listing_and_stable_ids'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='SafetyCopy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('club_created_at', models.DateTimeField()),
                ('kind', models.CharField(choices=[('deleted_club', 'before it was deleted'), ('deleted_competition', 'before it was deleted from its club'), ('replaced', 'before a backup replaced it'), ('uploaded', 'uploaded, and not yet restored')], max_length=20)),
                ('name', models.CharField(max_length=100)),
                ('competition_id', models.BigIntegerField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('expired_at', models.DateTimeField(null=True)),
                ('club', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='safety_copies', to='leagues.club')),
                ('last_owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('content', models.BinaryField()),
            ],
            options={
                'verbose_name_plural': 'safety copies',
                'ordering': ['-id'],
            },
        ),
    ]
