import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from auditor.models import Image, Reading
from auditor.models.work import State
from auditor.pipeline.starting import queue_audit, stop
from tests.production.systems import COMPOSE_FILE
from tests.support.audits import make_site
from tests.support.commands import Installation, free_port


@pytest.mark.django_db
@pytest.mark.parametrize(("token", "given"), [("", "Bearer "), ("sesame", "Bearer barley")])
def test_metrics_are_hidden_without_the_token(client, settings, token, given):
    settings.METRICS_TOKEN = token

    assert client.get("/metrics", headers={"Authorization": given}).status_code == 404


@pytest.mark.django_db
def test_metrics_give_the_queue_the_pace_and_the_failures(client, settings):
    settings.METRICS_TOKEN = "sesame"
    waiting, failed = (queue_audit(make_site(f"https://{name}.example/")) for name in "ab")
    stop(failed, State.FAILED, "No page was found.")
    waiting.files.create(url="https://a.example/offer.png")
    for number, age in enumerate((1, 2, 3, 60)):
        image = Image.objects.create(digest=str(number), size=1)
        Reading.objects.create(image=image, created_at=timezone.now() - timedelta(minutes=age))

    text = client.get("/metrics", headers={"Authorization": "Bearer sesame"}).text

    figures = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert figures["altspot_queue_depth", "audit", "waiting"] == 1
    assert figures["altspot_queue_depth", "imagefile", "waiting"] == 1
    assert figures["altspot_images_per_second",] == 3 / 300
    assert figures["altspot_audits_last_day", "failed"] == 1


def test_djangos_deployment_check_is_clean_behind_tls(tmp_path):
    altspot = Installation(tmp_path, None, ALTSPOT_URL="https://audits.example")
    command = [sys.executable, COMPOSE_FILE.with_name("manage.py"), "check", "--deploy"]

    said = subprocess.check_output(command, env=altspot.environment, text=True)

    assert "no issues (0 silenced)" in said


def test_the_doctor_names_each_fault_and_goes_on(tmp_path, models_folder):
    altspot = Installation(
        tmp_path,
        models_folder,
        DATABASE_URL=f"postgres://altspot:sesame@127.0.0.1:{free_port()}/altspot",
        CELERY_BROKER_URL=f"redis://:sesame@127.0.0.1:{free_port()}/0",
        ALTSPOT_CHROMIUM="/no/such/browser",
    )

    done = altspot.run("doctor")

    verdicts = {line.split()[1]: line.split()[0] for line in done.stdout.splitlines()}
    assert {name for name in verdicts if verdicts[name] == "FAULT"} - {"home"} == {
        *("database", "broker", "browser")
    }
    assert (done.returncode, verdicts["reading"], verdicts["storage"]) == (1, "ok", "ok")
    assert "sesame" not in done.stdout + done.stderr
