from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


def side_by_side(tasks):
    """Start the tasks together, each on a database connection of its own."""
    start = Barrier(len(tasks))

    def run(task):
        try:
            start.wait()
            return task()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(run, tasks))
