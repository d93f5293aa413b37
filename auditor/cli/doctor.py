"""`altspot doctor`: tries each thing that an audit needs, and says what to do about a fault."""

import argparse

from auditor.cli.database import start_django
from auditor.outages import first_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 1 if it finds a fault. It changes no data."


def run(arguments: argparse.Namespace) -> int:
    start_django()
    from auditor.cli.checkups import CHECKUPS, Advice

    faults = 0
    for name, checkup in CHECKUPS.items():
        try:
            verdict, detail = "ok", checkup()
        except Advice as advice:
            verdict, detail = "note", str(advice)
        except Exception as error:  # whatever is broken, the other checks still tell something
            verdict, detail = "FAULT", first_line(error)
            faults += 1
        print(f"{verdict:6}{name:10}{detail}", flush=True)
    return 1 if faults else 0
