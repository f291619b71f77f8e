import hashlib
from datetime import UTC, datetime
from functools import partial

import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction

from audit import trail
from audit.hashing import digest
from audit.models import Event
from reports.verification import verify_everything
from studies.models import Amendment, Marker, Sample, Study
from studies.services.amendments import correct_result
from tests.support.concurrency import side_by_side
from tests.support.member import CANCER

APPEND_ONLY = [
    *("audit_event", "studies_subject", "studies_sample", "studies_run", "studies_reading", "studies_measurement"),
    *("studies_observation", "studies_originalchunk", "studies_amendment", "analysis_analysis", "analysis_snapshot"),
    *("analysis_modelrun", "analysis_result"),
]


def test_the_canonical_form_is_fixed():
    # Every stored hash depends on this spelling.
    text = b'[{"a":1.5,"b":"\\u00b5g"},null,"2027-01-02T03:04:05.000000+00:00"]'
    content = [{"b": "µg", "a": 1.5}, None, datetime(2027, 1, 2, 3, 4, 5, tzinfo=UTC)]
    assert digest(content) == hashlib.sha256(text).hexdigest()


def test_the_database_refuses_to_change_scientific_data(study):
    study.result("roc", **CANCER)
    keys = {model._meta.db_table: model._meta.fields[-1].column for model in apps.get_models()}
    for table in APPEND_ONLY:
        column = connection.ops.quote_name(keys[table])
        for statement in (
            f"UPDATE {table} SET {column} = {column}",
            f"DELETE FROM {table}",
            f"TRUNCATE {table} CASCADE",
        ):
            with pytest.raises(DatabaseError, match="never changed or removed"), connection.cursor() as cursor:
                cursor.execute(statement)


def test_a_correction_is_recorded_with_who_what_and_why(study):
    study.post("corrections/", sample="P01", column="crp", value="1.5", reason="Mistyped")
    event = study.get("audit/")["results"][0]
    assert {name: event[name] for name in ("actor", "summary", "before", "after", "reason")} == {
        "actor": "owner@example.org",
        "summary": "Corrected crp of sample P01 from 1 to 1.5",
        "before": {"value": "1"},
        "after": {"value": "1.5"},
        "reason": "Mistyped",
    }
    assert event["time"].endswith("Z")
    assert [item["sequence"] for item in study.get("audit/", search="mistyped")["results"]] == [event["sequence"]]


def test_a_write_whose_event_fails_is_rolled_back(study, monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError

    monkeypatch.setattr(Event, "save", fail)
    with pytest.raises(RuntimeError):
        study.post("corrections/", sample="P01", column="crp", value="1.5", reason="Mistyped")
    with pytest.raises(RuntimeError):
        study.client.new_study()
    assert (Amendment.objects.count(), Study.objects.count()) == (0, 1)


def test_an_event_that_is_rolled_back_leaves_no_head_behind(study):
    with transaction.atomic():
        trail.record(Study.objects.get().chain, actor="someone", action="test", summary="Never happened")
        transaction.set_rollback(True)
    assert verify_everything().findings == []


def test_writers_at_the_same_moment_make_one_unbroken_chain(study, owner):
    def correct(sample):
        for value in range(100, 105):
            correct_result(actor=owner.user, sample=sample, marker=marker, value=str(value), reason="Rerun")

    marker = Marker.objects.get(name="crp")
    side_by_side([partial(correct, sample) for sample in Sample.objects.all()[:8]])
    assert Amendment.objects.count() == 40
    assert verify_everything().findings == []
