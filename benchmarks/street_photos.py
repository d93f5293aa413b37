"""Counts the profile findings that photos of other people's shops raise. None should fail.

python -m benchmarks.street_photos FOLDER [--cache DIR]
"""

import argparse
from collections import Counter
from datetime import date
from pathlib import Path

from auditor.rules.evidence import ImageFile, SiteEvidence
from auditor.rules.profile.engine import judge_profile
from auditor.rules.profile.photos import Entry
from benchmarks.readings import Readings
from crawler.profile.records import Listing
from crawler.records import Page

LISTING = Listing(
    name="Alder Bakery",
    phones=("+1 212 555 0142",),
    address="12 Mill Lane",
    hours=("Mon-Sun 09:00-17:00",),
    website="https://alderbakery.example/",
)
HOME = Page(url=LISTING.website, copy="Alder Bakery\nCall +1 212 555 0142\n12 Mill Lane")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    readings = Readings(arguments.cache)
    # As the owner's photos with no category, the case in which the rules are boldest.
    entries = [
        Entry(
            task=path.name,
            file=ImageFile(reading=readings.read(path.read_bytes())),
            is_original=False,
        )
        for path in sorted(arguments.folder.rglob("*.jpg"))
    ]
    evidence = SiteEvidence(lambda: [HOME], {}, date.today())
    findings = judge_profile(evidence, [(LISTING, entries)]).findings
    for finding in findings:
        print(finding.task, finding.outcome, finding.message)
    counts = Counter(finding.outcome for finding in findings)
    print(f"{len(entries)} photos: {counts['failed']} failed, {counts['review']} for review")


if __name__ == "__main__":
    main()
