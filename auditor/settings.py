"""Django's settings, read from the environment. docs/settings.md lists the variables."""

from pathlib import Path
from urllib.parse import urlsplit

import environ

from auditor.home import open_home, secret_key

env = environ.Env()

HOME = open_home()
SECRET_KEY = env.str("ALTSPOT_SECRET_KEY", "") or secret_key(HOME)
ALLOW_HOSTS = env.list("ALTSPOT_ALLOW_HOSTS", default=[])

PUBLIC_URL = env.str("ALTSPOT_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
    "django.contrib.staticfiles",
    "auditor",
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "altspot.sqlite3",
        "OPTIONS": {
            # A transaction that takes the write lock later cannot wait for it, and fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }
}

MEDIA_ROOT = HOME / "files"
TIME_ZONE = "UTC"

# A wheel carries templates and static files inside the app; a checkout keeps them at the top.
_APP = Path(__file__).parent
ASSETS = _APP if (_APP / "templates").is_dir() else _APP.parent
