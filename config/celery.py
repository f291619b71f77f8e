import warnings

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.utils.module_loading import import_string

app = Celery("phasemark", include=["jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
# As root, Celery advises an option that `phasemark` lacks. Its worry is pickled messages, and ours are one JSON number.
warnings.filterwarnings("ignore", category=SecurityWarning)


@signals.worker_init.connect
def import_handlers(**_: object) -> None:
    """Once, before the fork, so that no job waits for the statistics libraries to load."""
    for path in settings.JOB_HANDLERS.values():
        import_string(path)
