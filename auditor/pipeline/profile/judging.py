"""An audit's locations through the profile rules, and what became of their earlier findings."""

from collections import defaultdict
from dataclasses import replace

import msgspec

from auditor.models import Audit, Finding, ImageFile, ProfileItem, ProfileSync
from auditor.models.findings import Status
from auditor.pipeline.closing import JUDGED_DIFFERENTLY
from auditor.pipeline.profile.coverage import HOPELESS
from auditor.pipeline.profile.purging import BLANKED
from auditor.rules import evidence
from auditor.rules.catalogue import RULES
from auditor.rules.findings import Judgement
from auditor.rules.frame import Need
from auditor.rules.profile.engine import judge_profile
from auditor.rules.profile.photos import Entry
from crawler.profile.records import Listing, Origin


class JudgedProfile:
    def __init__(
        self,
        audit: Audit,
        files: list[ImageFile],
        seen: evidence.SiteEvidence,
        closes_nothing_because: str,
    ) -> None:
        self._audit, self._seen = audit, seen
        self._closes_nothing_because = closes_nothing_because
        self._files = {file.pk: file for file in files if file.on_profile}
        syncs = audit.syncs.exclude(location=None).select_related("location").order_by("pk")
        self._syncs = {sync.location_id: sync for sync in syncs}
        self._of_sync: dict[int, list[ProfileItem]] = defaultdict(list)
        for item in ProfileItem.objects.filter(sync__in=syncs).order_by("pk"):
            self._of_sync[item.sync_id].append(item)
        self.items = {item.task: item for items in self._of_sync.values() for item in items}
        self._judged = judge_profile(seen, [self._evidence(sync) for sync in self._syncs.values()])

    def added_to(self, judgement: Judgement) -> Judgement:
        return replace(
            judgement,
            findings=(*judgement.findings, *self._judged.findings),
            roles={**judgement.roles, **self._judged.roles},
        )

    def store(self) -> None:
        """After the findings, since a purge may have run while they were being worked out."""
        carried = self._audit.findings.filter(profile_item__from_google=True)
        carried.filter(profile_item__sync__purged=True).update(**BLANKED)
        judged = self._judged
        summaries = zip(self._syncs.values(), judged.comparisons, judged.unsaid, strict=True)
        for sync, rows, unsaid in summaries:
            values = {"typed": sync.typed, "listing": sync.listing}
            values |= msgspec.to_builtins({"comparison": rows, "unstated": unsaid})
            same = ProfileSync.objects.filter(pk=sync.pk, purged=sync.purged)
            if not same.update(**values):
                # This makes the purge come for it again.
                ProfileSync.objects.filter(pk=sync.pk).update(fetched_at=sync.fetched_at)

    def close(self, finding: Finding, *, same_basis: bool) -> tuple[Status, str] | None:
        """As Closer.close. "Fixed" needs the location fetched whole, and its photos read."""
        assert finding.profile_item
        earlier = finding.profile_item
        location = earlier.sync.location
        if location is None or (earlier.from_google and location.connection_id is None):
            return None  # no longer audited
        sync, item = self._syncs.get(location.pk), self.items.get(earlier.task)
        if sync is None or sync.problem or sync.purged:
            return Status.NOT_RECHECKED, "Its Business Profile was not fetched in full."
        if doubt := self._closes_nothing_because or self._doubt(finding, sync, item):
            return Status.NOT_RECHECKED, doubt
        if item is None or (same_basis and self._is_seen_alike(finding, earlier, sync, item)):
            return Status.FIXED, ""
        if finding.status_detail == JUDGED_DIFFERENTLY:
            return None
        return Status.NOT_RECHECKED, JUDGED_DIFFERENTLY

    def _is_seen_alike(
        self, finding: Finding, earlier: ProfileItem, sync: ProfileSync, item: ProfileItem
    ) -> bool:
        """If so, only a change to the listing, the site or a post can have ended the finding."""
        file = self._files.get(item.file_id or 0)
        # A photo cannot be edited at Google, but it can be served in a new encoding.
        is_reencoded = finding.file and file and finding.file.image_id != file.image_id
        lost_its_listing = earlier.sync.purged and not sync.fetched
        if lost_its_listing or (is_reencoded and item.origin != Origin.POST):
            return False
        return earlier.sync.typed == sync.typed

    def _doubt(self, finding: Finding, sync: ProfileSync, item: ProfileItem | None) -> str:
        if finding.rule in self._seen.settings.disabled:
            return "Its rule is switched off."
        if item is None:
            # The photo is gone, but one that was not read may be the same again.
            files = (self._files.get(one.file_id or 0) for one in self._of_sync[sync.pk])
            unread = any(file and file.reason not in ("", *HOPELESS) for file in files)
            return "Some of its location's photos were not read." if unread else ""
        if item.file_id and self._files[item.file_id].reason:
            return "Its photo was not read."
        if Need.WHOLE_SITE in RULES[finding.rule].needs and not self._seen.whole_site:
            return "Some pages of the site were not read."
        return ""

    def _evidence(self, sync: ProfileSync) -> tuple[Listing, list[Entry]]:
        assert sync.location
        listing = sync.location.listing(sync.fetched)
        sync.typed, sync.listing = sync.location.typed, msgspec.to_builtins(listing)
        return listing, [self._entry(item) for item in self._of_sync[sync.pk]]

    def _entry(self, item: ProfileItem) -> Entry:
        file = self._files.get(item.file_id or 0)
        return Entry(
            task=item.task,
            file=self._seen.files[file.url] if file else evidence.ImageFile(),
            url=file.url if file else None,
            name=item.name,
            origin=Origin(item.origin),
            category=item.category,
            author=item.attribution.get("name", ""),
            post_text=item.post_text,
            is_original=not item.from_google,
            stated_size=(item.width, item.height),
        )
