"""The real settings on a scratch data folder, so that tests never touch an installation."""

import atexit
import os
import shutil
import tempfile

os.environ["WELLREAD_DATA_DIR"] = tempfile.mkdtemp(prefix="wellread-test-")
atexit.register(shutil.rmtree, os.environ["WELLREAD_DATA_DIR"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")

from webapp.settings import *  # noqa: E402, F403
from webapp.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # a file, which real workers can share
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
