"""Trains a small transformer over the 64 squares, scores it beside `human`, and plays it against Stockfish.

    python3 train_policy.py GAMES [EPOCHS]
    torchrun --standalone --nproc-per-node 2 train_policy.py GAMES [EPOCHS]

Afterwards any tool takes it as --model 'exec:python3 train_policy.py --serve policy/weights.pt'.
"""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, distributed, nn
from torch.nn.functional import cross_entropy, one_hot

import plypipe
from plypipe.pytorch import Batches
from plypipe.tools import find_tool

DEVICE = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if torch.cuda.is_available() else "cpu")
SAMPLES: dict[str, Any] = {"view": "mover", "planes": ["castling", "en-passant"], "history": 2}
PLANES = 12 + 5 + 2 * 12
TEST_SHARE = 0.05


class Policy(nn.Module):  # type: ignore[misc]
    """Each square is a token. A move's logit is its origin's query times its target's key."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.embed = nn.Linear(PLANES + 4, width)
        self.squares = nn.Parameter(torch.randn(64, width) * 0.2)
        self.blocks = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(width, 4, 4 * width, 0, "gelu", batch_first=True, norm_first=True)
                for _ in range(layers)
            ),
            nn.LayerNorm(width),
        )
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)
        self.promotions, self.value = nn.Linear(width, 5), nn.Linear(width, 1)
        for name, values in plypipe.move_table().items():
            self.register_buffer(name, torch.as_tensor(values))

    def forward(self, arrays: dict[str, Any]) -> dict[str, Tensor]:
        board, *elos = (torch.as_tensor(arrays[name]).to(DEVICE) for name in ("board", "elo", "opponent_elo"))
        ratings = torch.stack(elos, 1)[:, None].expand(-1, 64, -1)
        known = ratings > 0
        inputs = torch.cat([board.flatten(1, 2), known, known * (ratings - 1500) / 500], 2)
        x = self.blocks(self.embed(inputs) + self.squares)
        pairs = self.query(x) @ self.key(x).mT / x.shape[2] ** 0.5
        logits = pairs[:, self.origin, self.target] + self.promotions(x)[:, self.target, self.promotion]
        return {"logits": logits, "value": self.value(x.mean(1))[:, 0].tanh()}


def loss_of(answer: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
    target = batch["shares"] if "shares" in batch else one_hot(batch["move"], 2112).float()
    errors = torch.where(batch["result"].isnan(), 0, answer["value"] - batch["result"].nan_to_num())
    return cross_entropy(answer["logits"].masked_fill(~batch["legal"], -1e4), target) + errors.square().mean()


def train(options: argparse.Namespace, weights: Path) -> None:
    torch.manual_seed(1)
    size = {"width": options.width, "layers": options.layers}
    model = trained = Policy(**size).to(DEVICE)
    if "RANK" in os.environ:
        if DEVICE.type == "cuda":
            torch.cuda.set_device(DEVICE)
        distributed.init_process_group("nccl" if DEVICE.type == "cuda" else "gloo")
        trained = nn.parallel.DistributedDataParallel(model)
    fields = ["default", "shares"] if options.shares else ["default"]
    choice: dict[str, Any] = {"split": "train", "test_share": TEST_SHARE, "shuffle": 100_000}
    samples = Batches(options.games, options.batch, fields=fields, **choice, **SAMPLES)
    loader = torch.utils.data.DataLoader(samples, batch_size=None, num_workers=1, persistent_workers=True)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
    for epoch in range(options.epochs):
        samples.set_epoch(epoch)
        losses = []
        for arrays in loader:
            batch = {name: values.to(DEVICE) for name, values in arrays.items()}
            loss = loss_of(trained(batch), batch)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            losses.append(loss.detach())
        if not losses:
            sys.exit(f"{options.games} has no moves to train on")
        print(
            f"epoch {epoch + 1}: {len(losses)} steps, loss {torch.stack(losses).mean():.3f}", file=sys.stderr
        )
    if distributed.is_initialized():
        distributed.destroy_process_group()
    if os.environ.get("RANK", "0") != "0":
        sys.exit(0)
    torch.save({"size": size, "state": model.state_dict()}, weights)


def serve(weights: str) -> None:
    saved = torch.load(weights, map_location=DEVICE)
    model = Policy(**saved["size"]).to(DEVICE).eval()
    model.load_state_dict(saved["state"])
    with torch.inference_mode():
        plypipe.serve(model, **SAMPLES)


def judge(options: argparse.Namespace, weights: Path) -> None:
    def run(tool: str, *arguments: object, stdout: int | None = None) -> None:
        if status := subprocess.call([find_tool(tool), *map(str, arguments)], stdout=stdout):
            sys.exit(status)

    mine = "exec:" + shlex.join([sys.executable, __file__, "--serve", str(weights)])
    test, match = options.output / "test.jsonl", options.output / "match.pgn"
    run(
        "gamefilter",
        "--split=test",
        f"--test-share={TEST_SHARE}",
        "--dedupe-moves",
        "-o",
        test,
        options.games,
    )
    tables = {name: options.output / f"{name}.tsv" for name in ("model", "human")}
    run("movepredict", "--model", mine, test, "-o", tables["model"])
    run("movepredict", "--model", "human", test, "-o", tables["human"])
    run("predstats", "--from-ply=11", *(f"{name}={table}" for name, table in tables.items()))
    stockfish = ["--opponent=stockfish", "--opponent-option=UCI_Elo=1350", "--opponent-nodes=1000"]
    run(
        "selfplay",
        "--model",
        mine,
        "--name=model",
        *stockfish,
        "--games",
        options.match,
        "--resume-if-same",
        "-o",
        match,
    )
    run("matchstats", match, stdout=sys.stderr.fileno())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("games", nargs="?")
    job.add_argument("--serve", metavar="WEIGHTS")
    parser.add_argument("epochs", nargs="?", type=int, default=1)
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("policy"), help="a folder; default: %(default)s"
    )
    parser.add_argument("--shares", action="store_true", help="learn what gamescore --shares has recorded")
    for name, default in {"width": 128, "layers": 4, "batch": 512, "match": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default, help="default: %(default)s")
    options = parser.parse_args()
    if options.serve:
        return serve(options.serve)
    options.output.mkdir(parents=True, exist_ok=True)
    train(options, options.output / "weights.pt")
    judge(options, options.output / "weights.pt")


if __name__ == "__main__":
    main()
