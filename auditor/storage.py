"""Where image bytes and exports are kept on one machine."""

import tempfile
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class WholeFileStorage(FileSystemStorage):
    """Replaces a file in one step, so that no reader, kill or full disk meets half of it."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".draft-")
        try:
            with open(descriptor, "wb") as file:
                file.writelines(content.chunks())
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
        return name
