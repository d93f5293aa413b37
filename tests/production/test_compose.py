import json
import os
import shutil
import subprocess

import pytest

from tests.production.systems import COMPOSE_FILE

PASSWORDS = {"POSTGRES_PASSWORD": "barley", "REDIS_PASSWORD": "sesame"}


@pytest.fixture
def configure(tmp_path):
    """Runs `docker compose config`, which needs no engine, on a copy that has no .env beside it."""
    for compose in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(compose[0]):
            asked = subprocess.run([*compose, "version"], capture_output=True)
            if asked.stdout.startswith(b"Docker Compose"):  # the old one in Python says otherwise
                break
    else:
        pytest.skip("needs Docker Compose 2.24 or later")
    shutil.copy(COMPOSE_FILE, tmp_path)
    command = [*compose, "--profile", "gpu", "config", "--format", "json"]
    inherited = {name: os.environ[name] for name in ("PATH", "HOME")}
    return lambda variables: subprocess.run(
        command, cwd=tmp_path, env=inherited | variables, capture_output=True, text=True
    )


@pytest.mark.parametrize("left_out", PASSWORDS)
def test_there_is_no_default_password(configure, left_out):
    refused = configure(PASSWORDS | {left_out: ""})

    assert (refused.returncode != 0, left_out in refused.stderr) == (True, True)


def test_every_service_is_checked_and_only_the_dashboard_is_published(configure):
    services = json.loads(configure(PASSWORDS).stdout)["services"]

    assert set(services) == {"web", "crawl", "spot", "spot-gpu", "tick", "postgres", "redis"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    published = [
        (name, port["host_ip"]) for name in services for port in services[name].get("ports", ())
    ]
    assert published == [("web", "127.0.0.1")]
