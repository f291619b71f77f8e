import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from django.db.backends.postgresql.operations import DatabaseOperations
from hypothesis import settings as hypothesis

import config.celery  # noqa: F401
from config.runtime.servers import PrivateServers
from tests.support.server import Installation

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="A skipped test fails.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--fail-on-skip"):
        report.outcome = "failed"
    return report


def pytest_unconfigure():
    shutil.rmtree(settings.TEST_DATA_DIR, ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it makes the test database."""
    flush = DatabaseOperations.sql_flush

    def flush_past_the_triggers(*arguments, **options):
        return ["SET LOCAL session_replication_role = replica", *flush(*arguments, **options)]

    with PrivateServers(broker=True).running(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(DatabaseOperations, "sql_flush", flush_past_the_triggers)
        yield


@pytest.fixture
def database(transactional_db, settings, tmp_path):
    """With real commits, since jobs, locks and the chains' heads all depend on them."""
    settings.AUDIT_HEADS_DIR = tmp_path / "audit-heads"


@pytest.fixture
def owner(database):
    from tests.support.member import Member

    return Member("owner@example.org")


@pytest.fixture
def study(owner):
    """Twelve patients, small enough to check by eye."""
    from tests.support.member import PATIENTS

    return owner.study_with(PATIENTS)


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("PHASEMARK_SHARED_DIR", Path(__file__).parents[2] / "shared"))
    if not (folder / "reference").is_dir():
        pytest.skip("The reference data is not here. Name its folder in PHASEMARK_SHARED_DIR.")
    return folder


@pytest.fixture(scope="session")
def site():
    """A whole Phasemark, started by its command: PostgreSQL, Redis, Celery workers and the portal."""
    with Installation() as installation, installation.start("serve") as server:
        yield server
