import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="altspot-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["ALTSPOT_HOME"] = _home

from auditor.settings import *  # noqa: E402, F403
from auditor.settings import DATABASES, HOME  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in use: the pipeline reaches the database from several threads.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
