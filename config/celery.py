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
# A message still owed to a Redis that has died crashes the worker, whether it is acknowledged or given back.
# The sweeper replaces lost messages, so a worker takes one only when it is free, and acknowledges it at once.
app.conf.update(task_annotations={"*": {"acks_late": False}}, worker_disable_prefetch=True)
QoS.restore_at_shutdown = False


@signals.worker_init.connect
def import_handlers(**_: object) -> None:
    """Once, before the fork, so that no job waits for the statistics libraries to load."""
    for path in settings.JOB_HANDLERS.values():
        import_string(path)
