"""Running `altspot` as a user does, in a home of its own."""

import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import psutil

PATIENCE_SECONDS = 120


class Installation:
    def __init__(self, home, models, **variables):
        self.home = home
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ALTSPOT_", "DJANGO_", "DATABASE_", "CELERY_"))
        }
        self.environment = inherited | {"ALTSPOT_HOME": str(home), "COLUMNS": "200"} | variables
        if models:
            self.environment["ALTSPOT_MODELS"] = str(models)

    def run(self, *arguments):
        with self.running(*arguments) as process:
            out, err = process.communicate(timeout=PATIENCE_SECONDS)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    @contextmanager
    def running(self, *arguments):
        command = [sys.executable, "-m", "auditor", *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=self.environment, text=True, **pipes) as process:
            try:
                yield process
            finally:
                for leftover in self.processes():
                    if leftover.pid == process.pid or process.poll() is None:
                        leftover.kill()

    def python(self, code):
        """Runs code with Django set up on this home, and returns what it prints."""
        start = "import django; django.setup(); from auditor.models import *\n"
        environment = self.environment | {"DJANGO_SETTINGS_MODULE": "auditor.settings"}
        return subprocess.check_output(
            [sys.executable, "-c", start + code], env=environment, text=True
        )

    def rows(self, query):
        with closing(sqlite3.connect(self.home / "altspot.sqlite3", timeout=30)) as database:
            return database.execute(query).fetchall()

    def processes(self):
        """Those started for this home, wherever they now hang in the process tree."""
        return [
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get("ALTSPOT_HOME") == str(self.home)
        ]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.1)
    return result
