"""How a command ends badly."""

FAIL_ON_MET = 1
COULD_NOT_RUN = 2
INTERRUPTED = 130


class CommandError(Exception):
    """Its message is printed as the one-line cause."""
