from celery import shared_task

from jobs.attempt import run_job
from jobs.lifecycle import TASK_NAME

shared_task(name=TASK_NAME)(run_job)
