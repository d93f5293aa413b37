"""The characters that a recogniser's classes stand for."""

import re
from pathlib import Path

import yaml

from spotting.errors import SpotterUnavailable

# A YAML parser spends longer on 18,708 entries than the networks do on an image. Letters beyond
# ASCII mean nothing to YAML, so each run of them is folded into one entry before it parses.
PLAIN_RUN = re.compile(r"(?:^  - [\xa1-\u2027\u202a-\ud7ff\uf900-\ufefe\uff00-\ufffd]\n)+", re.M)
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_characters(folder: Path) -> list[str]:
    """By class: the blank, the entries of the folder's `inference.yml`, then the space."""
    path = folder / "inference.yml"
    try:
        text = path.read_text(encoding="utf-8")
        folded = PLAIN_RUN.sub(lambda run: f"  - run: {run[0][4::6]}\n", text)
        entries = yaml.load(folded, LOADER)["PostProcess"]["character_dict"]
        runs = [entry["run"] if isinstance(entry, dict) else [str(entry)] for entry in entries]
    except (OSError, ValueError, LookupError, TypeError, yaml.YAMLError) as error:
        raise SpotterUnavailable(f"{path} holds no PostProcess.character_dict list") from error
    return ["", *(character for run in runs for character in run), " "]
