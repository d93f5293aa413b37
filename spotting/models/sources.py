"""Finds a repository's files in a chosen folder or on the hub."""

import os
from pathlib import Path
from typing import NamedTuple

from spotting.errors import SpotterUnavailable
from spotting.models import hub
from spotting.models.pins import repositories


class Model(NamedTuple):
    folder: Path
    digest: str  # of its content, so that the same files have one identity wherever they lie


def lacking(models: Path, name: str) -> list[str]:
    """The files of a repository that the folder does not hold."""
    paths = (models / name / file for file in repositories()[name].files)
    return [
        str(path.relative_to(models))
        for path in paths
        if not (os.access(path, os.R_OK) and path.is_file() and path.stat().st_size)
    ]


def locate(name: str, models: Path | None) -> Model:
    """A chosen folder is trusted as it is, and rules out the hub. May raise HubUnreachable."""
    repository = repositories()[name]
    if models is None:
        return Model(hub.fetch(repository), "".join(p.sha256 for p in repository.files.values()))
    if not os.path.isdir(models):  # noqa: PTH112  (Path.is_dir raises when permission is lacking)
        raise SpotterUnavailable(f"The model folder {models} (ALTSPOT_MODELS) does not exist.")
    if missing := lacking(models, name):
        raise SpotterUnavailable(f"The model folder {models} (ALTSPOT_MODELS) lacks {missing[0]}.")
    folder = models / name
    return Model(folder, "".join(hub.sha256_of(folder / file) for file in repository.files))
