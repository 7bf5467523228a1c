"""Times a model that does nothing in movepredict and selfplay, and in the usual loops of python-chess.

Usage: outside_python_chess.py SOME.pgn ALL.pgn GAMES

Both sides give the model batches of 256 boards with their ratings and legal moves. Our times include starting
Python, and the peer's do not.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import chess
import numpy as np
from moves_python_chess import batches, move_ids, planes_and_mask, seconds

import plypipe

BATCH = 256
LOGITS = np.zeros((BATCH, 2112), np.float32)
SERVER = f"""import numpy, plypipe
logits = numpy.zeros({LOGITS.shape}, numpy.float32)
plypipe.serve(lambda batch: logits[: len(batch["board"])])"""
MODEL = "exec:" + shlex.join([sys.executable, "-c", SERVER])


def ask(batch: plypipe.Batch) -> "np.typing.NDArray[np.float32]":
    return LOGITS[: len(batch["board"])]


def their_predictions(path: str) -> list[float]:
    """The probability of each move that was played."""
    probabilities = []
    for batch in batches(path, batch_size=BATCH):
        for logits, legal, move in zip(ask(batch), batch["legal"], batch["move"], strict=True):
            probabilities.append(1 / np.exp(logits[legal] - logits[move]).sum())
    return probabilities


def their_games(count: int) -> int:
    """Plays them all at once, and returns their plies."""
    ids, random = move_ids(), np.random.default_rng(1)
    moves = {number: chess.Move.from_uci(token) for token, number in ids.items() if token[0] != "<"}
    boards, plies = [chess.Board() for _ in range(count)], 0
    while boards:
        planes, legal = map(np.array, zip(*(planes_and_mask(board, ids) for board in boards), strict=True))
        answers = ask({"board": planes, "legal": legal, "elo": np.full(len(boards), 1500)})
        for board, logits, mask in zip(boards, answers, legal, strict=True):
            choices = np.flatnonzero(mask)
            board.push(moves[choices[np.argmax(logits[choices] + random.gumbel(size=len(choices)))]])
        plies += len(boards)
        boards = [b for b in boards if not (b.is_game_over() or b.is_fifty_moves() or b.is_repetition())]
    return plies


def our_predictions(path: str) -> None:
    subprocess.run(["movepredict", "--model", MODEL, path, "-o", "predicted.tsv"], check=True)


def our_games(count: str) -> None:
    playing = ["--option", "Temperature=1", "--random-plies", "0", "--games", count]
    subprocess.run(["selfplay", "-q", "--model", MODEL, *playing, "-o", "played.jsonl"], check=True)


def contest(tool: str, ours: Callable[[], None], count: Callable[[], int], theirs: Callable[[], int]) -> None:
    our_seconds, asked = seconds(ours, 3), []
    their_seconds = seconds(lambda: asked.append(theirs()), 1)
    our_rate, their_rate = count() / our_seconds, asked[0] / their_seconds
    name = f"{tool} with an idle Python model, positions/s"
    print(f"{name}\t{our_rate:.0f}\t{their_rate:.0f}\t{our_rate / their_rate:.0f}", flush=True)


def lines_of(path: str) -> list[str]:
    return Path(path).read_text(encoding="utf-8").splitlines()


def main(some: str, whole: str, games: str) -> None:
    our_predictions(some)
    header, *rows = (line.split("\t") for line in lines_of("predicted.tsv"))
    ours = [float(row[header.index("probability")]) for row in rows]
    np.testing.assert_allclose(ours, their_predictions(some), rtol=1e-4)
    contest(
        "movepredict",
        lambda: our_predictions(whole),
        lambda: len(lines_of("predicted.tsv")) - 1,
        lambda: len(their_predictions(some)),
    )
    contest(
        "selfplay",
        lambda: our_games(games),
        lambda: sum(len(json.loads(line)["moves"].split()) for line in lines_of("played.jsonl")),
        lambda: their_games(BATCH),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
