"""The formats in which an audit can be written. Each writer is imported when it is used."""

from dataclasses import dataclass
from importlib import import_module
from typing import BinaryIO

from auditor.models import Audit


@dataclass(frozen=True, slots=True)
class Format:
    description: str
    content_type: str
    module: str

    def write(self, audit: Audit, file: BinaryIO) -> None:
        import_module(f"auditor.reports.{self.module}").write(audit, file)


FORMATS = {
    "json": Format("the whole audit as JSON", "application/json", "as_json"),
}
