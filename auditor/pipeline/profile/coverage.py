"""What an audit missed of the Business Profile. None of it touches the site's scores."""

from collections import Counter
from typing import Any

from django.template.defaultfilters import pluralize

from auditor.models import Audit, ImageFile, ProfileItem
from crawler.events import Reason

HOPELESS = (ImageFile.CORRUPT, Reason.TOO_LARGE)  # no later audit will read these either


def profile_notices(audit: Audit) -> list[dict[str, Any]]:
    """They outlive the purge, so they name no location and quote nothing from Google."""
    syncs = list(audit.syncs.values_list("problem", "videos"))
    notices = []
    for problem, count in Counter(problem for problem, _ in syncs if problem).items():
        which = f" at {count} of {len(syncs)} locations" if len(syncs) > 1 else ""
        notices.append((f"The Business Profile was not fetched in full{which}. {problem}", True))
    unread = ProfileItem.objects.filter(sync__audit=audit, file__reason__gt="").order_by("pk")
    if first := unread.values_list("name", "file__detail").first():
        count, cause = unread.count(), ": ".join(filter(None, first)).rstrip(".")
        text = f"{count:,} profile photo{pluralize(count, ' was,s were')} not read."
        notices.append((f"{text} {'The first: ' * (count > 1)}{cause}.", True))
    if videos := sum(count for _, count in syncs):
        text = f"{videos:,} video{pluralize(videos)} on the Business Profile"
        notices.append((f"{text} {pluralize(videos, 'was,were')} left out.", False))
    return [{"text": text, "leaves_gap": gap, "profile": True} for text, gap in notices]
