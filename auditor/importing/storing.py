"""Adding and updating clients and sites, one row at a time."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.defaultfilters import pluralize

from auditor import site_fields
from auditor.importing import cells
from auditor.importing.columns import Entry
from auditor.models import Client, Site
from auditor.pipeline import timetables
from auditor.pipeline.schedules import set_schedule, timetable_of
from crawler.addresses import origin_of, site_of

_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Action(StrEnum):
    ADD = "add"
    UPDATE = "update"
    KEEP = "unchanged"
    REFUSE = "error"


@dataclass(slots=True)
class Result:
    row: int
    client: str
    url: str
    action: Action = Action.KEEP
    details: list[str] = field(default_factory=list)  # what changes, or what is wrong


@dataclass(frozen=True, slots=True)
class Outcome:
    results: list[Result]
    new_clients: int

    @property
    def counts(self) -> Counter[str]:
        return Counter(result.action.value for result in self.results)

    def __str__(self) -> str:
        clients, counts = self.new_clients, self.counts
        added, refused = counts[Action.ADD], counts[Action.REFUSE]
        return (
            f"{clients:,} new client{pluralize(clients)}, {added:,} new site{pluralize(added)}, "
            f"{counts[Action.UPDATE]:,} updated, {counts[Action.KEEP]:,} unchanged, "
            f"{refused:,} row{pluralize(refused)} left out for errors."
        )


@transaction.atomic
def store(entries: list[Entry], *, dry_run: bool = False) -> Outcome:
    """A dry run does the same and rolls back, so a preview cannot differ from the import."""
    importer = _Importer()
    results = [importer.take(entry) for entry in entries]
    transaction.set_rollback(dry_run)
    return Outcome(results, importer.new_clients)


class _Importer:
    def __init__(self) -> None:
        # Matched here, because SQLite ignores the case of ASCII letters only.
        self._clients = {_key(one.name): one for one in Client.objects.order_by("-pk")}
        self._said: dict[tuple[int, str], tuple[int, Any]] = {}  # by site and field: row and value
        self.new_clients = 0

    def take(self, entry: Entry) -> Result:
        name = site_fields.one_line(entry.values.get("client", ""))
        result = Result(entry.row, name, entry.values.get("url", ""))
        try:
            self._apply(entry, result)
        except ValidationError as error:
            result.action, result.details = Action.REFUSE, error.messages
        return result

    def _apply(self, entry: Entry, result: Result) -> None:
        """Every check comes before the first write."""
        values = _cleaned(entry)
        site = self._site_at(values.pop("url"), result.client)
        client = self._client_for(site, result.client)
        doubts = _settle_phone(values, site, is_number=entry.phone_is_number)
        self._check_against_earlier_rows(site, values)

        former = site.client if site.pk else None
        stored = vars(site) | {"schedule": timetable_of(site)}
        changed = {name: value for name, value in values.items() if stored[name] != value}
        result.client, result.url = client.name, site.url
        if former and former != client:
            result.details.append(f"Moves from “{former}”.")
        for name, value in changed.items():
            was = f"{_shown(stored[name])} → " if stored[name] else ""
            result.details.append(cells.about(name, was + _shown(value)))
        if not former or result.details:
            result.action = Action.UPDATE if former else Action.ADD
            self._save(site, client, changed, changed.pop("schedule", stored["schedule"]))
        result.details += doubts
        if former and former != client and not _is_in_use(former):
            self._clients.pop(_key(former.name), None)
            former.delete()
        for name, value in values.items():
            self._said.setdefault((site.pk, name), (entry.row, value))

    def _save(
        self,
        site: Site,
        client: Client,
        fields: dict[str, Any],
        timetable: timetables.Timetable | None,
    ) -> None:
        if client.pk is None:
            client.save()
            self._clients[_key(client.name)] = client
            self.new_clients += 1
        for name, value in (fields | {"client": client}).items():
            setattr(site, name, value)
        site.save(update_fields=["client", *fields] if site.pk else None)
        set_schedule(site, timetable)  # also if it is the same: a new country moves its time zone

    def _site_at(self, url: str, client: str) -> Site:
        twins = site_fields.same_site(url).select_related("client", "schedule").order_by("pk")
        return min(
            twins,
            key=lambda site: (_key(site.client.name) != _key(client), site.url != url),
            default=Site(url=url),
        )

    def _client_for(self, site: Site, name: str) -> Client:
        if site.pk and _key(name) in ("", _key(site.client.name)):
            return site.client
        if not name:
            raise ValidationError("Client: The cell is empty, and a new site needs a client.")
        if site.pk and not _is_filed_under_its_host(site):
            raise ValidationError(
                f"Client: This site already belongs to “{site.client}”. "
                "If that is the same client, give them one name."
            )
        client = self._clients.get(_key(name)) or Client(name=name)
        try:
            client.clean_fields()
        except ValidationError as error:
            raise ValidationError(cells.about("client", error.messages[0])) from None
        return client

    def _check_against_earlier_rows(self, site: Site, values: dict[str, Any]) -> None:
        for name, value in values.items():
            row, earlier = self._said.get((site.pk, name), (0, value))
            if earlier != value:
                message = f"Row {row} has the same site with “{_shown(earlier)}”."
                raise ValidationError(cells.about(name, message))


def _cleaned(entry: Entry) -> dict[str, Any]:
    values, errors = {}, list(entry.errors)
    for name, text in entry.values.items():
        try:
            if name == "schedule":
                values[name] = timetables.parse(text)
            elif name != "client":
                values[name] = site_fields.clean(name, text)
        except ValueError as error:
            errors.append(cells.about(name, str(error)))
        except ValidationError as error:
            errors.append(cells.about(name, error.messages[0]))
    if not errors and "url" not in values:
        errors.append("URL: The cell is empty.")
    if errors:
        raise ValidationError(errors)
    return values


def _settle_phone(values: dict[str, Any], site: Site, *, is_number: bool) -> list[str]:
    """Puts right what a spreadsheet has done to the number, and returns any doubt that is left."""
    if not (phone := values.get("phone")):
        return []
    if site.phone and phone.isdecimal() and cells.same_phone(site.phone, phone):
        values["phone"] = site.phone
    elif is_number:
        restored = cells.restored_phone(phone, values.get("country", site.country))
        values["phone"] = restored or phone
        if not restored:
            return [
                "Check the phone: its cell is a number, which drops a leading 0 or +. "
                "Give the country, or format the column as text."
            ]
    return []


def _is_filed_under_its_host(site: Site) -> bool:
    """As `altspot audit` leaves a site, and the dashboard if no client is named."""
    return site.client.name.removeprefix("www.") == site_of(origin_of(site.url))


def _is_in_use(client: Client) -> bool:
    """Whether anything at all refers to it: a site, a person, an alert's channel."""
    return any(
        relation.related_model._default_manager.filter(**{relation.field.name: client}).exists()
        for relation in Client._meta.related_objects
    )


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).translate(_QUOTES).casefold().split())


def _shown(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value or "none")
