import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import analysis.models
import audit.hashing
import audit.storage


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Analysis",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=64)),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("discovery", "Discovery"),
                            ("analytical_validation", "Analytical validation"),
                            ("clinical_validation", "Clinical validation"),
                            ("clinical_utility", "Clinical utility"),
                            ("implementation", "Implementation"),
                        ],
                        max_length=32,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="analyses", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelRun",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, primary_key=True, serialize=False, to="jobs.job"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("title", models.TextField()),
                ("subtitle", models.TextField()),
                ("parameters", audit.storage.ExactJSONField()),
                ("parameters_hash", models.CharField(db_index=True, max_length=64)),
                ("snapshot_hash", models.CharField(max_length=64)),
                (
                    "analysis",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="analysis.analysis",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last_run", models.BigIntegerField()),
                ("last_amendment", models.BigIntegerField()),
                ("manifest", audit.storage.ExactJSONField()),
                (
                    "marker_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                (
                    "variable_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                (
                    "selecting_marker_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                (
                    "selecting_variable_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                (
                    "cohort_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                ("closed_to_other_cohorts", models.BooleanField()),
                (
                    "sample_ids",
                    analysis.models.IdsField(base_field=models.BigIntegerField(), size=None),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReportChoice",
            fields=[
                (
                    "analysis",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="report_choice",
                        serialize=False,
                        to="analysis.analysis",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="result",
                        serialize=False,
                        to="analysis.modelrun",
                    ),
                ),
                ("kind_version", models.PositiveIntegerField()),
                ("libraries", audit.storage.ExactJSONField()),
                ("headline", models.TextField()),
                ("raw", audit.storage.ExactJSONField()),
                ("blocks", audit.storage.ExactJSONField()),
                ("salt", models.CharField(default=audit.hashing.new_salt, max_length=32)),
            ],
        ),
        migrations.AddField(
            model_name="modelrun",
            name="snapshot",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="run", to="analysis.snapshot"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="snapshot",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="2c8449de7e5035387a27ef14884ec084938f5025",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_93017",
                    table="analysis_snapshot",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddField(
            model_name="reportchoice",
            name="run",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="analysis.modelrun"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="analysis",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="bb19395e12dee31ce8961ff260f47cd909abcdaa",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_870c0",
                    table="analysis_analysis",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="result",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="99a539c98f309dbefc3700aca9e68025735d5f1d",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_bab56",
                    table="analysis_result",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="modelrun",
            constraint=models.UniqueConstraint(fields=("analysis", "version"), name="one_run_per_version"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="modelrun",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="5a541069da00ddfa9cb774806843f1473959174e",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_d8091",
                    table="analysis_modelrun",
                    when="BEFORE",
                ),
            ),
        ),
    ]
