"""Batches for a DataLoader. Only this module needs torch."""

from collections.abc import Iterator
from typing import Any

from torch.utils.data import IterableDataset

from plypipe.reading import Files, batches, distributed_rank, paths_of
from plypipe.samples import Batch


class Batches(IterableDataset[Batch]):  # type: ignore[misc]
    """Takes the arguments of plypipe.batches. As it yields batches, a DataLoader needs batch_size=None."""

    def __init__(self, files: Files, batch_size: int = 1024, **options: object) -> None:
        self.files = paths_of(files)
        self.batch_size = batch_size
        # A spawned worker cannot ask torch.distributed.
        self.options: dict[str, Any] = {"rank": distributed_rank(), **options}

    def set_epoch(self, epoch: int) -> None:
        self.options["epoch"] = epoch

    def __iter__(self) -> Iterator[Batch]:
        return batches(self.files, self.batch_size, **self.options)
