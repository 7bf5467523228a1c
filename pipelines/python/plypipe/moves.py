"""What the ids of moves stand for."""

import json
import os
import re

import numpy as np

from plypipe.samples import Batch
from plypipe.tools import Pipe


def vocabulary() -> list[str]:
    """The 2,112 tokens by id, of which the moves are in UCI."""
    with Pipe([["pgn2tokens", "--write-tokenizer=/dev/stdout", os.devnull]]) as pipe:
        text = pipe.output.read()
    ids = json.loads(text)["model"]["vocab"]
    return sorted(ids, key=ids.get)


def move_table() -> Batch:
    """The arrays `origin`, `target` and `promotion`, by id. All three are 0 for an id that is no move.

    Squares count as the cells of a board do, from a8 (0) and b8 (1) to h1 (63). A promotion is 1 to 4 for
    knight, bishop, rook and queen, as the planes are.
    """

    def square(name: str) -> int:
        return "87654321".index(name[1]) * 8 + "abcdefgh".index(name[0])

    moves = (re.fullmatch(r"([a-h]\d)([a-h]\d)([nbrq])?", token) for token in vocabulary())
    rows = [(square(m[1]), square(m[2]), "-nbrq".index(m[3] or "-")) if m else (0, 0, 0) for m in moves]
    return dict(zip(("origin", "target", "promotion"), np.array(rows, np.int64).T.copy(), strict=True))
