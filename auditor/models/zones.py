"""Time zones by name and by country."""

from functools import cache
from importlib.resources import files

# The time zone database lists a country's main zone first, except for these.
_MOST_POPULOUS = {
    "AU": "Australia/Sydney",
    "BR": "America/Sao_Paulo",
    "CA": "America/Toronto",
    "RU": "Europe/Moscow",
    "UA": "Europe/Kyiv",
    "UZ": "Asia/Tashkent",
}


def zone_of(country: str) -> str:
    listed = (zone for code, zone in _table() if code == country)
    return _MOST_POPULOUS.get(country) or next(listed, "UTC")


def usual_zones() -> list[str]:
    return ["UTC", *sorted(zone for _, zone in _table())]


def zone_named(text: str) -> str:
    """The name as the database spells it. Raises ValueError with the cause."""
    wanted = "_".join(text.split()).casefold()
    if wanted and wanted not in _spellings():
        raise ValueError(f"“{text[:40]}” is not a time zone. Give one such as Europe/London.")
    return _spellings().get(wanted, "")


@cache
def _spellings() -> dict[str, str]:
    names = files("tzdata").joinpath("zones").read_text("utf-8").split()
    return {name.casefold(): name for name in names}


@cache
def _table() -> list[tuple[str, str]]:
    lines = files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [(row[0], row[2]) for row in rows]
