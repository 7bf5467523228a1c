"""Reads the sample stream of plypipe-tensors(5)."""

import io
import json
import math
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

Batch = dict[str, "np.ndarray[Any, Any]"]

MAGIC = b"\x89PLYSAMP"
VERSION = 1


def read_into(stream: io.BufferedIOBase, buffer: memoryview) -> memoryview:
    filled = 0
    while filled < len(buffer):
        count = stream.readinto(buffer[filled:])
        if not count:
            raise EOFError("the sample stream is cut off")
        filled += count
    return buffer


def read_number(stream: io.BufferedIOBase) -> int:
    return int(struct.unpack("<I", read_into(stream, memoryview(bytearray(4))))[0])


def read_header(stream: io.BufferedIOBase, magic: bytes) -> bytes:
    if not magic:
        raise EOFError("the sample stream is empty")
    if magic != MAGIC:
        raise ValueError("this is not the uncompressed output of pos2tensor --format samples")
    if (version := read_number(stream)) != VERSION:
        raise ValueError(f"the sample stream has version {version}, and needs a newer plypipe package")
    return bytes(read_into(stream, memoryview(bytearray(read_number(stream)))))


def block_sizes(stream: io.BufferedIOBase, header: bytes) -> Iterator[int]:
    """Goes on through streams that were joined with cat."""
    while True:
        while rows := read_number(stream):
            yield rows
        if not (magic := stream.read(len(MAGIC))):
            return
        if read_header(stream, magic) != header:
            raise ValueError("the joined sample streams differ in their fields")


def unpack(rows: "np.ndarray[Any, Any]", fields: list[dict[str, Any]]) -> Batch:
    batch = {}
    for field in fields:
        name, shape = field["name"], field["shape"]
        if shape:
            bits = np.unpackbits(rows[name], axis=1, bitorder="little")
            batch[name] = bits.view(field["type"]).reshape(len(rows), *shape)
        else:
            # Loss functions want their targets in 64 bits.
            batch[name] = rows[name].astype(np.int64 if name == "move" else field["type"])
    return batch


def read_samples(stream: io.BufferedIOBase, batch_size: int = 1024) -> Iterator[Batch]:
    """Yields batches from a binary stream, such as an open file. Only the last may be smaller."""
    if batch_size < 1:
        raise ValueError("batch_size must be at least 1")
    header = read_header(stream, stream.read(len(MAGIC)))
    fields = json.loads(header)
    layout = np.dtype(
        [
            (f["name"], "u1", (math.prod(f["shape"]) // 8,)) if f["shape"] else (f["name"], f["type"])
            for f in fields
        ]
    )
    buffer = memoryview(bytearray(batch_size * layout.itemsize))
    rows = np.frombuffer(buffer, layout)
    filled = 0
    for left in block_sizes(stream, header):
        while left > 0:
            count = min(left, batch_size - filled)
            read_into(stream, buffer[filled * layout.itemsize : (filled + count) * layout.itemsize])
            filled, left = filled + count, left - count
            if filled == batch_size:
                yield unpack(rows, fields)
                filled = 0
    if filled > 0:
        yield unpack(rows[:filled], fields)
