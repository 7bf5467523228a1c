"""Tells files from games that are at hand, and makes text of the latter."""

import itertools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

FileName = str | os.PathLike[str]
Record = Mapping[str, Any]
Games = FileName | Record | Iterable[FileName | Record]


class Source(NamedTuple):
    paths: list[str]
    text: Iterator[bytes] | None = None  # For the path "-".


def each_of(games: Games) -> Iterator[Any]:
    return iter([games] if isinstance(games, str | os.PathLike | Mapping) else games)


def is_file_name(item: object) -> bool:
    """A missing file should be reported as that, so a text counts as games only if it is unlike a name."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    return os.path.exists(item) or bool(re.fullmatch(r"\S+|.*\.(?:[a-z]{2,}|bz2|7z)", item))


def plain(value: Any) -> object:  # noqa: ANN401
    """What JSON can hold of an array, a date and the like."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value) if value == value else None  # pandas has a date that is none.


def json_line(record: Record) -> bytes:
    # A data frame has NaN for what is missing.
    known = {key: value for key, value in record.items() if not (isinstance(value, float) and value != value)}
    return json.dumps(known, default=plain).encode() + b"\n"


def text_of(items: Iterable[object], kind: type) -> Iterator[bytes]:
    for number, item in enumerate(items):
        if not isinstance(item, kind):
            raise TypeError(f"item {number} is a {type(item).__name__}, and the first was a {kind.__name__}")
        if isinstance(item, Mapping):
            yield json_line(item)
        else:
            text = item if isinstance(item, bytes) else str(item).encode()
            yield text if text.endswith(b"\n") else text + b"\n"


def divides_itself(games: Games) -> bool:
    """Among a DataLoader's workers, as PyTorch asks of an IterableDataset. Some may then get nothing."""
    data = sys.modules.get("torch.utils.data")
    return data is not None and isinstance(games, data.IterableDataset)


def source_of(games: Games) -> Source:
    items = each_of(games)
    first = list(itertools.islice(items, 1))
    if not first and divides_itself(games):
        return Source(["-"], iter(()))
    if not first:
        raise ValueError("no files or games were given")
    items = itertools.chain(first, items)
    if is_file_name(first[0]):
        return Source([os.fspath(item) for item in items])
    for kind in (Mapping, str, bytes):
        if isinstance(first[0], kind):
            return Source(["-"], text_of(items, kind))
    raise TypeError(f"games are given as file names, dicts or texts, and not as a {type(first[0]).__name__}")
