import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(db_index=True, max_length=64)),
                ('made_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Client',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='HostTurn',
            fields=[
                ('host', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('free_at', models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Image',
            fields=[
                ('digest', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('size', models.PositiveBigIntegerField()),
                ('stored_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Audit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('held', 'Held'), ('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], default='waiting', max_length=10)),
                ('lease', models.CharField(blank=True, default='', max_length=300)),
                ('lease_until', models.DateTimeField(blank=True, null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('stage', models.CharField(choices=[('crawl', 'Crawling'), ('read', 'Reading images'), ('judge', 'Judging')], default='crawl', max_length=10)),
                ('foreground', models.BooleanField(default=False)),
                ('options', models.JSONField(default=dict)),
                ('version', models.CharField(default='', max_length=40)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(blank=True, null=True)),
                ('last_turn_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('last_read_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('checkpoint', models.BinaryField(null=True)),
                ('error', models.TextField(blank=True)),
                ('replaced_images', models.JSONField(blank=True, default=list)),
                ('extent', models.CharField(blank=True, choices=[('complete', 'Complete'), ('with-gaps', 'With gaps'), ('cut-short', 'Cut short'), ('blocked', 'Blocked')], max_length=10)),
                ('notices', models.JSONField(blank=True, default=list)),
                ('reduced_reading', models.BooleanField(default=False)),
                ('pages_read', models.PositiveIntegerField(default=0)),
                ('pages_skipped', models.PositiveIntegerField(default=0)),
                ('pages_waiting', models.PositiveIntegerField(default=0)),
                ('images_read', models.PositiveIntegerField(default=0)),
                ('images_from_cache', models.PositiveIntegerField(default=0)),
                ('images_unread', models.PositiveIntegerField(default=0)),
                ('subjects', models.PositiveIntegerField(default=0)),
                ('unscored_because', models.TextField(blank=True)),
                ('accessibility', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('crawlability', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('high_count', models.PositiveIntegerField(default=0)),
                ('medium_count', models.PositiveIntegerField(default=0)),
                ('low_count', models.PositiveIntegerField(default=0)),
                ('review_count', models.PositiveIntegerField(default=0)),
                ('new_high_count', models.PositiveIntegerField(default=0)),
                ('fixed_count', models.PositiveIntegerField(default=0)),
                ('not_rechecked_count', models.PositiveIntegerField(default=0)),
                ('previous', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='auditor.audit')),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('email', models.EmailField(max_length=254, unique=True, verbose_name='e-mail address')),
                ('name', models.CharField(blank=True, max_length=150)),
                ('role', models.CharField(choices=[('administrator', 'Administrator'), ('staff', 'Staff'), ('viewer', 'Client viewer')], default='viewer', max_length=13)),
                ('is_active', models.BooleanField(default=True)),
                ('clients', models.ManyToManyField(blank=True, related_name='people', to='auditor.client')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ImageFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('held', 'Held'), ('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], default='waiting', max_length=10)),
                ('lease', models.CharField(blank=True, default='', max_length=300)),
                ('lease_until', models.DateTimeField(blank=True, null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('url', models.TextField()),
                ('asset', models.TextField(blank=True)),
                ('delivery', models.JSONField(default=dict)),
                ('validators', models.JSONField(default=dict)),
                ('reason', models.CharField(blank=True, max_length=20)),
                ('detail', models.TextField(blank=True)),
                ('text', models.TextField(blank=True)),
                ('role', models.CharField(blank=True, choices=[('graphic', 'Graphic'), ('document', 'Document'), ('logo', 'Logo'), ('scene', 'Scene'), ('none', 'None')], max_length=10)),
                ('role_confidence', models.FloatField(default=0)),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='files', to='auditor.audit')),
                ('image', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='files', to='auditor.image')),
            ],
        ),
        migrations.CreateModel(
            name='ImageUse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('placement', models.CharField(max_length=20)),
                ('name', models.TextField(blank=True)),
                ('file', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='uses', to='auditor.imagefile')),
            ],
        ),
        migrations.CreateModel(
            name='Finding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('new', 'New'), ('open', 'Open'), ('returned', 'Returned'), ('fixed', 'Fixed'), ('not-rechecked', 'Not rechecked')], max_length=13)),
                ('status_detail', models.TextField(blank=True)),
                ('dismissed', models.BooleanField(default=False)),
                ('rule', models.CharField(max_length=40)),
                ('outcome', models.CharField(choices=[('failed', 'Failed'), ('review', 'Review')], max_length=6)),
                ('severity', models.CharField(choices=[('high', 'High'), ('medium', 'Medium'), ('low', 'Low')], max_length=6)),
                ('rank', models.FloatField()),
                ('task', models.CharField(max_length=200)),
                ('fingerprint', models.CharField(max_length=200)),
                ('basis', models.CharField(blank=True, max_length=64)),
                ('message', models.TextField()),
                ('fix', models.TextField()),
                ('proposal', models.TextField(blank=True)),
                ('where', models.TextField(blank=True)),
                ('reach', models.PositiveIntegerField(default=0)),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='auditor.audit')),
                ('file', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='findings', to='auditor.imagefile')),
                ('use', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='auditor.imageuse')),
            ],
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.TextField()),
                ('title', models.TextField(blank=True)),
                ('reason', models.CharField(blank=True, max_length=20)),
                ('detail', models.TextField(blank=True)),
                ('rendered', models.BooleanField(default=False)),
                ('content_digest', models.CharField(blank=True, max_length=32)),
                ('image_count', models.PositiveIntegerField(default=0)),
                ('validators', models.JSONField(default=dict)),
                ('packed_record', models.BinaryField(null=True)),
                ('packed_links', models.BinaryField(null=True)),
                ('audit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='auditor.audit')),
            ],
        ),
        migrations.AddField(
            model_name='imageuse',
            name='page',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uses', to='auditor.page'),
        ),
        migrations.CreateModel(
            name='Place',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('finding', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='places', to='auditor.finding')),
                ('use', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='places', to='auditor.imageuse')),
            ],
        ),
        migrations.CreateModel(
            name='Reading',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('engine', models.CharField(max_length=300)),
                ('languages', models.CharField(blank=True, max_length=200)),
                ('reduced', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('text', models.TextField(blank=True)),
                ('packed_words', models.BinaryField(null=True)),
                ('packed_characters', models.BinaryField(null=True)),
                ('reason', models.CharField(blank=True, max_length=20)),
                ('error', models.TextField(blank=True)),
                ('image', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='readings', to='auditor.image')),
            ],
        ),
        migrations.AddField(
            model_name='imagefile',
            name='reading',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='files', to='auditor.reading'),
        ),
        migrations.CreateModel(
            name='Site',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=2000, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('phone', models.CharField(blank=True, max_length=100)),
                ('address', models.CharField(blank=True, max_length=500)),
                ('country', models.CharField(blank=True, max_length=2)),
                ('languages', models.JSONField(blank=True, default=list)),
                ('keywords', models.JSONField(blank=True, default=list)),
                ('max_pages', models.PositiveIntegerField(default=1000, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100000)])),
                ('max_images', models.PositiveIntegerField(default=20000, validators=[django.core.validators.MinValueValidator(1)])),
                ('rate', models.FloatField(default=5.0, validators=[django.core.validators.MinValueValidator(0)])),
                ('render', models.CharField(choices=[('auto', 'When a page needs it'), ('always', 'Always'), ('never', 'Never')], default='auto', max_length=6)),
                ('include', models.JSONField(blank=True, default=list)),
                ('exclude', models.JSONField(blank=True, default=list)),
                ('sealed_access', models.TextField(blank=True, editable=False)),
                ('disabled_rules', models.JSONField(blank=True, default=list)),
                ('thresholds', models.JSONField(blank=True, default=dict)),
                ('client', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sites', to='auditor.client')),
                ('current_audit', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='auditor.audit')),
                ('latest_audit', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='auditor.audit')),
            ],
        ),
        migrations.CreateModel(
            name='Rejudging',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('held', 'Held'), ('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], default='waiting', max_length=10)),
                ('lease', models.CharField(blank=True, default='', max_length=300)),
                ('lease_until', models.DateTimeField(blank=True, null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rejudgings', to='auditor.site')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Correction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('text', models.TextField(blank=True, null=True)),
                ('role', models.CharField(blank=True, choices=[('graphic', 'Graphic'), ('document', 'Document'), ('logo', 'Logo'), ('scene', 'Scene'), ('none', 'None')], max_length=10)),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corrections', to='auditor.site')),
            ],
        ),
        migrations.AddField(
            model_name='audit',
            name='site',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='audits', to='auditor.site'),
        ),
        migrations.CreateModel(
            name='Track',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=200)),
                ('first_seen_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('once_fixed', models.BooleanField(default=False)),
                ('decision', models.CharField(blank=True, choices=[('', 'Undecided'), ('accepted', 'Accepted'), ('dismissed', 'Dismissed')], max_length=10)),
                ('dismissed_fingerprint', models.CharField(blank=True, max_length=200)),
                ('reason', models.TextField(blank=True)),
                ('note', models.TextField(blank=True)),
                ('assignee', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tracks', to='auditor.site')),
            ],
        ),
        migrations.AddField(
            model_name='finding',
            name='track',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='findings', to='auditor.track'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(fields=['audit', 'reason'], name='auditor_pag_audit_i_b84a94_idx'),
        ),
        migrations.AddConstraint(
            model_name='reading',
            constraint=models.UniqueConstraint(fields=('image', 'engine', 'languages'), name='one_reading'),
        ),
        migrations.AddIndex(
            model_name='imagefile',
            index=models.Index(fields=['state', 'audit'], name='auditor_ima_state_dbc77a_idx'),
        ),
        migrations.AddIndex(
            model_name='imagefile',
            index=models.Index(fields=['audit', 'reason'], name='auditor_ima_audit_i_51d332_idx'),
        ),
        migrations.AddConstraint(
            model_name='correction',
            constraint=models.UniqueConstraint(fields=('site', 'digest'), name='one_correction'),
        ),
        migrations.AddIndex(
            model_name='audit',
            index=models.Index(fields=['state'], name='auditor_aud_state_a54043_idx'),
        ),
        migrations.AddConstraint(
            model_name='audit',
            constraint=models.UniqueConstraint(condition=models.Q(('foreground', False), ('state__in', ('held', 'waiting', 'running'))), fields=('site',), name='one_queued_audit_for_a_site'),
        ),
        migrations.AddConstraint(
            model_name='track',
            constraint=models.UniqueConstraint(fields=('site', 'key'), name='one_track'),
        ),
        migrations.AddIndex(
            model_name='finding',
            index=models.Index(fields=['audit', '-rank'], name='auditor_fin_audit_i_cb0f10_idx'),
        ),
        migrations.AddIndex(
            model_name='finding',
            index=models.Index(fields=['audit', 'task'], name='auditor_fin_audit_i_ef730d_idx'),
        ),
        migrations.AddConstraint(
            model_name='finding',
            constraint=models.UniqueConstraint(fields=('audit', 'track'), name='one_finding'),
        ),
    ]
