"""Trains a small convolutional policy on a file of games, and scores it on the others of a split.

Usage: train_policy.py GAMES.pgn.zst [EPOCHS]
"""

import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

import plypipe
from plypipe.pytorch import Batches
from plypipe.tools import find_tool

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
SAMPLES: dict[str, Any] = {"test_share": 0.05, "view": "mover", "planes": ["castling", "en-passant"]}
COLUMNS = ("id", "ply", "rating", "clock", "legal", "played", "choice", "rank", "probability")


def make_model(width: int = 64, layers: int = 6) -> nn.Module:
    blocks = [
        nn.Sequential(nn.Conv2d(inputs, width, 3, padding=1), nn.BatchNorm2d(width), nn.ReLU())
        for inputs in [17] + [width] * (layers - 1)
    ]
    return nn.Sequential(*blocks, nn.Conv2d(width, 32, 1), nn.Flatten(), nn.Linear(32 * 64, 2112)).to(DEVICE)


def load(dataset: Batches) -> Iterator[dict[str, Tensor]]:
    for batch in torch.utils.data.DataLoader(dataset, batch_size=None, num_workers=2):
        yield {name: values.to(DEVICE) for name, values in batch.items()}


def logits_of(model: nn.Module, batch: dict[str, Tensor]) -> Tensor:
    return model(batch["board"].permute(0, 3, 1, 2).float()).masked_fill(~batch["legal"], -torch.inf)


def train(model: nn.Module, games: str, epochs: int) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
    for epoch in range(epochs):
        for batch in load(Batches(games, 512, split="train", shuffle=200_000, epoch=epoch, **SAMPLES)):
            loss = nn.functional.cross_entropy(logits_of(model, batch), batch["move"])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        print(f"epoch {epoch + 1} of {epochs} is done", file=sys.stderr)


def predictions(model: nn.Module, games: str) -> Iterator[tuple[object, ...]]:
    names = plypipe.vocabulary()
    yield COLUMNS
    for batch in load(Batches(games, split="test", dedupe_moves=True, **SAMPLES)):
        chances = logits_of(model, batch).softmax(1)
        chance = chances.gather(1, batch["move"][:, None])
        columns = [batch[name] for name in ("game", "ply", "elo", "clock", "move")]
        columns += [batch["legal"].sum(1), chances.argmax(1), (chances > chance).sum(1) + 1, chance[:, 0]]
        for row in zip(*(column.tolist() for column in columns), strict=True):
            game, ply, elo, clock, move, legal, choice, rank, probability = row
            rating, seconds = elo if elo >= 0 else "", clock if clock >= 0 else ""
            yield game, ply, rating, seconds, legal, names[move], names[choice], rank, probability


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    torch.manual_seed(1)
    model = make_model()
    train(model, sys.argv[1], int(sys.argv[2]) if len(sys.argv) == 3 else 1)
    with torch.no_grad():
        table = "".join("\t".join(map(str, row)) + "\n" for row in predictions(model.eval(), sys.argv[1]))
    subprocess.run([find_tool("predstats"), "--from-ply", "11"], input=table, text=True, check=True)


if __name__ == "__main__":
    main()
