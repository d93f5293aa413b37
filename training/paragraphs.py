"""Trains the line affinity model: python -m training.paragraphs"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch

from spotting.paragraphs import affinity, arcs, features
from spotting.paragraphs.neighbours import SIDES
from training import layouts
from training.detection import detect
from training.rendering import Graphic, render

STATE = 48
GRAPHICS_PER_STEP = 24
Example = tuple[features.Graph, np.ndarray]  # with [line, side]: is the neighbour's paragraph ours?


def examples_from(graphics: Sequence[Graphic], readings: int, random: Random) -> list[Example]:
    examples = []
    for graphic in list(graphics) * readings:
        found = detect(graphic, random)
        if len(found) < 2:
            continue
        lines = [each.line for each in found]
        # Text often fills only a corner of a real image.
        side = round(max(graphic.width, graphic.height) * random.choice((1, 1, 1.3, 2, 3)))
        graph = features.measure(lines, arcs.fit(lines), 1, side)
        paragraphs = np.array([each.paragraph for each in found])
        examples.append((graph, paragraphs[graph.neighbours] == paragraphs[:, None]))
    return examples


def untrained(feature_count: int) -> dict[str, torch.Tensor]:
    shapes = {"read": (feature_count, 2 * STATE), "embed": (2 * STATE, STATE)}
    for step in range(affinity.ROUNDS):
        shapes |= {f"own{step}": (STATE, STATE), f"around{step}": (len(SIDES) * STATE, STATE)}
    shapes["score"] = (STATE, len(SIDES))
    weights = {}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = (torch.randn(inputs, outputs) * 0.7 / inputs**0.5).requires_grad_()
        weights[f"{name}_bias"] = torch.zeros(outputs, requires_grad=True)
    return weights


def loss_on(weights: dict[str, torch.Tensor], batch: Sequence[Example]) -> torch.Tensor:
    graphs = [graph for graph, _ in batch]
    sizes = np.array([len(graph.features) for graph in graphs])
    first_line = np.repeat(sizes.cumsum() - sizes, sizes)[:, None]
    values = torch.from_numpy(np.vstack([graph.features for graph in graphs]))
    others = torch.from_numpy(np.vstack([graph.neighbours for graph in graphs]) + first_line)
    present = torch.from_numpy(np.vstack([graph.present for graph in graphs]))
    together = torch.from_numpy(np.vstack([labels for _, labels in batch])).float()
    # Otherwise long menus would drown out the three-line banners that sites mostly show.
    importance = present * torch.from_numpy(np.repeat(sizes**-0.5, sizes)[:, None]).float()

    odds = affinity.forward(weights, values + 0.05 * torch.randn_like(values), others, present)
    losses = torch.nn.functional.binary_cross_entropy_with_logits(odds, together, reduction="none")
    return (losses * importance).sum() / importance.sum().clamp(min=1)


def train(examples: list[Example], epochs: int, random: Random) -> dict[str, np.ndarray]:
    torch.set_num_threads(1)
    torch.manual_seed(random.getrandbits(32))
    weights = untrained(examples[0][0].features.shape[1])
    starts = range(0, len(examples), GRAPHICS_PER_STEP)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, epochs * len(starts))
    for epoch in range(epochs):
        random.shuffle(examples)
        total = 0.0
        for start in starts:
            loss = loss_on(weights, examples[start : start + GRAPHICS_PER_STEP])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(starts):.4f}", flush=True)
    return {name: values.detach().numpy().astype(np.float16) for name, values in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphics", type=int, default=4000)
    parser.add_argument("--readings", type=int, default=3, help="noisy readings of each graphic")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--output", type=Path, default=affinity.WEIGHTS_FILE)
    options = parser.parse_args()

    random = Random(0)
    graphics = list(render(layouts.SEEN, layouts.SEEN_FONTS, options.graphics, seed=0))
    weights = train(examples_from(graphics, options.readings, random), options.epochs, random)
    np.savez(options.output, allow_pickle=False, **weights)


if __name__ == "__main__":
    main()
