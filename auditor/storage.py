"""Where image bytes and exports are kept on one machine."""

from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from auditor.home import written_whole


class WholeFileStorage(FileSystemStorage):
    """Saving under a name that is taken replaces that file, in one step."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: File) -> str:
        target = Path(self.path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(target, durably=False) as file:  # a damaged image shows by its hash
            file.writelines(content.chunks())
        return name
