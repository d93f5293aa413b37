"""Telling a fault of the machine, which passes, from a fault of the work, which comes back."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SQLITE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
# Classes of SQLSTATE: connection, deadlock, resources, shutdown, input and output.
_POSTGRESQL = ("08", "40", "53", "57", "58")


class StorageUnavailable(OSError):
    """The bucket is out of reach or refusing."""


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, sqlite3.OperationalError):
        return (error.sqlite_errorcode & 0xFF) in _SQLITE
    if isinstance(error, OperationalError):
        if isinstance(error.__cause__, sqlite3.Error):
            return is_outage(error.__cause__)
        state = getattr(error.__cause__, "pgcode", None)
        return state is None or state.startswith(_POSTGRESQL)  # no answer came, so it has no code
    if isinstance(error, InterfaceError | StorageUnavailable):
        return True
    return isinstance(error, OSError) and error.errno in _NO_ROOM


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
