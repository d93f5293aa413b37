"""Whether a finding's absence from an audit means that it was put right."""

from auditor.rules.catalogue import RULES
from auditor.rules.evidence import SiteEvidence
from auditor.rules.frame import Need, Rule
from auditor.rules.grouping import task_of
from auditor.rules.subjects import Image, Site, Subject
from auditor.rules.survey import NO_FILE, UNREAD
from crawler.records import Page

BY_SIZE = ("wrong-size", "text-too-small")


class Recheck:
    """One page as this audit read it, to be asked about each earlier finding on it."""

    def __init__(self, evidence: SiteEvidence, page: Page) -> None:
        self._evidence, self._page = evidence, page
        self._subjects: dict[str, list[Subject]] = {}
        site, rendered = Site(evidence), page.rendered_copy is not None
        for use in page.images:
            # Roles are not decided: a rule that no longer applies to an image has had its answer.
            image = Image(site, evidence.files.get(use.url or "", NO_FILE), UNREAD)
            subject = Subject(image, use, page.language, page.robots, rendered)
            self._subjects.setdefault(task_of(subject), []).append(subject)

    def could_check(self, rule_id: str, task: str, *, was_rendered: bool) -> bool:
        """Whether the rule would have raised that finding again, had it still been there.

        `was_rendered` tells of the audit that raised it: a browser finds images and copy that
        the served HTML lacks, so their absence from a page that was not rendered says nothing.
        """
        rule = RULES.get(rule_id)
        if rule is None or rule_id in self._evidence.settings.disabled or self._page.shortfall:
            return False
        if Need.READING in rule.needs and self._evidence.reduced_reading:
            return False
        if Need.WHOLE_SITE in rule.needs and not self._evidence.whole_site:
            return False
        if task not in self._subjects:
            return self._page.rendered_copy is not None or not was_rendered
        return all(_had_enough(rule, subject) for subject in self._subjects[task])

    def shows(self, task: str) -> bool:
        return task in self._subjects

    def left_unmeasured(self, rule_id: str, task: str) -> bool:
        """Whether the rule goes by the size that the image is shown at, and had only a guess."""
        uses = (subject.use for subject in self._subjects.get(task, ()))
        return rule_id in BY_SIZE and any(
            not (use.desktop_size or use.phone_size or use.variants) for use in uses
        )


def _had_enough(rule: Rule, subject: Subject) -> bool:
    if subject.is_spacer:
        return True
    reading = subject.file.reading
    had = {
        Need.FILE: bool(subject.file.digest),
        Need.READING: reading is not None and not reading.unread,
        Need.RENDERING: subject.rendered,
    }
    return all(had.get(need, True) for need in rule.needs) and rule.can_tell(subject)
