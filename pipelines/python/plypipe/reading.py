"""Turns games into batches or records, and divides them among ranks and workers."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from plypipe.samples import Batch, SampleStream
from plypipe.sources import Games, divides_itself, source_of
from plypipe.tools import Pipe, command, options_of

Options = dict[str, Any]


class Portion(NamedTuple):
    number: int = 0
    of: int = 1

    def within(self, whole: "Portion") -> "Portion":
        return Portion(whole.number * self.of + self.number, whole.of * self.of)

    def option(self) -> Options:
        return {"portion": f"{self.number + 1}/{self.of}"} if self.of > 1 else {}


def process_group_rank() -> tuple[int, int] | None:
    distributed = sys.modules.get("torch.distributed")
    if distributed is not None and distributed.is_available() and distributed.is_initialized():
        return distributed.get_rank(), distributed.get_world_size()
    return None


def rank_portion(rank: tuple[int, int] | None) -> Portion:
    """As given, or from torch.distributed, or else as torchrun sets it."""
    rank = rank or process_group_rank()
    if rank is None and "RANK" in os.environ and "WORLD_SIZE" in os.environ:
        rank = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    if rank is not None and not 0 <= rank[0] < rank[1]:
        raise ValueError(f"rank is {rank}, not a number from 0 and the count of ranks")
    return Portion(*rank or ())


def worker_portion(games: Games) -> Portion:
    data = sys.modules.get("torch.utils.data")
    if data is None or (worker := data.get_worker_info()) is None or divides_itself(games):
        return Portion()
    return Portion(worker.id, worker.num_workers)


def take(options: Options, *names: str) -> Options:
    return {name: options.pop(name) for name in names if name in options}


def take_reading(options: Options) -> Options:
    """Those that say how to read games, and so belong to whichever tool comes first."""
    if taken := sorted(options.keys() & {"output", "to", "format", "portion", "help", "version"}):
        raise ValueError(f"{taken[0]} is not an option here")
    shared = [
        name for name in options if name in options_of("gamefilter") and name in options_of("pos2tensor")
    ]
    return take(options, *(name for name in shared if name not in ("shuffle", "dedupe", "seed")))


def start(games: Games, stages: list[tuple[str, Options]], reading: Options, portions: int) -> Pipe:
    if portions > 1 and reading.get("rejects"):
        raise ValueError("rejects needs a single worker and rank")
    shared = {"threads": 1 if portions > 1 else None} | take(reading, "threads", "quiet")
    paths, text = source_of(games)
    (first, options), *others = stages
    commands = [[*command(first, options | shared | reading), "--", *paths]]
    pipe = Pipe(commands + [command(tool, own | shared) for tool, own in others], fed=text is not None)
    if text is not None:
        pipe.feed(text)
    return pipe


def batches(
    files: Games,
    batch_size: int = 1024,
    *,
    seed: int | None = None,
    epoch: int = 0,
    rank: tuple[int, int] | None = None,
    **options: object,
) -> Iterator[Batch]:
    """Yields dicts of arrays about the position before each move of the games in `files`, or in an iterable.

    The options are those of gamefilter and pos2tensor. Where both have one name, `shuffle` mixes samples and
    `shuffle_games` games, and `dedupe` drops games and `dedupe_positions` samples. Another `epoch` picks and
    mixes samples anew, from the same games. `rank` is (index, count), where torch does not tell it.
    """
    choosing = {name: value for name, value in options.items() if value is not None and value is not False}
    sampling = take(choosing, "shuffle") | {"dedupe": choosing.pop("dedupe_positions", None)}
    if choosing.pop("shuffle_games", False):
        choosing["shuffle"] = True
    reading = take_reading(choosing)
    sampling |= take(choosing, *(name for name in choosing if name not in options_of("gamefilter")))

    # Ranks need equally many samples, so each reads all games. Workers can save that time, unless pos2tensor
    # has to remember or to number what came before.
    ranks, workers = rank_portion(rank), worker_portion(files)
    portions = ranks.of * workers.of
    if sampling["dedupe"] or "id" in names_in(sampling.get("fields")):
        ranks, workers = ranks.within(workers), Portion()
    choosing |= workers.option()

    epoch_seed = epoch + (1 if seed is None else seed)
    stages = [("gamefilter", choosing | {"seed": seed})] if choosing else []
    if "shuffle" in choosing and epoch != 0:  # The first order has chosen the games that quotas let through.
        stages.append(("gamefilter", take(choosing, "shuffle", "memory") | {"seed": epoch_seed}))
    stages.append(("pos2tensor", sampling | ranks.option() | {"format": "samples", "seed": epoch_seed}))
    with start(files, stages, reading, portions) as pipe:
        yield from SampleStream(pipe.output).batches(batch_size, ranks.of)


def names_in(value: Any) -> list[str]:  # noqa: ANN401
    """A list as the tools take it: with commas, as several texts, or both."""
    texts = [value] if isinstance(value, str) else () if value is None else value
    return [name.strip().lower() for text in texts for name in text.split(",")]


def games(
    files: Games, *, rank: tuple[int, int] | None = None, **options: object
) -> Iterator[dict[str, Any]]:
    """Yields the records of plypipe-games(5) that pass gamefilter's options, this worker's of them."""
    reading, portion = take_reading(options), rank_portion(rank).within(worker_portion(files))
    with start(files, [("gamefilter", options | portion.option())], reading, portion.of) as pipe:
        for line in pipe.output:
            if not line.endswith(b"\n"):
                raise EOFError("the last record is cut off")
            yield json.loads(line)
