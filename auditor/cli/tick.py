"""`altspot tick`: the clock alone."""

import argparse
import time

from django.utils import timezone

from auditor.cli.supervisor import end_with_supervisor
from auditor.heartbeat import beat
from auditor.tick import TICK_SECONDS, tick


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--once", action="store_true", help="tick once and end")


def run(arguments: argparse.Namespace) -> int:
    end_with_supervisor()
    while True:
        tick(timezone.now())
        beat()
        if arguments.once:
            return 0
        time.sleep(TICK_SECONDS)
