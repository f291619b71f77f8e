from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

import config.celery  # noqa: F401 - makes ours the app through which jobs are published

application = get_wsgi_application()
get_resolver().url_patterns  # noqa: B018 - imports every view now, and not during a user's first click
