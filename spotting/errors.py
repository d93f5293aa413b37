"""Failures whose message is one line that a user can act on."""


class UnreadableImage(Exception):
    """The image was not read, which differs from its having no text."""


class CorruptImage(UnreadableImage):
    """The bytes are no image that a browser could show."""


class ImageTooLarge(UnreadableImage):
    """The image may be sound, but is past a limit on bytes, pixels or frames."""


class SpotterUnavailable(Exception):
    """Nothing can be read: a wrong model folder, a failed hash, or no engine at all."""


class TesseractMissing(SpotterUnavailable):
    """There are no networks, and the Tesseract that would stand in for them is not installed."""
