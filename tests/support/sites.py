"""Scripted sites on loopback, which remember what they were asked."""

import hashlib
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message

from tests.support.servers import QuietFiles, serving


@dataclass
class Answer:
    body: object = b""  # text, bytes, or an iterator of bytes that is sent with no length
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: Message
    time: float
    status: int = 0


@dataclass
class Site:
    """A route is an Answer, a body, or a function of the Request. "*" answers all other paths."""

    routes: dict
    url: str = ""
    requests: list = field(default_factory=list)

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    @property
    def asked(self):
        return [request.path for request in self.requests]

    def answer(self, request):
        route = self.routes.get(request.path, self.routes.get("*"))
        route = route(request) if callable(route) else route
        if route is None:
            return Answer("Not found", 404)
        return route if isinstance(route, Answer) else Answer(route)


def redirect(location, status=302, **headers):
    return Answer(status=status, headers={"Location": location, **headers})


def in_turn(*answers):
    """Gives each answer once, and the last from then on."""
    waiting = list(answers)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


@contextmanager
def site(routes, tls=None):
    scripted = Site(routes)

    class Handler(QuietFiles):
        def setup(self):
            if tls:
                self.request = tls.wrap_socket(self.request, server_side=True)
            super().setup()

        def do_GET(self):
            request = Request(self.path, self.headers, time.monotonic())
            scripted.requests.append(request)
            answer = scripted.answer(request)
            body = answer.body.encode() if isinstance(answer.body, str) else answer.body
            kind = self.guess_type(self.path.partition("?")[0])
            headers = {"Content-Type": "text/html" if "octet" in kind else kind}
            request.status = answer.status
            if isinstance(body, bytes):
                headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()}"'
                if self.headers["If-None-Match"] == headers["ETag"]:
                    request.status, body = 304, b""
                headers["Content-Length"] = str(len(body))
                body = [body]
            else:
                headers["Connection"] = "close"
            self.send_response(request.status)
            for name, value in (headers | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in body:
                self.wfile.write(chunk)

    with serving(Handler) as scripted.url:
        yield scripted
