"""A stand-in for Google on loopback: consent, tokens, the three APIs and the photo host."""

import base64
import hashlib
import json
import re
from contextlib import contextmanager
from html import escape
from urllib.parse import parse_qsl, urlencode, urlsplit

from crawler.profile.oauth import SCOPE
from tests.support.servers import QuietFiles, serving

CLIENT_ID, CLIENT_SECRET = "client-for-tests", "secret-for-tests"
ACCOUNT = "accounts/111"
WEEKDAYS = ("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY")
# By the end of the path: the key of the list, and its largest page.
LISTS = {
    "accounts": ("accounts", 20),
    "locations": ("locations", 100),
    "media": ("mediaItems", 2500),
    "customers": ("mediaItems", 200),
    "localPosts": ("localPosts", 100),
}


def api_error(code, status, reason=None, **metadata):
    info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason}
    details = {"details": [info | {"metadata": metadata}]} if reason else {}
    return code, {"error": {"code": code, "message": status.lower(), "status": status, **details}}


def over_quota(limit):
    return api_error(429, "RESOURCE_EXHAUSTED", "RATE_LIMIT_EXCEEDED", quota_limit_value=str(limit))


def listing(number, title="Alder Bakery", phone="(212) 555-0142", **fields):
    times = {"openTime": {"hours": 9}, "closeTime": {"hours": 17, "minutes": 30}}
    return {
        "name": f"locations/{number}",
        "title": title,
        "phoneNumbers": {"primaryPhone": phone},
        "storefrontAddress": {
            "regionCode": "US",
            "addressLines": ["12 Mill Lane"],
            "locality": "Springfield",
        },
        "regularHours": {"periods": [{"openDay": d, "closeDay": d, **times} for d in WEEKDAYS]},
        **fields,
    }


