from django.db import migrations

# Doubles and zlib's output do not compress, and PostgreSQL's attempt would take most of an import's time.
STORAGE = """
ALTER TABLE studies_measurement ALTER "values" SET STORAGE EXTERNAL;
ALTER TABLE studies_originalchunk ALTER data SET STORAGE EXTERNAL;
ALTER TABLE studies_uploadchunk ALTER data SET STORAGE EXTERNAL;
"""

# For people who query the database. It shows what was imported; corrections are in studies_amendment.
VIEW = """
CREATE VIEW imported_values AS
SELECT marker.study_id, measurement.run_id, reading.id AS reading_id, sample.code AS sample, marker.name AS marker,
       reading.replicate, nullif(cell.value, 'NaN') AS value, marker.unit,
       (ARRAY['measured', 'below_limit', 'above_limit', 'not_detected', 'failed', 'missing'])[cell.qualifier + 1]
           AS qualifier
FROM studies_measurement measurement
JOIN studies_marker marker ON marker.id = measurement.marker_id
CROSS JOIN LATERAL unnest(measurement."values", measurement.qualifiers) WITH ORDINALITY AS cell(value, qualifier, place)
JOIN studies_reading reading ON reading.run_id = measurement.run_id AND reading.position = cell.place - 1
JOIN studies_sample sample ON sample.id = reading.sample_id
"""


class Migration(migrations.Migration):
    dependencies = [("studies", "0001_initial")]
    operations = [
        migrations.RunSQL(STORAGE, migrations.RunSQL.noop),
        migrations.RunSQL(VIEW, "DROP VIEW imported_values"),
    ]
