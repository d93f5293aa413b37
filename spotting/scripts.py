"""Chooses, line by line, between the default recogniser and those of a site's other scripts."""


class Scripts:
    def __init__(self, readers):
        self._readers = readers

    def settle(self, transcripts, ribbons, pixels, languages):
        return list(transcripts)
