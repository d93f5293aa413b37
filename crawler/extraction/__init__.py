"""From a page's HTML, or the browser's account of it, to its record."""

from crawler.extraction.page import Extracted, extract

__all__ = ["Extracted", "extract"]
