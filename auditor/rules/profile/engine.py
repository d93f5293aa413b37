"""Applies the profile rules to a site's locations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from auditor.rules import grouping, roles
from auditor.rules.catalogue import RULES
from auditor.rules.disputes import without_disputed_drafts
from auditor.rules.engine import RAISED
from auditor.rules.evidence import SiteEvidence
from auditor.rules.findings import Finding, Outcome, RoleGuess
from auditor.rules.frame import Need, Rule, Verdict
from auditor.rules.profile import summary
from auditor.rules.profile.photos import ON_NO_PAGE, Entry, Location, Photo
from auditor.rules.subjects import Image, Site
from auditor.rules.survey import UNREAD, host_of
from crawler.profile.records import CATEGORIES, Listing


@dataclass(slots=True)
class ProfileJudgement:
    findings: list[Finding] = field(default_factory=list)
    roles: dict[str, RoleGuess] = field(default_factory=dict)  # by address
    # For each location, in the order given.
    comparisons: list[list[summary.Row]] = field(default_factory=list)
    unsaid: list[list[summary.Unsaid]] = field(default_factory=list)


def judge_profile(
    evidence: SiteEvidence, profile: Sequence[tuple[Listing, list[Entry]]]
) -> ProfileJudgement:
    result = ProfileJudgement()
    if not profile:
        return result
    site = Site(evidence, hosts={host_of(page.url) for page in evidence.pages()})
    locations = [Location(site, *one, is_sole=len(profile) == 1) for one in profile]
    photos = {location: list(_photos(location)) for location in locations}
    rules = [
        rule
        for rule in RULES.values()
        if Need.PROFILE in rule.needs and rule.id not in evidence.settings.disabled
    ]
    for location in locations:
        read = [photo for photo in photos[location] if photo.file.reading]
        for photo in read + [photo for photo in photos[location] if photo.entry.post_text]:
            result.findings += without_disputed_drafts(list(_findings(photo, rules)))
        result.roles |= _roles(read)
        result.comparisons.append(summary.compare(location, read))
        result.unsaid.append(summary.unsaid(location, read))
    result.findings.sort(key=lambda finding: (-finding.rank, finding.key))
    return result


def _photos(location: Location) -> Iterator[Photo]:
    site, business = location.site, location.business
    for entry in location.entries:
        guess = roles.decide(entry.file, None, business) if entry.file.reading else UNREAD
        image = site.images[entry.task] = Image(site, entry.file, guess)
        yield Photo(image, ON_NO_PAGE, entry=entry, location=location)


def _roles(photos: list[Photo]) -> Mapping[str, RoleGuess]:
    return {photo.entry.url: photo.image.guess for photo in photos if photo.entry.url}


def _findings(photo: Photo, rules: list[Rule]) -> Iterator[Finding]:
    entry, reading = photo.entry, photo.file.reading
    for rule in rules:
        verdict = rule.check(photo)
        assert isinstance(verdict, Verdict)
        if verdict.outcome not in RAISED:
            continue
        doubtful = reading and Need.READING in rule.needs and photo.site.evidence.reduced_reading
        outcome = Outcome.REVIEW if doubtful else verdict.outcome
        yield Finding(
            key=grouping.digest_of(rule.id, entry.task),
            task=entry.task,
            fingerprint=grouping.fingerprint_of(reading.text if reading else entry.post_text, ""),
            rule=rule.id,
            outcome=outcome,
            severity=verdict.severity or rule.severity,
            rank=grouping.rank_of(rule, verdict, outcome, reach=1),
            image=entry.url,
            places=(),
            message=verdict.message,
            fix=verdict.fix or rule.advice,
            proposal=verdict.proposal,
            where=_where(photo),
        )


def _where(photo: Photo) -> str:
    entry, name = photo.entry, photo.location.listing.name
    profile = f"The Business Profile of {name}" if name else "The Business Profile"
    details = [entry.name, entry.author and f"photo by {entry.author}"]
    listed = ", ".join(filter(None, details))
    return f"{profile}, under {CATEGORIES[entry.category]}{f': {listed}' if listed else ''}."
