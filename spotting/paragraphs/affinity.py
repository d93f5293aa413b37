"""A small graph network that scores whether a line and each neighbour share a paragraph."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from spotting.paragraphs.features import Graph
from spotting.paragraphs.neighbours import OPPOSITE

WEIGHTS_FILE = Path(__file__).with_name("affinity.npz")
ROUNDS = 3  # of passing state between neighbours: a row learns what the rows around it look like


def forward(weights: Mapping[str, Any], features: Any, neighbours: Any, present: Any) -> Any:
    """Log odds by [line, side]. Takes numpy arrays, or torch tensors in training."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}_bias"]

    state = layer("embed", layer("read", features).clip(min=0)).clip(min=0)
    for step in range(ROUNDS):
        around = (state[neighbours] * present[..., None]).reshape(len(state), -1)
        update = layer(f"own{step}", state) + layer(f"around{step}", around)
        state = state + update.clip(min=0)
    return layer("score", state)


def links(graph: Graph) -> list[list[int]]:
    """The pairs of lines that belong together."""
    others, present = graph.neighbours, graph.present
    odds = forward(_weights(), graph.features, others, present)
    mutual = others[others, OPPOSITE] == np.arange(len(others))[:, None]
    lines, sides = np.nonzero(present & (odds + mutual * odds[others, OPPOSITE] > 0))
    return np.transpose([lines, others[lines, sides]]).tolist()


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS_FILE) as stored:
        return {name: values.astype(np.float32) for name, values in stored.items()}
