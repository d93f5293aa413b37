"""Rows as lines of JSON, for any model and either database. The first line names the columns."""

import base64
import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Any
from zipfile import ZipFile

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Field, Model

from auditor.backups.archive import table_path
from auditor.models.bulk import insert_rows

# Django makes the first two again, and people sign in again.
APPS_LEFT_OUT = ("auth", "contenttypes", "sessions")
ROWS_AT_ONCE = 100  # some hold an image


def kept_models(apps: Apps) -> dict[str, type[Model]]:
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in APPS_LEFT_OUT and not model._meta.proxy
    }


def dump(archive: ZipFile, apps: Apps) -> dict[str, int]:
    """Writes all tables as they were at one moment, and returns their lengths."""
    with _snapshot():
        return {label: _dump(archive, model) for label, model in kept_models(apps).items()}


def load(archive: ZipFile, apps: Apps) -> None:
    """Replaces all rows. Call it in a transaction, which puts off the check of references."""
    models = list(kept_models(apps).values())
    with connection.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            _load(archive, model)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A view that stays as it is, and holds up no writer."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            try:
                yield
            finally:
                connection.rollback()


def _dump(archive: ZipFile, model: type[Model]) -> int:
    names = [field.attname for field in model._meta.local_concrete_fields]
    rows = model._base_manager.order_by("pk").values_list(*names)
    encode, count = json.JSONEncoder(default=_as_text).encode, 0
    member = archive.open(table_path(model._meta.label_lower), "w", force_zip64=True)
    with TextIOWrapper(member, "ascii") as lines:
        print(encode(names), file=lines)
        for row in rows.iterator(ROWS_AT_ONCE):
            print(encode(row), file=lines)
            count += 1
    return count


def _as_text(value: object) -> str:
    """In the form that each field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _load(archive: ZipFile, model: type[Model]) -> None:
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    with archive.open(table_path(model._meta.label_lower)) as lines:
        fields = [by_name[name] for name in json.loads(next(lines))]
        # Not through the ORM, which would put the present time into some columns.
        rows = (_prepared(fields, line) for line in lines)
        insert_rows(model, [str(field.column) for field in fields], rows)


def _prepared(fields: list[Field], line: bytes) -> list[Any]:
    values = json.loads(line)
    if b"\\u0000" in line and connection.features.prohibits_null_characters_in_text_exception:
        values = _without_nul(values)
    return [
        field.get_db_prep_save(field.to_python(value), connection)
        for field, value in zip(fields, values, strict=True)
    ]


def _without_nul(value: Any) -> Any:
    """SQLite stores this character, and PostgreSQL refuses it."""
    if isinstance(value, dict):
        return dict(map(_without_nul, value.items()))
    if isinstance(value, list | tuple):
        return list(map(_without_nul, value))
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
