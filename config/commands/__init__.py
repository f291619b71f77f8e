"""What the subcommands do. Models can be imported only once Django is set up, so they import them late."""

from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor

from config.runtime import CannotStart
from config.runtime.servers import PrivateServers


@contextmanager
def database(*, broker: bool = False, migrated: bool = True) -> Iterator[PrivateServers]:
    with PrivateServers(broker=broker).running() as servers:
        django.setup()
        import config.celery  # noqa: F401 - makes ours the app through which jobs are published

        try:
            connection.ensure_connection()
        except (OperationalError, ImproperlyConfigured) as error:
            raise CannotStart(f"The database cannot be reached. Check DATABASE_URL.\n{error}") from error
        try:
            if migrated:
                _migrate()
            yield servers
        except MigrationSchemaMissing as error:
            raise CannotStart("The user in DATABASE_URL may not make tables. Make it the database's owner.") from error
        except ValidationError as error:
            raise CannotStart(" ".join(error.messages)) from error
        finally:
            connection.close()


def _migrate() -> None:
    """One at a time, since containers start together. The lock goes with the connection if we die."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('migrate'))")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        cursor.execute("SELECT pg_advisory_unlock(hashtext('migrate'))")
