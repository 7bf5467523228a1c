"""Asks a model for its moves, through movepredict."""

import json
import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any

from plypipe.sources import Record, each_of, json_line
from plypipe.tools import Pipe, command

Positions = str | Record | Iterable[str | Record]
Ratings = int | Iterable[int] | None


def record_of(position: str | Record) -> dict[str, Any]:
    if isinstance(position, Mapping):
        return dict(position)
    if not isinstance(position, str):
        raise TypeError(f"a position is a FEN, a game's text or a record, not a {type(position).__name__}")
    is_fen = position.lstrip().partition(" ")[0].count("/") == 7
    return {"fen": position} if is_fen else {"moves": position}


def records_of(positions: Positions) -> list[dict[str, Any]]:
    """With our own names for the id and the ratings, so that these can be set."""
    records = [record_of(position) for position in each_of(positions)]
    if all(record.keys() <= {"fen", "moves"} and "[" not in str(record.get("moves")) for record in records):
        return records
    with Pipe([["gamecat", "--strict", "--quiet"]], fed=True) as pipe:
        pipe.feed(map(json_line, records))
        text = pipe.output.read()
    return [json.loads(line) for line in text.splitlines()]


class Model:
    """A model that stays loaded between calls. `model` and the options are those of movepredict."""

    def __init__(
        self, model: str | os.PathLike[str] = "human", elo: int | None = None, **options: object
    ) -> None:
        self.pipe: Pipe | None = None
        self.lock = threading.Lock()
        self.elo = elo
        self.calls = 0
        self.columns: list[bytes] = []
        asking = {"model": os.fspath(model), "top": "all", "next": True, "strict": True}
        self.command = command("movepredict", options | asking)
        self.predict([])  # A bad model or option shows at once.

    def predict(self, positions: Positions, elo: Ratings = None) -> list[dict[str, float]]:
        """For each position, the probability of each legal move in UCI, the likeliest first.

        A position is a FEN, or a game so far: its moves, its PGN or its record. `elo` is the rating of both
        players, or one for each position; a game's own ratings count where there is none.
        """
        records = records_of(positions)
        elo = self.elo if elo is None else elo
        ratings: list[Any] = list(elo) if isinstance(elo, Iterable) else [elo] * len(records)
        if len(ratings) != len(records):
            raise ValueError(f"elo has {len(ratings)} ratings for {len(records)} positions")
        for number, (record, rating) in enumerate(zip(records, ratings, strict=True)):
            record["id"] = str(number)
            if rating is not None and not -1 <= rating < 10_000:
                raise ValueError(f"elo is {rating!r}, not a rating")
            if rating is not None and rating > 0:  # A sample has -1 for none.
                record |= {"white_elo": int(rating), "black_elo": int(rating)}
        lines = [json_line(record) for record in records]
        with self.lock:
            pipe = self.pipe or Pipe([self.command], fed=True)
            try:
                return self.ask(pipe, lines)
            except BaseException:
                self.pipe = None  # The next call starts afresh.
                with pipe:
                    raise

    def ask(self, pipe: Pipe, lines: list[bytes]) -> list[dict[str, float]]:
        # The first row about one more game shows that all others have come. The next call skips the rest.
        self.calls += 1
        end = f"end{self.calls}"
        pipe.feed([b"".join([*lines, json_line({"id": end, "moves": "", "result": "*"})])], more=True)
        if self.pipe is None:
            self.pipe, self.columns = pipe, pipe.output.readline().split()
        answers: list[dict[str, float]] = [{} for _ in lines]
        for line in pipe.output:
            if not line.endswith(b"\n"):
                break
            row = dict(zip(self.columns, line.decode()[:-1].split("\t"), strict=True))
            if row[b"id"] == end:
                pipe.show_messages()
                return answers
            if not row[b"id"].startswith("end"):
                # A model without probabilities is sure of its first choice.
                answers[int(row[b"id"])][row[b"move"]] = float(row[b"probability"] or row[b"rank"] == "1")
        raise EOFError("movepredict has ended before it answered")

    def close(self) -> None:
        pipe, self.pipe = self.pipe, None
        if pipe is not None:
            with pipe:
                pipe.feed([])
                pipe.output.read()

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if self.pipe is not None:
            self.pipe.stop()


def predict(
    positions: Positions, model: str | os.PathLike[str] = "human", elo: Ratings = None, **options: object
) -> list[dict[str, float]]:
    """Model.predict, with a model that is loaded for this call alone."""
    with Model(model, None, **options) as loaded:
        return loaded.predict(positions, elo)
