"""An agency's night through the workers of `altspot serve`: 40 sites, 23,000 pages, 30,000 images.

All audits are queued at once, with the rate limit lifted. The sites are served from this process,
which takes some of the same cores. Stages are told apart by sampling processes and audits, so
figures for a night of a few seconds are rough.

usage: python -m benchmarks.night [--share 0.1] [--render auto] [--images DIR] [--samples FILE]
"""

import argparse
import csv
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import night_sites
from spotting.engines import Options
from tests.support.commands import Installation, free_port
from tests.support.servers import serving

SAMPLE_SECONDS = 0.5
PERIODS = 5
QUEUE = """
from auditor.tasks import start_audit
for url in {urls!r}:
    client = Client.objects.create(name=url)
    limits = dict(max_pages=10_000, max_images=10_000, rate=0)
    start_audit(Site.objects.create(client=client, url=url, render={render!r}, **limits))
"""


class Sample(NamedTuple):
    seconds: float
    role: str
    pid: int
    megabytes: float  # resident
    cpu_seconds: float  # since the process began
    stage: str


def role_of(process: psutil.Process) -> str:
    words = process.cmdline()
    if "auditor" not in words:
        return "parser" if "crawler" in " ".join(words) else "browser"
    command = words[words.index("auditor") + 1 :]
    if command[0] != "worker":
        return command[0]
    return command[1] if process.parent().cmdline() == words else f"{command[1]} parent"


def sample(altspot: Installation, server: psutil.Process, seconds: float) -> list[Sample]:
    leases = altspot.rows("select lease from auditor_audit where stage = 'judge' and lease != ''")
    judges = {int(lease.split(":")[-2]) for (lease,) in leases}
    samples = []
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error), process.oneshot():
            if process.status() == psutil.STATUS_ZOMBIE:
                continue
            role, megabytes = role_of(process), process.memory_info().rss / 1e6
            stages = {"crawl": "crawl", "parser": "crawl", "browser": "render", "spot": "read"}
            stage = "judge" if process.pid in judges else stages.get(role, "upkeep")
            cpu = sum(process.cpu_times()[:2])
            samples.append(Sample(round(seconds, 1), role, process.pid, megabytes, cpu, stage))
    return samples


def run_night(altspot: Installation, urls: list[str], render: str) -> list[Sample]:
    command = [sys.executable, "-m", "auditor", "serve", "--port", str(free_port())]
    with psutil.Popen(
        command, env=altspot.environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            if not any("dashboard is at" in line for line in server.stdout):
                sys.exit("altspot did not start.")
            began, samples = time.monotonic(), sample(altspot, server, 0)
            altspot.python(QUEUE.format(urls=urls, render=render))
            while altspot.rows("select 1 from auditor_audit where finished_at is null"):
                time.sleep(SAMPLE_SECONDS)
                samples += sample(altspot, server, time.monotonic() - began)
        finally:
            server.send_signal(signal.SIGINT)
    return samples


def print_costs(samples: list[Sample], pages: int, images: int) -> None:
    spent, so_far = Counter[str](), Counter[int]()
    for one in samples:
        if one.seconds:  # the first samples hold the start-up
            spent[one.stage] += max(0, one.cpu_seconds - so_far[one.pid])
        so_far[one.pid] = one.cpu_seconds
    print("\n| Stage | CPU seconds | CPU ms each |\n|---|---|---|")
    for stage in ("crawl", "render", "read", "judge", "upkeep"):
        count, unit = (images, "image") if stage == "read" else (pages, "page")
        print(f"| {stage} | {spent[stage]:.1f} | {1000 * spent[stage] / count:.1f} per {unit} |")


def print_memory(samples: list[Sample]) -> None:
    peaks: dict[str, list[float]] = defaultdict(lambda: [0.0] * PERIODS)
    for one in samples:
        period = min(PERIODS - 1, int(PERIODS * one.seconds / samples[-1].seconds))
        peaks[one.role][period] = max(peaks[one.role][period], one.megabytes)
    heads = " | ".join(f"to {100 * (n + 1) // PERIODS}%" for n in range(PERIODS))
    print(f"\n| Largest process, MB | {heads} |\n{'|---' * (PERIODS + 1)}|")
    for role, values in sorted(peaks.items()):
        print(f"| {role} | {' | '.join(f'{value:.0f}' if value else '-' for value in values)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=0.1, help="of the whole night")
    parser.add_argument("--render", choices=("auto", "always", "never"), default="auto")
    parser.add_argument("--images", type=Path, help="keeps the drawn images for another run")
    parser.add_argument("--samples", type=Path, help="writes every sample as CSV")
    arguments = parser.parse_args()
    plans = night_sites.plans(arguments.share)
    pages, images = sum(plan.pages for plan in plans), plans[-1].images.stop

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder = arguments.images or scratch / "images"
        night_sites.draw(folder, images)
        origins = [stack.enter_context(serving(night_sites.handler(one, folder))) for one in plans]
        allowed = ",".join(origin.removeprefix("http://") for origin in origins)
        models = Options.from_environment().models
        altspot = Installation(scratch / "home", models, ALTSPOT_ALLOW_HOSTS=allowed)
        samples = run_night(altspot, [f"{origin}/p/0" for origin in origins], arguments.render)

        [(done, pages_read, read, findings)] = altspot.rows(
            "select count(*), sum(pages_read),"
            " (select count(*) from auditor_reading where not reduced),"
            " (select count(*) from auditor_finding) from auditor_audit where state = 'done'"
        )
        database = sum(path.stat().st_size for path in altspot.home.glob("altspot.sqlite3*"))
        [(stored,)] = altspot.rows("select sum(size) from auditor_image")

    if (done, pages_read, read) != (len(plans), pages, images):
        sys.exit(f"Only {done} sites, {pages_read} of {pages} pages, {read} of {images} images.")
    seconds = samples[-1].seconds
    print(f"{done} sites, {pages:,} pages, {images:,} images, {findings:,} findings")
    print(f"{seconds:.0f} s, {images / seconds:.1f} images a second")
    print(f"{database / 1e6:.0f} MB of database, {stored / 1e6:.0f} MB of images")
    print_costs(samples, pages, images)
    print_memory(samples)
    if arguments.samples:
        with arguments.samples.open("w", newline="") as file:
            csv.writer(file).writerows([Sample._fields, *samples])


if __name__ == "__main__":
    main()
