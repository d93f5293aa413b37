"""Where image bytes and exports are kept for workers on several hosts. Needs the `s3` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from auditor.outages import StorageUnavailable


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] == "404":
            raise FileNotFoundError(str(error)) from error
        raise StorageUnavailable(f"The bucket failed: {error}") from error


class BucketStorage(S3Storage):
    """Fails as a disk does, so that work waits for the bucket instead of being given up."""

    @_reaching()
    def _open(self, name: str, mode: str = "rb") -> File:
        return File(super()._open(name, mode).file, name)  # downloads it now, not at the first read

    @_reaching()
    def _save(self, name: str, content: File) -> str:
        return super()._save(name, content)

    @_reaching()
    def delete(self, name: str) -> None:
        super().delete(name)

    @_reaching()
    def exists(self, name: str) -> bool:
        return super().exists(name)

    @_reaching()
    def get_modified_time(self, name: str) -> datetime:
        return super().get_modified_time(name)

    @_reaching()
    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        return super().listdir(name)
