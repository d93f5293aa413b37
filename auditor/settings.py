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

AUTH_USER_MODEL = "auditor.User"
TIME_ZONE = "UTC"

MEDIA_ROOT = HOME / "files"
STORAGES = {
    "default": {"BACKEND": "auditor.storage.WholeFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

LEASE_SECONDS = env.float("ALTSPOT_LEASE_SECONDS", 40)
BROKER_FILE = HOME / "broker.sqlite3"
BROKER_URL = env.str("CELERY_BROKER_URL", "")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"auditor": {"level": env.str("ALTSPOT_LOG_LEVEL", "INFO").upper()}},
}

# A wheel carries templates and static files inside the app; a checkout keeps them at the top.
_APP = Path(__file__).parent
ASSETS = _APP if (_APP / "templates").is_dir() else _APP.parent
STATIC_URL = "/static/"
