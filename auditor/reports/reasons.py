"""Why a page or an image was not read, in a few words."""

from auditor.models import ImageFile
from crawler.events import Reason

LABELS: dict[str, str] = {
    Reason.GONE: "Not found",
    Reason.BLOCKED: "Blocked by the site",
    Reason.WALLED: "Behind a consent wall",
    Reason.SERVER_ERROR: "Server error",
    Reason.UNREACHABLE: "No answer",
    Reason.REFUSED: "On a private network",
    Reason.ROBOTS: "Barred by robots.txt",
    Reason.EXCLUDED: "Excluded",
    Reason.OFF_SITE: "Redirects to another site",
    Reason.REDIRECTED: "Redirects to another page",
    Reason.REDIRECT_LOOP: "Redirects in a loop",
    Reason.NOT_HTML: "Not a web page",
    Reason.TOO_LARGE: "Too large",
    Reason.LIMIT: "Over the crawl's limit",
    Reason.TRAP: "One of endless look-alike addresses",
    Reason.SPACER: "Spacer or tracking pixel",
    Reason.FAILED: "Error in the audit",
    ImageFile.CORRUPT: "Damaged file",
}


def label(reason: str) -> str:
    return LABELS.get(reason, reason.capitalize())
