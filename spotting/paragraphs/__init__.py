"""Groups lines into paragraphs, in reading order."""

from spotting.paragraphs.grouping import group

__all__ = ["group"]
