"""Inserting plain rows by the hundred thousand."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TypeVar

from django.db import connection, models

T = TypeVar("T")
BATCH = 500


def batches(items: Iterable[T], size: int = BATCH) -> Iterable[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, size)), [])


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[int | str | None]]
) -> None:
    """As bulk_create, without the model instances that take most of its time."""
    quote = connection.ops.quote_name
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    slots = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for batch in batches(rows):
            cursor.execute(head + ", ".join([slots] * len(batch)), list(chain.from_iterable(batch)))
