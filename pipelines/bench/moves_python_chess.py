"""The usual python-chess loops, as the peers and the references of plypipe.batches and gamemoves.

Usage: moves_python_chess.py check|time SOME.pgn [ALL.pgn]
"""

import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator

import chess.pgn
import numpy as np

import plypipe


def turns(path: str) -> Iterator[tuple[chess.pgn.Game, chess.Board, chess.pgn.ChildNode]]:
    with open(path, encoding="utf-8") as text:
        while (game := chess.pgn.read_game(text)) is not None:
            board = game.board()
            for node in game.mainline():
                yield game, board, node
                board.push(node.move)


def move_ids() -> dict[str, int]:
    return {token: number for number, token in enumerate(plypipe.vocabulary())}


def planes_and_mask(board: chess.Board, ids: dict[str, int]) -> tuple[object, object]:
    planes, legal = np.zeros((8, 8, 12), np.uint8), np.zeros(len(ids), bool)
    for square, piece in board.piece_map().items():
        planes[7 - square // 8, square % 8, piece.piece_type - 1 + 6 * (not piece.color)] = 1
    legal[[ids[each.uci()] for each in board.legal_moves]] = True
    return planes, legal


def samples(path: str, mover_view: bool = False) -> Iterator[dict[str, object]]:
    ids = move_ids()
    for game, real, node in turns(path):
        board, move, sign = real, node.move, 1
        if mover_view and real.turn == chess.BLACK:
            board, sign = real.mirror(), -1
            move = chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion)
        planes, legal = planes_and_mask(board, ids)
        ratings = [game.headers.get(tag, "") for tag in ("BlackElo", "WhiteElo")]
        elo = [int(rating) if rating.isdigit() else -1 for rating in ratings]
        clock = node.parent.parent.clock() if node.parent.parent else None
        yield {
            "board": planes,
            "legal": legal,
            "move": ids[move.uci()],
            "elo": elo[real.turn],
            "opponent_elo": elo[not real.turn],
            "clock": np.float32("nan" if clock is None else clock),
            "result": sign * {"1-0": 1, "0-1": -1, "1/2-1/2": 0}.get(game.headers["Result"], np.nan),
            "ply": len(real.move_stack) + 1,
        }


def batches(path: str, mover_view: bool = False, batch_size: int = 1024) -> Iterator[plypipe.Batch]:
    source = samples(path, mover_view)
    while rows := list(itertools.islice(source, batch_size)):
        yield {name: np.array([row[name] for row in rows]) for name in rows[0]}


def move_rows(path: str) -> Iterator[str]:
    for _, board, node in turns(path):
        yield f"{board.fen(shredder=board.chess960)}\t{board.san(node.move)}\t{node.move.uci()}"


def gamemoves(path: str) -> list[str]:
    return ["gamemoves", "--threads", "1", "--columns", "fen,san,uci", path]


def check(path: str) -> None:
    for view in ("white", "mover"):
        for theirs, ours in zip(
            batches(path, view == "mover"), plypipe.batches(path, view=view), strict=True
        ):
            for name, values in theirs.items():
                np.testing.assert_array_equal(ours[name], values, f"{name} differs")
    ours_as_text = subprocess.check_output(gamemoves(path), text=True).splitlines()[1:]
    np.testing.assert_equal(ours_as_text, list(move_rows(path)))


def seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def count(source: Iterable[plypipe.Batch]) -> int:
    return sum(len(batch["move"]) for batch in source)


def report(some: str, whole: str) -> None:
    few, many = count(plypipe.batches(some)), count(plypipe.batches(whole))
    contests: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "plypipe.batches with legal masks, samples/s": (
            lambda: count(plypipe.batches(whole, threads=1)),
            lambda: count(batches(some)),
        ),
        "gamemoves with FEN and SAN, rows/s on one thread": (
            lambda: subprocess.run(gamemoves(whole), stdout=subprocess.DEVNULL, check=True),
            lambda: list(move_rows(some)),
        ),
    }
    for name, (ours, theirs) in contests.items():
        our_rate, their_rate = many / seconds(ours, 3), few / seconds(theirs, 1)
        print(f"{name}\t{our_rate:.0f}\t{their_rate:.0f}\t{our_rate / their_rate:.0f}")


if __name__ == "__main__":
    check(sys.argv[2])
    if sys.argv[1] == "time":
        report(sys.argv[2], sys.argv[3])
