"""Time and peak memory of each export format on one large audit.

    python -m benchmarks.exports [--rows 100000] [--findings 5000] [--keep DIR]

Each format is written by a fresh process, whose peak resident size includes Python and Django.
For the PDF, Chromium's memory is not counted. The data goes into a scratch SQLite file.
"""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

BUDGET_MEGABYTES = 500


def prepare(rows: int, findings: int) -> tuple[int, int, list[str]]:
    from auditor.cli.database import migrated
    from auditor.reports.edits import edits
    from auditor.reports.formats import FORMATS
    from benchmarks.portfolio_data import LARGEST_SHARE, fill

    with migrated():
        audit = fill(2, round(rows / LARGEST_SHARE), round(findings / LARGEST_SHARE))
        audit.findings.update(status="open", proposal="Summer sale: 40% off all fresh bread")
        # A rule whose fix is a new file would fold all of an image's places into one row.
        audit.findings.update(rule="text-not-in-alt")
        return audit.pk, sum(1 for _ in edits(audit)), list(FORMATS)


def measure(audit_id: int, name: str, path: Path) -> tuple[float, float]:
    from auditor.models import Audit
    from auditor.reports.formats import FORMATS

    began = time.perf_counter()
    with path.open("wb") as file:
        FORMATS[name].write(Audit.objects.get(pk=audit_id), file)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - began, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main() -> int:
    import django

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--findings", type=int, default=5000)
    parser.add_argument("--keep", type=Path, help="a folder to leave the files in")
    asked = parser.parse_args()
    spawn, peaks = multiprocessing.get_context("spawn"), []
    with tempfile.TemporaryDirectory(prefix="altspot-benchmark-") as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(ALTSPOT_HOME=home, DJANGO_SETTINGS_MODULE="auditor.settings")
        with ProcessPoolExecutor(1, spawn, django.setup, max_tasks_per_child=1) as pool:
            audit_id, rows, names = pool.submit(prepare, asked.rows, asked.findings).result()
            print(f"{rows:,} rows\n\n| Format | Seconds | Peak, MB | File, MB |\n|---|--:|--:|--:|")
            for name in names:
                path = (asked.keep or Path(home)) / f"export.{name}"
                seconds, peak = pool.submit(measure, audit_id, name, path).result()
                print(f"| {name} | {seconds:.1f} | {peak:.0f} | {path.stat().st_size / 1e6:.1f} |")
                peaks.append(peak)
    return 1 if max(peaks) > BUDGET_MEGABYTES else 0


if __name__ == "__main__":
    sys.exit(main())
