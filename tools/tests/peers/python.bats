#!/usr/bin/env bats
# Against python-chess, pandas, DuckDB and PyTorch, which $PYTHON must have.

load ../common

export PYTHONPATH=$ROOT/pipelines/python PYTHONDONTWRITEBYTECODE=1

@test "batches and gamemoves agree with python-chess, in Chess960 too" {
  selfplay --engine random --opponent random --games 40 --to pgn > games.pgn
  selfplay --engine random --opponent random --games 40 --chess960 --to pgn >> games.pgn
  gamecat --to pgn "$TESTDATA/sample.pgn" >> games.pgn
  "$PYTHON" "$ROOT/pipelines/bench/moves_python_chess.py" check games.pgn
}

@test "pandas and DuckDB read gamemoves with the right types" {
  echo '[TimeControl "9"] 1. e4 {[%clk 0:00:09]} e5 2. f4 {[%clk 0:00:07] [%eval #3]} *' > timed.pgn
  gamemoves "$TESTDATA/sample.pgn" timed.pgn -o moves.tsv
  "$PYTHON" - << 'END'
import duckdb, pandas

frame = pandas.read_csv("moves.tsv", sep="\t")
assert list(frame.select_dtypes("number")) == "ply elo opponent_elo clock spent cp mate cp_loss".split(), frame.dtypes
duckdb.sql("COPY (FROM read_csv('moves.tsv', sample_size = -1)) TO 'moves.parquet'")
table = duckdb.sql("FROM 'moves.parquet'")
types = dict(zip(table.columns, map(str, table.types)))
assert [types[name] for name in ("ply", "cp", "clock", "result")] == ["BIGINT", "BIGINT", "DOUBLE", "VARCHAR"], types
assert len(table) == len(frame)
END
}

@test "a DataLoader's workers yield each sample once" {
  "$PYTHON" - "$TESTDATA/sample.pgn" << 'END'
import sys, torch
from plypipe.pytorch import Batches

def keys(workers):
    loader = torch.utils.data.DataLoader(Batches(sys.argv[1], 100), batch_size=None, num_workers=workers,
                                         multiprocessing_context="fork" if workers else None)
    return sorted(key for batch in loader for key in zip(batch["game"].tolist(), batch["ply"].tolist()))

assert keys(0) and keys(0) == keys(2)
END
}

@test "the example trains and scores a policy" {
  zstd -q "$TESTDATA/sample.pgn" -o games.pgn.zst
  "$PYTHON" "$ROOT/pipelines/python/train_policy.py" games.pgn.zst > scores.tsv
  grep -q $'all\tall\ttop1\tmodel' scores.tsv
}

@test "pip installs the package" {
  cp -r "$ROOT/pipelines/python" source
  "$PYTHON" -m pip install --quiet --no-index --no-build-isolation --no-deps --target site ./source
  same "$(PYTHONPATH=site "$PYTHON" -c 'import plypipe; print(len(plypipe.vocabulary()))')" 2112
  [[ -f site/plypipe/py.typed ]]
}
