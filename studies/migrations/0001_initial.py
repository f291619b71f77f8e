import django.contrib.postgres.fields
import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models

import audit.hashing
import audit.storage
import studies.models.study


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Marker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("analyte", models.CharField(blank=True, help_text="What the assay measures.", max_length=200)),
                ("unit", models.CharField(blank=True, help_text="A label: no value is converted.", max_length=50)),
                (
                    "scale",
                    models.CharField(
                        choices=[("linear", "Linear"), ("log2", "log2"), ("cq", "Cq")],
                        default="linear",
                        help_text="On the Cq scale, “not detected” is the high end.",
                        max_length=16,
                    ),
                ),
                (
                    "lower_limit",
                    models.FloatField(blank=True, help_text="The limit meant by a result such as “<LOD”.", null=True),
                ),
                ("upper_limit", models.FloatField(blank=True, help_text="For Cq, the last cycle.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "biomarker_type",
                    models.CharField(
                        choices=[
                            ("screening", "Screening"),
                            ("diagnostic", "Diagnostic"),
                            ("prognostic", "Prognostic"),
                            ("predictive", "Predictive"),
                            ("monitoring", "Monitoring"),
                            ("risk", "Risk"),
                            ("response", "Response"),
                        ],
                        default="diagnostic",
                        max_length=16,
                    ),
                ),
                (
                    "condition",
                    models.CharField(blank=True, help_text="What the test should detect or predict.", max_length=200),
                ),
                ("population", models.CharField(blank=True, help_text="Who will be tested.", max_length=500)),
                ("specimen", models.CharField(blank=True, help_text="Such as plasma or urine.", max_length=200)),
                (
                    "intended_use",
                    models.TextField(blank=True, help_text="The decision that a result will inform.", max_length=2000),
                ),
                (
                    "reference_standard",
                    models.CharField(blank=True, help_text="How the true diagnosis was made.", max_length=500),
                ),
                (
                    "description",
                    models.TextField(blank=True, help_text="Background, and credit for the data.", max_length=5000),
                ),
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
                        default="discovery",
                        max_length=32,
                    ),
                ),
                (
                    "chain",
                    models.CharField(
                        default=studies.models.study.new_chain, editable=False, max_length=64, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file_name", models.CharField(max_length=255)),
                ("file_size", models.PositiveBigIntegerField()),
                ("file_hash", models.CharField(max_length=64)),
                ("mapping", audit.storage.ExactJSONField()),
                ("instrument", models.CharField(blank=True, max_length=200)),
                ("lot", models.CharField(blank=True, max_length=200)),
                ("operator", models.CharField(blank=True, max_length=200)),
                ("measured_at", models.DateTimeField(null=True)),
                ("n_readings", models.PositiveIntegerField()),
                ("n_values", models.PositiveBigIntegerField()),
                ("imported_at", models.DateTimeField(auto_now_add=True)),
                (
                    "imported_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OriginalChunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.BinaryField()),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="chunks", to="studies.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("values", django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=None)),
                (
                    "qualifiers",
                    django.contrib.postgres.fields.ArrayField(base_field=models.SmallIntegerField(), size=None),
                ),
                ("n_values", models.PositiveIntegerField()),
                ("hash", models.CharField(max_length=64)),
                (
                    "marker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="measurements", to="studies.marker"
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="measurements",
                        to="studies.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.TextField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("specimen", "Specimen"),
                            ("blank", "Blank"),
                            ("calibrator", "Calibrator"),
                            ("quality_control", "Quality control"),
                        ],
                        max_length=16,
                    ),
                ),
                ("visit", models.TextField(blank=True)),
                ("collected_at", models.DateTimeField(null=True)),
                ("stands_in", models.BooleanField(default=False)),
                (
                    "first_run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="new_samples", to="studies.run"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="samples",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("line", models.PositiveIntegerField()),
                ("replicate", models.TextField(blank=True)),
                ("plate", models.TextField(blank=True)),
                ("well", models.TextField(blank=True)),
                ("dilution", models.FloatField(null=True)),
                ("nominal", models.FloatField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="readings",
                        to="studies.run",
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="readings", to="studies.sample"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("analyst", "Analyst"),
                            ("lab", "Lab"),
                            ("reviewer", "Reviewer"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="memberships", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="marker",
            name="study",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="markers", to="studies.study"
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("email", models.EmailField(max_length=254)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("analyst", "Analyst"),
                            ("lab", "Lab"),
                            ("reviewer", "Reviewer"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=16,
                    ),
                ),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "invited_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="invitations", to="studies.study"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Cohort",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "purpose",
                    models.CharField(
                        choices=[("development", "Development"), ("validation", "Validation")],
                        default="development",
                        max_length=16,
                    ),
                ),
                (
                    "design",
                    models.CharField(
                        choices=[("case_control", "Case-control"), ("consecutive", "Consecutive")],
                        default="case_control",
                        help_text="Only in a consecutive cohort is the share of cases taken for a prevalence.",
                        max_length=16,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="cohorts", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Subject",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.TextField()),
                (
                    "cohort",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="subjects", to="studies.cohort"
                    ),
                ),
                (
                    "first_run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="new_subjects", to="studies.run"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="subjects",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="sample",
            name="subject",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="samples", to="studies.subject"
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file_name", models.CharField(max_length=255)),
                ("file_size", models.PositiveBigIntegerField()),
                ("file_hash", models.CharField(max_length=64)),
                ("uploaded_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uploads", to="studies.study"
                    ),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, primary_key=True, serialize=False, to="jobs.job"
                    ),
                ),
                ("file_name", models.CharField(max_length=255)),
                ("mapping", models.JSONField()),
                (
                    "run",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="studies.run"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="studies.study"
                    ),
                ),
                (
                    "upload",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="started_import",
                        to="studies.upload",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadChunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.BinaryField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="chunks", to="studies.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Variable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "role",
                    models.CharField(
                        choices=[("clinical", "Clinical"), ("outcome", "Outcome"), ("cohort", "Cohort")],
                        default="clinical",
                        max_length=16,
                    ),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("continuous", "Continuous"),
                            ("discrete", "Discrete"),
                            ("binary", "Binary"),
                            ("nominal", "Nominal"),
                            ("ordinal", "Ordinal"),
                        ],
                        help_text="Models treat a nominal variable's numbers as levels.",
                        max_length=16,
                    ),
                ),
                (
                    "belongs_to",
                    models.CharField(
                        choices=[("sample", "Sample"), ("subject", "Subject")],
                        help_text="A subject's value holds for all of their samples.",
                        max_length=16,
                    ),
                ),
                ("ignore_case", models.BooleanField(default=True, help_text="Read “Case” and “case” as one level.")),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="variables",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Observation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "values",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(null=True), size=None),
                ),
                ("salt", models.CharField(default=audit.hashing.new_salt, max_length=32)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="observations", to="studies.run"
                    ),
                ),
                (
                    "variable",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="observations", to="studies.variable"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Amendment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("correction", "Correction"),
                            ("exclusion", "Exclusion"),
                            ("reinstatement", "Reinstatement"),
                            ("redefinition", "Redefinition"),
                        ],
                        max_length=16,
                    ),
                ),
                ("value", models.FloatField(null=True)),
                (
                    "qualifier",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Measured"),
                            (1, "Below limit"),
                            (2, "Above limit"),
                            (3, "Not detected"),
                            (4, "Failed"),
                            (5, "Missing"),
                        ],
                        null=True,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("summary", models.TextField()),
                ("reason", models.TextField(max_length=2000)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("salt", models.CharField(default=audit.hashing.new_salt, max_length=32)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "cohort",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="studies.cohort",
                    ),
                ),
                (
                    "marker",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="studies.marker"
                    ),
                ),
                (
                    "reading",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="studies.reading",
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="studies.sample"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="amendments", to="studies.study"
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="studies.subject"
                    ),
                ),
                (
                    "variable",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="studies.variable"
                    ),
                ),
            ],
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="originalchunk",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="e2f91190f1562cc245c040d45896ccb1f987733a",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_732d3",
                    table="studies_originalchunk",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="measurement",
            constraint=models.UniqueConstraint(fields=("run", "marker"), name="one_measurement_per_marker"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="measurement",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="71320134221c0f8bd1e691640f3419f88014b6a8",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_e5eb5",
                    table="studies_measurement",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="reading",
            constraint=models.UniqueConstraint(fields=("run", "position"), name="one_reading_per_position"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="reading",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="bb2968eda6ffc62fd39091ad98c412c7f6c61705",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_549c4",
                    table="studies_reading",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="run",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="e5147786a65ac2e09470dae0f531c70b7f15e7b0",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_ce7f1",
                    table="studies_run",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="one_role_per_member"),
        ),
        migrations.AddConstraint(
            model_name="marker",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_marker_per_name"),
        ),
        migrations.AddConstraint(
            model_name="cohort",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_cohort_per_name"),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=models.UniqueConstraint(fields=("study", "code"), name="one_subject_per_code"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="subject",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="c71e015a177faa48a7df416d731a92332050cd6b",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_96ed0",
                    table="studies_subject",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="sample",
            constraint=models.UniqueConstraint(fields=("study", "code"), name="one_sample_per_code"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="sample",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="ce34d506e0495184c44213b3d95e7b8d6324326c",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_79d2e",
                    table="studies_sample",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="variable",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_variable_per_name"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="observation",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="ca0bb7a9c6a15cf61d3cbce9c0d39a046a0b4857",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_a3506",
                    table="studies_observation",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="amendment",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'Rows of % are never changed or removed', TG_TABLE_NAME;",
                    hash="4b97431a0d7b4ea24bd98059acaf117ee7f44d46",
                    level="STATEMENT",
                    operation="UPDATE OR DELETE OR TRUNCATE",
                    pgid="pgtrigger_append_only_65aa2",
                    table="studies_amendment",
                    when="BEFORE",
                ),
            ),
        ),
    ]
