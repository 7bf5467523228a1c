"""Makes one-hot boards with python-chess, checks pos2tensor's against them, and prints positions a second.

Usage: tensors_python_chess.py GAMES.pgn BOARDS.npy
"""

import sys
import time
from collections.abc import Iterator

import chess.pgn
import numpy as np


def labelled_boards(path: str) -> Iterator[tuple[np.ndarray, float]]:
    with open(path, encoding="utf-8") as text:
        while (game := chess.pgn.read_game(text)) is not None:
            sign = {"1-0": 1, "0-1": -1}.get(game.headers["Result"], 0)
            moves = list(game.mainline_moves())
            board = game.board()
            for ply, move in enumerate(moves):
                board.push(move)
                planes = np.zeros((8, 8, 12), np.uint8)
                for square, piece in board.piece_map().items():
                    planes[7 - square // 8, square % 8, "PNBRQKpnbrqk".index(piece.symbol())] = 1
                yield planes, sign * ply / len(moves)


def main() -> None:
    start = time.perf_counter()
    boards, labels = zip(*labelled_boards(sys.argv[1]), strict=True)
    seconds = time.perf_counter() - start

    ours = np.load(sys.argv[2], mmap_mode="r")
    if not np.array_equal(ours["x"], boards) or not np.array_equal(ours["y"], np.array(labels, np.float32)):
        sys.exit("pos2tensor and python-chess disagree")
    print(round(len(boards) / seconds))


if __name__ == "__main__":
    main()
