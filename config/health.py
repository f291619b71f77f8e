"""Whether database, broker and a worker are ready."""

from contextlib import suppress

from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from kombu import Connection
from kombu.exceptions import KombuError
from redis import RedisError

from config.celery import app

BROKER_ERRORS = (KombuError, RedisError, OSError, ValueError)  # the last for a malformed REDIS_URL


def database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        connection.close()
        return False
    return True


def broker_answers() -> bool:
    with suppress(*BROKER_ERRORS), _broker() as broker:
        return bool(broker.ensure_connection(max_retries=0))
    return False


def worker_answers(name: str | None = None) -> bool:
    """The worker of that name, or any."""
    with suppress(*BROKER_ERRORS), _broker() as broker:
        return bool(app.control.ping([name] if name else None, timeout=1, limit=1, connection=broker))
    return False


def _broker() -> Connection:
    return app.connection_for_write(transport_options={"socket_timeout": 2})


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    ready = {"database": database_answers(), "broker": broker_answers()}
    ready["worker"] = ready["broker"] and worker_answers()
    return JsonResponse(ready, status=200 if all(ready.values()) else 503)
