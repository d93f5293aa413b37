"""What Google's refusals mean, and what the user can do about each."""

import httpx

from crawler.profile.records import ProfileError

APPLY = "https://support.google.com/business/contact/api_default"
NOT_APPROVED = (
    "Google has not approved this Cloud project for the Business Profile APIs, so its quota is 0. "
    f"Apply for Basic API Access at {APPLY}, and upload the photos or a Takeout archive meanwhile."
)
BUSY = (
    "Google kept answering that the project's quota is used up. Try again in a few minutes; if it "
    f"has never worked, the project still needs approval at {APPLY}."
)
DISABLED = (
    "An API is switched off in the Cloud project. Enable Google My Business, My Business Account "
    "Management and My Business Business Information there; the first is hidden until approval."
)
FORBIDDEN = (
    "This Google account may not read the profile. Have its owner add the account as a manager, "
    "or the Workspace administrator switch Business Profile on."
)
MISSING = (
    "Google does not know this location, or the account no longer manages it. "
    "Link it again, or remove it."
)
DEAD_TOKEN = (
    "Google no longer accepts this connection: connect with Google again. If that is needed every "
    "week, publish the OAuth consent screen, since Google ends a test app's tokens after 7 days."
)
NO_SCOPE = (
    "Access to Business Profiles was not granted: connect with Google again, and leave that "
    "permission ticked."
)
BAD_CLIENT = (
    "Google rejected the OAuth client: check ALTSPOT_GOOGLE_CLIENT_ID and "
    "ALTSPOT_GOOGLE_CLIENT_SECRET."
)
UNEXPECTED = "Google's reply was not in the expected form. Try again later."
PASSING = (429, 500, 502, 503, 504)


class MustReconnect(ProfileError):
    """No retry helps: a person has to give consent again."""


class Passing(ProfileError):
    """Worth trying again after a pause."""


def refusal(response: httpx.Response) -> ProfileError:
    """Google's own wording is left out, as it names nothing that a user can do."""
    status, marks = response.status_code, _marks(response)
    if status == 429 and "quota_limit_value=0" in marks:
        return ProfileError(NOT_APPROVED)
    if status in PASSING:
        failing = f"Google kept failing with status {status}. Try again later."
        return Passing(BUSY if status == 429 else failing)
    if marks & {"invalid_client", "unauthorized_client", "deleted_client"}:
        return ProfileError(BAD_CLIENT)
    if status == 401 or "invalid_grant" in marks:
        return MustReconnect(DEAD_TOKEN)
    if "ACCESS_TOKEN_SCOPE_INSUFFICIENT" in marks:
        return MustReconnect(NO_SCOPE)
    if status == 403:
        return ProfileError(DISABLED if "SERVICE_DISABLED" in marks else FORBIDDEN)
    if status == 404 and marks:  # without them it is an HTML page, for a path that has moved
        return ProfileError(MISSING)
    return ProfileError(
        f"Google refused a request with status {status}. Its API may have changed: upload the "
        "photos or a Takeout archive instead."
    )


def _marks(response: httpx.Response) -> set[str]:
    """The OAuth endpoints give `error` as a word, and the APIs as an object."""
    try:
        error = response.json()["error"]
        if isinstance(error, str):
            return {error}
        marks = {str(error.get("status"))}
        for detail in error.get("details", ()):
            limit = detail.get("metadata", {}).get("quota_limit_value")
            marks |= {str(detail.get("reason")), f"quota_limit_value={limit}"}
    except (ValueError, LookupError, TypeError, AttributeError):
        return set()
    return marks
