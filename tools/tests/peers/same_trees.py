"""same_trees.py BEFORE AFTER: fails unless python-chess sees the same moves, comments and signs in both."""

import sys
from collections.abc import Iterator

import chess.pgn


def words(comment: str) -> list[str]:
    """Clocks and evals are compared by value, since they are written in one spelling and place."""
    return str(chess.pgn.EVAL_REGEX.sub(" ", chess.pgn.CLOCK_REGEX.sub(" ", comment))).split()


def tree(node: chess.pgn.GameNode) -> object:
    notes = words(node.starting_comment), words(node.comment), node.nags, node.clock(), node.eval()
    return node.move, notes, [tree(child) for child in node.variations]


def games(path: str) -> Iterator[chess.pgn.Game]:
    with open(path, encoding="utf-8-sig") as file:
        while game := chess.pgn.read_game(file):
            yield game


sys.setrecursionlimit(10_000)
for number, (before, after) in enumerate(zip(games(sys.argv[1]), games(sys.argv[2]), strict=True), 1):
    if tree(before) != tree(after):
        sys.exit(f"game {number} differs:\n{before}\n\n{after}")
