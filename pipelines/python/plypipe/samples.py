"""Reads the sample stream of plypipe-tensors(5)."""

import io
import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

Batch = dict[str, "np.ndarray[Any, Any]"]

MAGIC = b"\x89PLYSAMP"
NEWEST_VERSION = 2


def is_packed(field: dict[str, Any]) -> bool:
    return bool(field["shape"]) and field["type"] in ("|u1", "|b1")


class SampleStream:
    def __init__(self, stream: io.BufferedIOBase) -> None:
        self.stream = stream
        self.version = 0
        self.samples_of_all_portions = 0  # Known at the end.
        self.fields = self.read_header(stream.read(len(MAGIC)))
        self.row = np.dtype(
            [
                (f["name"], "u1", (math.prod(f["shape"]) // 8,))
                if is_packed(f)
                else (f["name"], f["type"], tuple(f["shape"]))
                for f in self.fields
            ]
        )

    def read_into(self, buffer: memoryview) -> memoryview:
        filled = 0
        while filled < len(buffer):
            count = self.stream.readinto(buffer[filled:])
            if not count:
                raise EOFError("the sample stream is cut off")
            filled += count
        return buffer

    def read(self, size: int) -> memoryview:
        return self.read_into(memoryview(bytearray(size)))

    def read_number(self, size: int = 4) -> int:
        return int.from_bytes(self.read(size), "little")

    def read_header(self, magic: bytes) -> list[dict[str, Any]]:
        if not magic.strip():  # A tool that fails leaves white space.
            raise EOFError("the sample stream is empty, or cut off before its header")
        if magic != MAGIC:
            raise ValueError("this is not the uncompressed output of pos2tensor --format samples")
        self.version = self.read_number()
        if not 1 <= self.version <= NEWEST_VERSION:
            raise ValueError(
                f"the sample stream has version {self.version}, and needs a newer plypipe package"
            )
        return list(json.loads(bytes(self.read(self.read_number()))))

    def block_sizes(self) -> Iterator[int]:
        """Goes on through streams that were joined with cat."""
        while True:
            while rows := self.read_number():
                yield rows
            if self.version >= 2:
                self.samples_of_all_portions = self.read_number(8)
            if not (magic := self.stream.read(len(MAGIC))):
                return
            if self.read_header(magic) != self.fields:
                raise ValueError("the joined sample streams differ in their fields")

    def unpack(self, buffer: memoryview) -> Batch:
        rows, batch = np.frombuffer(buffer, self.row), {}
        for field in self.fields:
            name = field["name"]
            if is_packed(field):
                bits = np.unpackbits(rows[name], axis=1, bitorder="little")
                batch[name] = bits.view(field["type"]).reshape(len(rows), *field["shape"])
            elif field["type"].startswith("|S"):
                batch[name] = np.array([text.decode() for text in rows[name].tolist()], str)
            else:  # Losses and embeddings want ids in 64 bits.
                batch[name] = rows[name].astype(np.int64 if name in ("move", "tokens") else field["type"])
        return batch

    def blocks(self) -> Iterator[Batch]:
        for rows in self.block_sizes():
            yield self.unpack(self.read(rows * self.row.itemsize))

    def batches(self, batch_size: int, portions: int = 1) -> Iterator[Batch]:
        """As many as each other of so many `portions` of pos2tensor gives."""
        if batch_size < 1:
            raise ValueError("batch_size must be at least 1")
        size = self.row.itemsize
        buffer = memoryview(bytearray(batch_size * size))
        filled = samples = 0
        for left in self.block_sizes():
            samples += left
            while left > 0:
                if filled == batch_size:
                    yield self.unpack(buffer)
                    filled = 0
                count = min(left, batch_size - filled)
                self.read_into(buffer[filled * size : (filled + count) * size])
                filled, left = filled + count, left - count

        # Some portions may have one sample more, and a batch for it alone. The others then make two batches
        # of their last. Where they cannot, that sample is left out.
        fewest, longer = divmod(self.samples_of_all_portions, portions)
        if longer > 0 and fewest % batch_size == 0:
            if batch_size == 1 or fewest == 0:
                filled -= samples - fewest
            elif samples == fewest:
                yield self.unpack(buffer[: filled // 2 * size])
                buffer, filled = buffer[filled // 2 * size :], filled - filled // 2
        if filled > 0:
            yield self.unpack(buffer[: filled * size])


def read_samples(stream: io.BufferedIOBase, batch_size: int = 1024) -> Iterator[Batch]:
    """Yields batches from a binary stream, such as an open file. Only the last may be smaller."""
    yield from SampleStream(stream).batches(batch_size)
