"""Makes a function a model that the tools can ask, as plypipe-wire(5) says."""

import io
import json
import operator
import os
import struct
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from plypipe.reading import names_in
from plypipe.samples import Batch, SampleStream
from plypipe.tools import options_of

MAGIC = b"\x89PLYSERV"
VERSION = 1
Array = Any  # Of numpy or PyTorch, or anything that numpy can convert.


def serve(
    model: Callable[[Batch], Array | Mapping[str, Array]],
    *,
    fields: str | Iterable[str] | None = None,
    planes: str | Iterable[str] | None = None,
    view: str | None = None,
    history: int | None = None,
    context: int | None = None,
    **others: object,
) -> None:
    """Answers the tool that runs this program as `--model exec:COMMAND`, and returns when that is done.

    `model` gets what plypipe.batches yields with the same options, less what would give the answer away. It
    returns logits of shape (N, 2112), or a dict with `logits`, `value` or both. Options that only
    choose samples are passed over, so that one dict of options serves training and play.
    """
    for name in others.keys() - {"batch_size", "epoch", "rank", "shuffle_games", "dedupe_positions"}:
        if name not in options_of("pos2tensor") and name not in options_of("gamefilter"):
            raise TypeError(f"{name} is not an option of plypipe.batches")
    if os.isatty(0):
        sys.exit(f"This program serves a model. Give a tool --model 'exec:python3 {sys.argv[0]}'")
    names = names_in(fields) or ["default"]
    wishes = {
        "fields": names,
        "planes": names_in(planes),
        "view": view,
        "history": history,
        "context": context,
    }
    greeting = json.dumps(
        {key: wish for key, wish in wishes.items() if wish is not None}, default=operator.index
    )

    requests, answers = take_standard_streams()
    try:
        answers.write(MAGIC + struct.pack("<II", VERSION, len(greeting)) + greeting.encode())
        answers.flush()
        for batch in SampleStream(requests).blocks():
            mask = batch["legal"] if "legal" in names or "default" in names else batch.pop("legal")
            legal = np.flatnonzero(mask)  # Now, as the model may change its batch.
            answers.write(encoded(model(batch), legal, mask.shape))
            answers.flush()
    finally:
        sys.stdout.flush()  # So that an exception's message comes last.
        answers.close()


def take_standard_streams() -> tuple[io.BufferedReader, io.BufferedWriter]:
    """From now on, what anyone prints goes to stderr, and stdin is empty for everyone else."""
    streams = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    return streams


def encoded(answer: Array | Mapping[str, Array], legal: Array, shape: tuple[int, ...]) -> bytes:
    parts = answer if isinstance(answer, Mapping) else {"logits": answer}
    logits, value = parts.get("logits"), parts.get("value")
    if isinstance(answer, tuple | None) or (
        logits is None and (value is None or len(parts.keys() - {"logits"}) > 1)
    ):
        got = f"the keys {list(answer)}" if isinstance(answer, Mapping) else f"a {type(answer).__name__}"
        raise TypeError(f"the model returned {got}, not logits or a dict with logits, value or both")
    logits = b"" if logits is None else floats(checked(logits, "logits", shape)[legal])
    value = b"" if value is None else floats(checked(value, "value", shape[:1], (shape[0], 1)))
    return struct.pack("<II", len(logits) // 4, len(value) // 4) + logits + value


def checked(array: Array, name: str, *shapes: tuple[int, ...]) -> Array:
    """Flattens it. A tensor stays on its device, so that only the legal moves' logits have to leave that."""
    array = array.detach() if hasattr(array, "detach") else np.asarray(array)
    # squeeze() leaves no axis of a batch of one.
    if tuple(array.shape) not in shapes and (1, *array.shape) != shapes[0]:
        raise ValueError(f"the model's {name} must have the shape {shapes[0]}, not {tuple(array.shape)}")
    return array.reshape(-1)


def floats(array: Array) -> bytes:
    return bytes(np.asarray(array.float().cpu() if hasattr(array, "detach") else array, "<f4").data)
