"""Times every page and API list on a large portfolio, and on one with a tenth of its content.

    python -m benchmarks.dashboard [--clients 40] [--uses 1000000] [--findings 100000]

Both have the same clients. The pages shown are those of the largest site, which holds a quarter of
everything. Routes come from tests/web/routes.py; a time is the median through Django's whole
stack, without a socket. The data goes into scratch SQLite files.
"""

import argparse
import logging
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

BUDGET_MILLISECONDS = 200
MOST_GROWTH = 2

# Further query strings for a route: its searches, filters and last page.
VARIANTS = {
    "portfolio": ["q=client+1", "sort=serious"],
    "pages": ["q=page+1", "show=skipped", "page=999999"],
    "findings": [
        "severity=high",
        "status=fixed",
        "decision=undecided",
        "q=summer",
        "url=https://client-0.example/pages/0",
        "page=999999",
    ],
    "gallery": ["show=text", "url=https://client-0.example/pages/0", "page=999999"],
    "search": ["q=555+0007", "q=summer"],
    "api:sites": ["q=client+1"],
    "api:pages": ["read=false", "page=5"],
    "api:images": ["read=false"],
    "api:findings": [
        "severity=high",
        "decision=undecided",
        "q=summer",
        "url=https://client-0.example/pages/0",
        "page=10&page_size=200",
    ],
}


def measure(clients: int, uses: int, findings: int, repeats: int) -> dict[str, tuple[float, int]]:
    """Milliseconds and queries for each page. It sets Django up, so give it its own process."""
    import django

    with tempfile.TemporaryDirectory(prefix="altspot-benchmark-") as home:
        for name in ("DATABASE_URL", "CELERY_BROKER_URL", "ALTSPOT_URL", "EMAIL_URL"):
            os.environ.pop(name, None)
        os.environ.update(ALTSPOT_HOME=home, DJANGO_SETTINGS_MODULE="auditor.settings")
        django.setup()
        logging.getLogger("django.request").setLevel(logging.ERROR)  # some routes take no GET
        from auditor.cli.database import migrated
        from benchmarks.portfolio_data import fill

        with migrated():
            return _time_routes(fill(clients, uses, findings), repeats)


def _time_routes(audit, repeats: int) -> dict[str, tuple[float, int]]:
    from django.db import connection
    from django.test import Client as Browser
    from django.test.utils import CaptureQueriesContext

    from auditor.models import Client
    from tests.support.people import person
    from tests.web import routes

    administrator, staff = person(), person("staff", *Client.objects.all())
    results = {}
    for name, address in routes.addresses(audit).items():
        user = administrator if routes.ROUTES[name] is routes.Who.ADMINISTRATORS else staff
        browser = Browser(headers={"host": "localhost", **routes.headers(user)})
        browser.force_login(user)
        for query in ("", *(f"?{variant}" for variant in VARIANTS.get(name, ()))):
            response = browser.get(address + query)
            is_download = "attachment" in response.get("Content-Disposition", "")
            if response.status_code != 200 or is_download:
                continue
            with CaptureQueriesContext(connection) as queries:
                browser.get(address + query)
            count, seconds = len(queries), []
            for _ in range(repeats):
                began = time.perf_counter()
                browser.get(address + query).getvalue()
                seconds.append(time.perf_counter() - began)
            results[name + query] = (statistics.median(seconds) * 1000, count)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clients", type=int, default=40)
    parser.add_argument("--uses", type=int, default=1_000_000)
    parser.add_argument("--findings", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=9)
    asked = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        small, large = [
            pool.submit(
                measure, asked.clients, asked.uses // part, asked.findings // part, asked.repeats
            ).result()
            for part in (10, 1)
        ]
    print("| Route | Tenth, ms | Full, ms | Growth | Queries | Misses |\n|---|--:|--:|--:|--:|---|")
    missed = 0
    for name, (took, queries) in large.items():
        took_before, queries_before = small[name]
        checks = {
            "budget": took > BUDGET_MILLISECONDS,
            "growth": took > MOST_GROWTH * took_before,
            "queries": queries > queries_before,
        }
        misses = ", ".join(check for check, failed in checks.items() if failed)
        missed += bool(misses)
        print(
            f"| `{name}` | {took_before:.1f} | {took:.1f} | {took / took_before:.2f} "
            f"| {queries_before}, {queries} | {misses} |"
        )
    print(f"\n{len(large) - missed} of {len(large)} meet every target.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
