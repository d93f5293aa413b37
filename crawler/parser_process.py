"""The child's side of crawler.parsers: jobs on standard input, outcomes on standard output."""

import resource
import struct
import sys
from contextlib import suppress

import msgspec
from msgspec import Struct

from crawler.extraction import Extracted, extract
from crawler.replies import Reply

MAX_MEMORY_BYTES = 768 * 2**20
LENGTH = struct.Struct("!I")


class Job(Struct):
    reply: Reply
    sheets: dict[str, bytes | None]  # new to this process; None: it could not be had
    forget_sheets: bool


class Outcome(Struct):
    """While sheets are missing, the record is a draft: fetch them and ask again."""

    extracted: Extracted | None
    sheets: list[str] = []  # all that the page uses
    missing: list[str] = []
    error: str = ""


def framed(message: Job | Outcome) -> bytes:
    data = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(data)) + data


def _parse(reply: Reply, sheets: dict[str, bytes | None]) -> Outcome:
    used: dict[str, None] = {}

    def load(url: str) -> bytes | None:
        used[url] = None
        return sheets.get(url)

    extracted = extract(
        reply.body, reply.url, charset=reply.charset, headers=reply.headers, load_stylesheet=load
    )
    return Outcome(extracted, list(used), [url for url in used if url not in sheets])


def main() -> None:
    with suppress(ValueError, OSError):  # macOS takes no such limit
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # a stray print must not reach the pipe
    sheets: dict[str, bytes | None] = {}
    while head := source.read(LENGTH.size):
        job = msgspec.msgpack.decode(source.read(*LENGTH.unpack(head)), type=Job)
        if job.forget_sheets:
            sheets.clear()
        sheets.update(job.sheets)
        try:
            answer = framed(_parse(job.reply, sheets))
        except MemoryError:
            return
        except Exception as error:
            answer = framed(Outcome(None, error=repr(error)[:200]))
        sink.write(answer)
        sink.flush()


if __name__ == "__main__":
    main()
