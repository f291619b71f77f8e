"""Whether database, broker and a worker are ready."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from kombu.exceptions import KombuError
from redis import RedisError

from config.celery import app


def readiness() -> dict[str, bool]:
    ready = {"database": False, "broker": False, "worker": False}
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        ready["database"] = True
    except DatabaseError:
        connection.close()
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            ready["broker"] = True
            ready["worker"] = bool(app.control.ping(timeout=1, limit=1, connection=broker))
    except (KombuError, RedisError, OSError):
        pass
    return ready


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    ready = readiness()
    return JsonResponse(ready, status=200 if all(ready.values()) else 503)
