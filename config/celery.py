import warnings

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.utils.module_loading import import_string
from kombu.transport.redis import QoS

app = Celery("phasemark", include=["jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
# As root, Celery advises an option that `phasemark` lacks. Its worry is pickled messages, and ours are one JSON number.
warnings.filterwarnings("ignore", category=SecurityWarning)
# Giving messages back to a Redis that has died would crash the worker. The sweeper publishes them again anyway.
QoS.restore_at_shutdown = False


@signals.worker_init.connect
def import_handlers(**_: object) -> None:
    """Once, before the fork, so that no job waits for the statistics libraries to load."""
    for path in settings.JOB_HANDLERS.values():
        import_string(path)
