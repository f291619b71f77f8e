import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import audit.storage


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chain", models.CharField(max_length=64)),
                ("sequence", models.PositiveBigIntegerField()),
                ("time", models.DateTimeField()),
                ("actor", models.TextField()),
                ("action", models.CharField(max_length=64)),
                ("summary", models.TextField()),
                ("before", audit.storage.ExactJSONField(default=dict)),
                ("after", audit.storage.ExactJSONField(default=dict)),
                ("reason", models.TextField(blank=True)),
                ("salt", models.CharField(max_length=32)),
                ("payload_hash", models.CharField(max_length=64)),
                ("records", audit.storage.ExactJSONField(default=dict)),
                ("previous_hash", models.CharField(blank=True, max_length=64)),
                ("hash", models.CharField(max_length=64)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("chain", "sequence"), name="one_event_per_link")],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="event",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="6a022f013422aa917d3a3795e974567840bd1f40",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_7d947",
                    table="audit_event",
                    when="BEFORE",
                ),
            ),
        ),
    ]
