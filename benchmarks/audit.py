"""Whole audits through the command, beside the reading alone and beside RapidOCR.

python -m benchmarks.audit SITE_FOLDER... [--peer] [--render auto|always|never]

Set ALTSPOT_MODELS or have the models cached. Each figure is a whole process, the best of its runs.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.spotting_suite import ALTSPOT, COMMANDS
from tests.support.servers import serving_folder

RASTERS = ("jpeg", "png", "gif", "webp")


def seconds(command, home):
    started = time.perf_counter()
    environment = os.environ | {"ALTSPOT_HOME": str(home)}
    subprocess.run(list(map(str, command)), env=environment, capture_output=True, check=False)
    return time.perf_counter() - started


def stored(home, query):
    with closing(sqlite3.connect(home / "altspot.sqlite3")) as database:
        return database.execute(query).fetchall()


def readable_images(home):
    """The audit's distinct images, named as RapidOCR wants them. It cannot open an SVG."""
    from PIL import Image, UnidentifiedImageError

    for file in sorted((home / "files/images").glob("*/*")):
        try:
            with Image.open(file) as picture:
                kind = picture.format.lower()
        except UnidentifiedImageError:
            continue
        if kind in RASTERS:
            (named := home / f"{file.name}.{kind}").symlink_to(file)
            yield named


def measure(address, home, render):
    # A refused address makes the database, and is the start-up of the audit command.
    start_up = [*ALTSPOT, "audit", "not an address"]
    seconds(start_up, home)
    audit = [*ALTSPOT, "audit", address, "--rate", "0", "--render", render]
    figures = {"start-up": seconds(start_up, home)}
    figures["first"], figures["second"] = seconds(audit, home), seconds(audit, home)
    figures["reading"] = seconds([*COMMANDS["altspot"], *(home / "files/images").glob("*/*")], home)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="+", type=Path)
    parser.add_argument("--peer", action="store_true", help="also time RapidOCR's defaults")
    parser.add_argument("--render", default="never")
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()

    for folder in options.sites:
        with serving_folder(folder) as address, tempfile.TemporaryDirectory() as scratch:
            homes = [Path(scratch) / str(run) for run in range(options.runs)]
            runs = [measure(address, home, options.render) for home in homes]
            best = {name: min(run[name] for run in runs) for name in runs[0]}
            counts = "select state, pages_read, images_read, images_from_cache from auditor_audit"
            (state, pages, images, _), (*_, cached) = stored(homes[0], counts)
            if state != "done":
                sys.exit(f"The audit of {folder} ended as {state}.")
            first, second = (best[name] - best["start-up"] for name in ("first", "second"))
            print(f"{folder.name}: {pages} pages, {images} images, {cached} cached the second time")
            print("  " + ", ".join(f"{name} {value:.2f} s" for name, value in best.items()))
            print(f"  second / first, start-up aside: {second / first:.2f}")
            if options.peer:
                files = list(readable_images(homes[0]))
                peer = seconds([*COMMANDS["RapidOCR default"], *files], homes[0])
                share = best["first"] / peer
                print(f"  RapidOCR on {len(files)} images: {peer:.1f} s; {share:.2f} of it")


if __name__ == "__main__":
    main()
