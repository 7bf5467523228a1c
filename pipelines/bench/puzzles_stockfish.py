"""Counts the puzzles that stand when Stockfish applies Lichess's rules to each of the solver's moves.

Usage: puzzles_stockfish.py PUZZLES.csv NODES
"""

import csv
import math
import sys

import chess
import chess.engine


def chances(score: chess.engine.Score) -> float:
    centipawns = score.score()
    if centipawns is None:
        return 1 if score > chess.engine.Cp(0) else -1
    return 2 / (1 + math.exp(-0.00368208 * centipawns)) - 1


def mates(board: chess.Board, move: chess.Move) -> bool:
    after = board.copy()
    after.push(move)
    return bool(after.is_checkmate())


def fault(
    engine: chess.engine.SimpleEngine,
    limit: chess.engine.Limit,
    board: chess.Board,
    move: chess.Move,
    must_mate: bool,
) -> str:
    if mates(board, move):
        others = [other for other in board.legal_moves if not mates(board, other)]
        if not others:
            return ""
        rival = engine.analyse(board, limit, root_moves=others, game=object())["score"].relative
        return f"another move has {rival}" if chances(rival) > 0.6 else ""
    lines = engine.analyse(board, limit, multipv=2, game=object())
    best = lines[0]["score"].relative
    if lines[0]["pv"][0] != move:
        return f"{lines[0]['pv'][0]} is better"
    if best < chess.engine.Cp(200) or (must_mate and not best.is_mate()):
        return f"it has only {best}"
    if len(lines) > 1 and chances(best) - chances(lines[1]["score"].relative) <= 0.7:
        return f"it has {best}, and {lines[1]['pv'][0]} has {lines[1]['score'].relative}"
    return ""


def stands(engine: chess.engine.SimpleEngine, limit: chess.engine.Limit, puzzle: dict[str, str]) -> bool:
    board = chess.Board(puzzle["FEN"])
    for ply, text in enumerate(puzzle["Moves"].split()):
        move = board.parse_uci(text)
        if ply % 2 == 1 and (cause := fault(engine, limit, board, move, "mate" in puzzle["Themes"].split())):
            print(f"{puzzle['PuzzleId']}: {text} in {board.fen()}: {cause}", file=sys.stderr)
            return False
        board.push(move)
    return True


def main() -> None:
    limit = chess.engine.Limit(nodes=int(sys.argv[2]))
    with open(sys.argv[1], encoding="utf-8") as table:
        puzzles = list(csv.DictReader(table))
    with chess.engine.SimpleEngine.popen_uci("stockfish") as engine:
        every = [stands(engine, limit, puzzle) for puzzle in puzzles]
    longer = [stood for stood, row in zip(every, puzzles, strict=True) if "oneMove" not in row["Themes"]]
    for name, verdicts in ("puzzles", every), ("puzzles of two moves or more", longer):
        share = sum(verdicts) / max(len(verdicts), 1)
        print(f"{name} that Stockfish upholds\t{sum(verdicts)} of {len(verdicts)}\t\t{share:.1%}")


if __name__ == "__main__":
    main()
