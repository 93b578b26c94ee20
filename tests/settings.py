"""The site's own settings, on a data folder that lasts as long as the test run."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

os.environ["SOWSIGHT_DATA"] = tempfile.mkdtemp(prefix="sowsight-test-")
atexit.register(shutil.rmtree, os.environ["SOWSIGHT_DATA"], ignore_errors=True)
if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and (redis := os.environ.get("REDIS_URL")):
    # Or one test's workers would take another's jobs.
    os.environ["REDIS_URL"] = urlsplit(redis)._replace(path=f"/{worker.removeprefix('gw')}").geturl()

from webapp.settings import *  # noqa: E402, F403
from webapp.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that threads meet the same locks as in use.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