class StandIn:
    """Set its lists and faults, then read what it was asked."""

    def __init__(self):
        self.address = ""
        self.accounts = [{"name": ACCOUNT, "accountName": "Agency", "type": "PERSONAL"}]
        self.locations = {ACCOUNT: []}
        self.lists = {}  # by location number and end of path
        self.photos = {}  # by key
        self.faults = []  # [path pattern, status, body, times]
        self.largest_page = 2500
        self.granted_scope = SCOPE
        self.refresh_tokens, self.access_tokens, self.revoked = set(), set(), []
        self.epoch = 0  # photo addresses from an earlier one have expired
        self.expire_after = None  # this many more downloads
        self.requests = []  # method, path, query, Authorization
        self.replies = []  # path, query and body of each successful API call
        self._challenge = ""

    def add_location(self, number, account=ACCOUNT, **fields):
        self.locations.setdefault(account, []).append(listing(number, **fields))

    def add_photo(self, number, key, content, category="ADDITIONAL", author=None, **fields):
        self.photos[key] = content
        kind = "customers" if author else "media"
        folder = "media/customers" if author else "media"
        item = {
            "name": f"{ACCOUNT}/locations/{number}/{folder}/{key}",
            "mediaFormat": "PHOTO",
            "locationAssociation": {"category": category},
            "googleUrl": f"PHOTOS/{key}=s400",
            "dimensions": {"widthPixels": 1200, "heightPixels": 900},
        }
        if author:
            item["attribution"] = {
                "profileName": author,
                "profileUrl": f"{self.address}/people/1",
                "takedownUrl": f"{self.address}/report/{key}",
            }
        self.lists.setdefault((str(number), kind), []).append(item | fields)

    def add_post(self, number, key, summary, content=None, state="LIVE"):
        name = f"{ACCOUNT}/locations/{number}/localPosts/{key}"
        post = {"name": name, "summary": summary, "state": state, "topicType": "STANDARD"}
        if content:
            self.photos[key] = content
            post["media"] = [{"mediaFormat": "PHOTO", "googleUrl": f"PHOTOS/{key}"}]
        self.lists.setdefault((str(number), "localPosts"), []).append(post)

    def remove_photo(self, key):
        for items in self.lists.values():
            items[:] = [item for item in items if not item["name"].endswith(f"/{key}")]

    def fail(self, pattern, status, body, times=10**6):
        self.faults.append([pattern, status, body, times])

    def issue_refresh_token(self):
        token = f"refresh-{len(self.requests)}-{len(self.refresh_tokens)}"
        self.refresh_tokens.add(token)
        return token

    def asked(self, pattern):
        return [path for _, path, _, _ in self.requests if re.search(pattern, path)]

    def answer(self, method, path, query, authorisation):
        self.requests.append((method, path, query, authorisation))
        for fault in self.faults:
            if fault[3] and re.search(fault[0], path):
                fault[3] -= 1
                return fault[1], fault[2]
        if path == "/o/oauth2/v2/auth":
            return self._consent(query)
        if path == "/token":
            return self._token(query)
        if path == "/revoke":
            self.revoked.append(query["token"])
            self.refresh_tokens.discard(query["token"])
            return 200, {}
        if found := re.fullmatch(r"/photos/(\d+)/([^=]+)(=s\d+)?", path):
            return self._photo(int(found[1]), found[2])
        if (authorisation or "").removeprefix("Bearer ") not in self.access_tokens:
            return api_error(401, "UNAUTHENTICATED")
        status, body = self._api(path, query)
        if status == 200:
            body = json.loads(
                json.dumps(body).replace("PHOTOS/", f"{self.address}/photos/{self.epoch}/")
            )
            self.replies.append((path, query, body))
        return status, body

    def _consent(self, query):
        self._challenge = query["code_challenge"]
        links = "".join(
            f'<a href="{escape(query["redirect_uri"])}?{escape(urlencode(answer))}">{label}</a> '
            for label, answer in (
                ("Allow", {"code": "the-code", "state": query["state"]}),
                ("Deny", {"error": "access_denied", "state": query["state"]}),
            )
        )
        return 200, f'<!doctype html><link rel="icon" href="data:,"><title>Consent</title>{links}'

    def _token(self, form):
        if (form["client_id"], form["client_secret"]) != (CLIENT_ID, CLIENT_SECRET):
            return 401, {"error": "invalid_client"}
        reply = {"access_token": f"access-{len(self.requests)}", "scope": self.granted_scope}
        if form["grant_type"] == "authorization_code":
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            proof = base64.urlsafe_b64encode(digest).decode().rstrip("=")
            if (form["code"], proof) != ("the-code", self._challenge):
                return 400, {"error": "invalid_grant"}
            reply["refresh_token"] = self.issue_refresh_token()
        elif form["refresh_token"] not in self.refresh_tokens:
            return 400, {"error": "invalid_grant", "error_description": "Expired or revoked."}
        self.access_tokens.add(reply["access_token"])
        return 200, reply | {"expires_in": 3599, "token_type": "Bearer"}

    def _photo(self, epoch, key):
        if self.expire_after is not None:
            self.expire_after -= 1
            if self.expire_after < 0:
                self.epoch, self.expire_after = self.epoch + 1, None
        if epoch != self.epoch:
            return 403, "<h1>Expired</h1>"
        return (200, self.photos[key]) if self.photos.get(key) else (404, "<h1>Not found</h1>")

    def _api(self, path, query):
        if "/v1/" in path and "locations" in path and "readMask" not in query:
            return api_error(400, "INVALID_ARGUMENT")
        known = {one["name"]: one for ones in self.locations.values() for one in ones}
        number = re.search(r"locations/(\d+)", path)
        if number and number[0] not in known:
            return api_error(404, "NOT_FOUND")
        kind = path.rpartition("/")[2]
        if number and kind == number[1]:
            return 200, known[number[0]]
        if number:
            rows = self.lists.get((number[1], kind), [])
        else:
            account = path.removeprefix("/v1/").removesuffix("/locations")
            rows = self.accounts if kind == "accounts" else self.locations.get(account, [])
        key, largest = LISTS[kind]
        if int(query["pageSize"]) > largest:
            return api_error(400, "INVALID_ARGUMENT")
        start = int(query.get("pageToken", 0))
        end = start + min(int(query["pageSize"]), self.largest_page)
        more = {"nextPageToken": str(end)} if end < len(rows) else {}
        return 200, {key: rows[start:end], **more} if rows else {}


@contextmanager
def serving_google():
    google = StandIn()

    class Handler(QuietFiles):
        def do_GET(self):
            address = urlsplit(self.path)
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            query = dict(parse_qsl(address.query or form))
            status, body = google.answer(
                self.command, address.path, query, self.headers.get("Authorization")
            )
            kind = {bytes: "image/png", str: "text/html"}.get(type(body), "application/json")
            text = json.dumps(body) if isinstance(body, dict) else body
            content = text if isinstance(text, bytes) else text.encode()
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_POST = do_GET

    with serving(Handler) as google.address:
        yield google
