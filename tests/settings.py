"""The product's settings, on private servers in a folder of the test run's own."""

import os
import tempfile

TEST_DATA_DIR = os.environ["PHASEMARK_DATA_DIR"] = tempfile.mkdtemp(prefix="phasemark-tests-")
os.environ["PHASEMARK_SECRET_KEY"] = "only for tests"
for name in ("DATABASE_URL", "REDIS_URL", "PHASEMARK_URL"):
    os.environ.pop(name, None)  # tests must never reach somebody's real servers

from config.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = ["testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # the real one is slow on purpose
