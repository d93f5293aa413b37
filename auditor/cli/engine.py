"""Choosing the spotter for a command, and saying so when it is the reduced one."""

import sys

from auditor.cli.prerequisites import ensure_tesseract
from spotting.engines import Engine, Options, choose_engine
from spotting.errors import TesseractMissing


def ready_engine() -> Engine:
    options = Options.from_environment()
    try:
        engine = choose_engine(options)
    except TesseractMissing:
        if not ensure_tesseract():
            raise
        engine = choose_engine(options)
    if engine.reduced:
        print(f"altspot: reduced reading. {engine.advice}", file=sys.stderr)
    return engine
