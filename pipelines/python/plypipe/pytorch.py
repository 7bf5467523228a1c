"""Batches for a DataLoader."""

from collections.abc import Iterator
from typing import Any

import torch
from torch.utils.data import IterableDataset

from plypipe.reading import batches, process_group_rank
from plypipe.samples import Batch
from plypipe.sources import Games, source_of


class Batches(IterableDataset[Batch]):  # type: ignore[misc]
    """Takes the arguments of plypipe.batches. As it yields batches, a DataLoader needs batch_size=None."""

    def __init__(self, files: Games, batch_size: int = 1024, *, epoch: int = 0, **options: object) -> None:
        if isinstance(files, Iterator):
            files, text = source_of(files)
            if text is not None:
                raise TypeError("an iterator of games would last for one epoch; give a list or a data set")
        self.files = files
        self.batch_size = batch_size
        self.options: dict[str, Any] = options
        self.epoch = torch.tensor(epoch, device="cpu").share_memory_()  # So that persistent workers see it.
        self.parent_rank: tuple[int, int] | None = None

    def set_epoch(self, epoch: int) -> None:
        self.epoch.fill_(epoch)

    def __iter__(self) -> Iterator[Batch]:
        rank = self.options.get("rank") or process_group_rank() or self.parent_rank
        options: dict[str, Any] = self.options | {"rank": rank, "epoch": int(self.epoch)}
        return batches(self.files, self.batch_size, **options)

    # A worker that is spawned cannot ask torch.distributed. It gets this state when iteration starts.
    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"parent_rank": process_group_rank()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        self.epoch.share_memory_()
