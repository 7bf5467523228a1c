"""Turns files of games into batches or records, and divides them among workers."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from plypipe.samples import Batch, read_samples
from plypipe.tools import flags, pipe

FileName = str | os.PathLike[str]
Files = FileName | Iterable[FileName]

SAMPLE_OPTIONS = {"fields", "planes", "view", "eval_scale", "from_ply", "min_clock", "per_game", "shuffle"}
INPUT_OPTIONS = {"threads", "quiet", "strict", "rejects", "allow_truncated"}
# With these, the games must be chosen as a whole before they are divided.
WHOLE_OPTIONS = {"limit", "dedupe", "dedupe_moves", "balance", "shuffle", "invert", "shard"}


def paths_of(files: Files) -> list[str]:
    paths = [os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    if not paths:
        raise ValueError("no files were given")
    return paths


def distributed_rank() -> tuple[int, int]:
    """This process's rank and the number of ranks, from torch.distributed or else as torchrun sets them."""
    distributed = sys.modules.get("torch.distributed")
    if distributed is not None and distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    if "RANK" in os.environ and "WORLD_SIZE" in os.environ:
        return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    return 0, 1


def own_part(rank: tuple[int, int] | None) -> tuple[int, int]:
    """Which of how many parts is this DataLoader worker's, on this rank."""
    index, count = rank or distributed_rank()
    if not 0 <= index < count:
        raise ValueError(f"rank is {(index, count)}, not a number from 0 and the count of ranks")
    data = sys.modules.get("torch.utils.data")
    worker = data.get_worker_info() if data is not None else None
    return (index, count) if worker is None else (index + count * worker.id, count * worker.num_workers)


def filters(options: dict[str, object], part: tuple[int, int]) -> list[tuple[str, dict[str, object]]]:
    index, count = part
    shard: dict[str, object] = {"shard": f"{index + 1}/{count}"} if count > 1 else {}
    if "shard" in options and shard:
        raise ValueError("shard cannot be combined with workers or ranks; use rank=(index, count)")
    stages = [options, shard] if WHOLE_OPTIONS & options.keys() else [options | shard]
    return [("gamefilter", stage) for stage in stages if stage.keys() - {"seed"}]


def commands_for(
    stages: list[tuple[str, dict[str, object]]], files: Files, reading: dict[str, object], parts: int
) -> list[list[str]]:
    if parts > 1 and reading.get("rejects"):
        raise ValueError("rejects needs a single worker and rank")
    shared = {
        "threads": reading.pop("threads", 1 if parts > 1 else None),
        "quiet": reading.pop("quiet", None),
    }
    commands = [[tool, *flags(options | shared)] for tool, options in stages]
    commands[0] += [*flags(reading), "--", *paths_of(files)]
    return commands


def take(options: dict[str, object], names: Iterable[str]) -> dict[str, object]:
    return {name: options.pop(name) for name in list(names) if name in options}


def batches(
    files: Files,
    batch_size: int = 1024,
    *,
    seed: int = 1,
    epoch: int = 0,
    rank: tuple[int, int] | None = None,
    **options: object,
) -> Iterator[Batch]:
    """Yields dicts of arrays about the position before each move of the games in `files`.

    The options are those of gamefilter and pos2tensor. Where both have one name, `shuffle` mixes samples and
    `shuffle_games` games, and `dedupe` drops games and `dedupe_positions` samples. Another `epoch` picks and
    mixes samples anew, from the same games. `rank` is (index, count), where torch does not tell it.
    """
    sampling = take(options, SAMPLE_OPTIONS | {name for name in options if name.startswith("drop_")})
    sampling |= {"format": "samples", "dedupe": options.pop("dedupe_positions", None), "seed": seed + epoch}
    if options.pop("shuffle_games", False):
        options["shuffle"] = True
    reading, part = take(options, INPUT_OPTIONS), own_part(rank)
    stages = [*filters(options | {"seed": seed}, part), ("pos2tensor", sampling)]
    with pipe(commands_for(stages, files, reading, part[1])) as stream:
        yield from read_samples(stream, batch_size)


def games(
    files: Files, *, rank: tuple[int, int] | None = None, **options: object
) -> Iterator[dict[str, Any]]:
    """Yields the records of plypipe-games(5) that pass gamefilter's options, divided as batches are."""
    reading, part = take(options, INPUT_OPTIONS), own_part(rank)
    with pipe(commands_for(filters(options, part) or [("gamecat", {})], files, reading, part[1])) as stream:
        for line in stream:
            if not line.endswith(b"\n"):
                raise EOFError("the last record is cut off")
            yield json.loads(line)


def vocabulary() -> list[str]:
    """The 2,112 tokens by id, of which the moves are in UCI."""
    with pipe([["pgn2tokens", "--write-tokenizer=/dev/stdout", os.devnull]]) as stream:
        text = stream.read()
    ids = json.loads(text)["model"]["vocab"]
    return sorted(ids, key=ids.get)
