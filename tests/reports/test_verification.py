"""Someone with the database's password alters something. Verification must name it."""

import pytest
from django.db import connection, transaction

from audit.models import Event
from reports.verification import verify_everything
from tests.support.member import CANCER, Member


def tamper(statement):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        cursor.execute(statement)
        assert cursor.rowcount


@pytest.fixture
def busy_study(study):
    Member("viewer@example.org").joining(study, "viewer")
    study.post("members/", email="new@example.org", role="lab")
    study.post("corrections/", sample="P01", column="crp", value="<0.5", reason="Mistyped")
    run = study.analyse("roc", **CANCER)
    study.post(f"analyses/{run['id']}/report/", show="this")
    study.post("exclusions/", sample="P02", reason="Haemolysed")
    assert verify_everything().findings == []
    return study


CRP = "marker_id = (SELECT id FROM studies_marker WHERE name = 'crp')"
NEWEST = "id = (SELECT max(id) FROM audit_event)"


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        (
            f'UPDATE studies_measurement SET "values"[3] = 3.0000000000000004 WHERE {CRP}',
            "(crp in table.csv) was altered",
        ),
        (f"UPDATE studies_measurement SET qualifiers[1] = NULL WHERE {CRP}", "(crp in table.csv) was altered"),
        (f"DELETE FROM studies_measurement WHERE {CRP}", "was removed; it was stored by event 4 (Imported table.csv)"),
        (
            """UPDATE studies_observation SET "values"[1] = 'cancer' WHERE "values"[1] = 'benign'""",
            "(diagnosis in table",
        ),
        ("UPDATE studies_reading SET sample_id = sample_id + 1 WHERE position = 0", "table of readings of run"),
        ("UPDATE studies_sample SET code = 'P99' WHERE code = 'P01'", "table of samples of run"),
        ("UPDATE studies_subject SET cohort_id = (SELECT min(id) FROM studies_cohort)", "table of subjects of run"),
        ("UPDATE studies_originalchunk SET data = 'x'", "original file of run"),
        ("UPDATE studies_marker SET unit = 'g/L' WHERE name = 'crp'", "(crp) was altered"),
        ("UPDATE studies_cohort SET design = 'consecutive' WHERE name = 'first'", "(first) was altered"),
        ("UPDATE studies_amendment SET value = 9 WHERE kind = 'correction'", "from 1 to <0.5) was altered"),
        ("DELETE FROM studies_amendment WHERE kind = 'exclusion'", "(Excluded sample P02)"),
        ("UPDATE studies_membership SET role = 'owner'", "(viewer@example.org as owner) was altered"),
        (
            "INSERT INTO studies_cohort (study_id, name, purpose, design) "
            "SELECT id, 'extra', '', '' FROM studies_study",
            "(extra) has no event",
        ),
        ("UPDATE analysis_result SET raw = replace(raw, '0.85', '0.95')", "version 1) was altered"),
        ("UPDATE analysis_result SET blocks = 'not json'", "version 1) was altered"),
        ("DELETE FROM analysis_result", "was removed; it was stored by event 9"),
        ("UPDATE jobs_job SET status = 'failed' WHERE handler = 'analysis'", "was removed; it was stored by event 9"),
        ("UPDATE jobs_job SET requested_at = now() WHERE handler = 'analysis'", "modelrun"),
        ("UPDATE analysis_snapshot SET last_amendment = 0", "snapshot"),
        ("UPDATE analysis_modelrun SET parameters = replace(parameters, 'higher', 'lower')", "modelrun"),
        ("UPDATE analysis_reportchoice SET run_id = NULL", "reportchoice"),
        ("UPDATE audit_event SET reason = 'Other' WHERE reason = 'Mistyped'", "event 7 (Corrected crp of sample P01"),
        ("UPDATE audit_event SET actor = 'someone else' WHERE reason = 'Mistyped'", "event 7 (Corrected crp"),
        ("DELETE FROM audit_event WHERE action = 'file.uploaded'", "event 2 was removed"),
        (f"DELETE FROM audit_event WHERE {NEWEST}", "event 11 was removed from the end"),
        ("DELETE FROM audit_event WHERE chain = 'accounts'", "Accounts: events 1 to 4 were removed from the end"),
    ],
)
def test_verification_names_what_was_altered(busy_study, statement, named):
    tamper(statement)
    assert named in "\n".join(verify_everything().findings)


def test_later_events_do_not_cover_a_removed_one(busy_study):
    tamper(f"DELETE FROM audit_event WHERE {NEWEST}")
    tamper("DELETE FROM studies_amendment WHERE kind = 'exclusion'")
    busy_study.post("exclusions/", sample="P03", reason="Haemolysed")
    assert "event 11 is not the one first written" in busy_study.get("verification/")["findings"][0]


def test_a_chain_rewritten_with_valid_hashes_is_noticed(busy_study):
    event = Event.objects.order_by("pk").last()
    event.reason = "Another reason"
    event.payload_hash = event.hash_of_payload()
    tamper(
        f"UPDATE audit_event SET reason = '{event.reason}', payload_hash = '{event.payload_hash}', "
        f"hash = '{event.hash_of_link()}' WHERE {NEWEST}"
    )
    [finding] = verify_everything().findings
    assert "the chain was rewritten" in finding


def test_losing_the_heads_is_itself_a_finding(busy_study, settings, tmp_path):
    settings.AUDIT_HEADS_DIR = tmp_path / "elsewhere"
    assert "no record of this chain" in verify_everything().findings[0]
