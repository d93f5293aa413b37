"""The pages that an audit met, and where they use images."""

from hashlib import blake2b

import msgspec
from django.db import models

from auditor.models.audits import Audit
from auditor.models.fields import pack, unpack
from auditor.models.images import ImageFile
from crawler import records


class Page(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="pages")
    url = models.TextField()
    title = models.TextField(blank=True)
    reason = models.CharField(max_length=20, blank=True)  # why it was skipped: a Reason
    detail = models.TextField(blank=True)  # the reason in words, or a read page's shortfall
    rendered = models.BooleanField(default=False)
    content_digest = models.CharField(max_length=32, blank=True)  # of what a visitor gets
    image_count = models.PositiveIntegerField(default=0)
    validators = models.JSONField(default=dict)
    packed_record = models.BinaryField(null=True)
    packed_links = models.BinaryField(null=True)  # apart, because only the next crawl wants them

    class Meta:
        indexes = [models.Index(fields=["audit", "reason"])]

    def __str__(self) -> str:
        return self.url

    def keep(self, record: records.Page) -> None:
        self.url, self.title, self.detail = record.url, record.title, record.shortfall
        self.rendered = record.rendered_copy is not None
        shown = (record.title, record.rendered_copy or record.copy, [u.url for u in record.images])
        self.content_digest = blake2b(msgspec.json.encode(shown), digest_size=16).hexdigest()
        self.image_count = len(record.images)
        self.packed_record = pack(msgspec.structs.replace(record, links=()))
        self.packed_links = pack(record.links)

    def record(self) -> records.Page:
        """Without its links. A skipped page has an empty one."""
        if not self.packed_record:
            return records.Page(url=self.url)
        return unpack(self.packed_record, records.Page)

    def record_with_links(self) -> records.Page:
        links = unpack(self.packed_links, tuple[str, ...]) if self.packed_links else ()
        return msgspec.structs.replace(self.record(), links=links)


class ImageUse(models.Model):
    """The part of a use that is searched and joined on; its page's record holds the rest."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="uses")
    position = models.PositiveIntegerField()
    file = models.ForeignKey(ImageFile, models.CASCADE, null=True, related_name="uses")
    placement = models.CharField(max_length=20)
    name = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def record(self) -> records.ImageUse:
        return self.page.record().images[self.position]
