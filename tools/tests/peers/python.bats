#!/usr/bin/env bats
# Against python-chess, pandas, DuckDB and PyTorch, which $PYTHON must have.

load ../common

export PYTHONPATH=$ROOT/pipelines/python PYTHONDONTWRITEBYTECODE=1 GLOO_SOCKET_IFNAME=lo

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

@test "a DataLoader's workers yield each sample once, of files and of games at hand" {
  "$PYTHON" - "$TESTDATA/sample.pgn" << 'END'
import sys, torch, plypipe
from plypipe.pytorch import Batches

def keys(games, workers, **options):
    loader = torch.utils.data.DataLoader(Batches(games, 100, **options), batch_size=None, num_workers=workers,
                                         multiprocessing_context="fork" if workers else None)
    return sorted(key for batch in loader for key in zip(batch["game"].tolist(), batch["ply"].tolist()))

class Streamed(torch.utils.data.IterableDataset):
    def __iter__(self):
        worker = torch.utils.data.get_worker_info()
        return iter(records[worker.id :: worker.num_workers])

path, records = sys.argv[1], list(plypipe.games(sys.argv[1]))
for options in ({}, {"per_player": 1}, {"dedupe_positions": True, "quiet": True}):
    assert keys(path, 0, **options) and keys(path, 0, **options) == keys(path, 2, **options), options
assert keys(path, 0) == keys(records, 2) == keys(Streamed(), 2)
END
}

@test "persistent workers see the epoch, and any worker the rank that is set after the data set is made" {
  cat > ranks.py << 'END'
import os, sys, torch, plypipe
from plypipe.pytorch import Batches

if __name__ == "__main__":
    path, rank = sys.argv[1], int(sys.argv[2])
    data = Batches(path, 16, per_game=1)
    torch.distributed.init_process_group("gloo", init_method=f"file://{os.getcwd()}/meet", rank=rank, world_size=2)
    for context in ("fork", "spawn"):
        loader = torch.utils.data.DataLoader(data, batch_size=None, num_workers=1, persistent_workers=True,
                                             multiprocessing_context=context)
        epochs = []
        for epoch in (0, 1):
            data.set_epoch(epoch)
            epochs.append([batch["ply"].tolist() for batch in loader])
            expected = plypipe.batches(path, 16, per_game=1, epoch=epoch, rank=(rank, 2))
            assert epochs[-1] == [batch["ply"].tolist() for batch in expected], (context, epoch)
        assert epochs[0] != epochs[1]
    torch.distributed.destroy_process_group()
END
  "$PYTHON" ranks.py "$TESTDATA/sample.pgn" 0 &
  "$PYTHON" ranks.py "$TESTDATA/sample.pgn" 1
  wait $!
}

@test "serve takes tensors that need a gradient, in bfloat16" {
  cat > model.py << 'END'
import plypipe, torch
logits = (torch.arange(2112) == plypipe.vocabulary().index("g1h3")).bfloat16().requires_grad_()
plypipe.serve(lambda b: {"logits": logits.expand(len(b["ply"]), -1), "value": torch.zeros(len(b["ply"]), 1)}, view="mover")
END
  same "$(movepredict --model "exec:$PYTHON model.py" --top 1 <<< '1. e4 e5 *' | cut -f 3 | xargs)" 'move g1h3 g8h6'
}

TOY=(--width 16 --layers 1 --batch 64 --match 2)

# loss_falls < MESSAGES
loss_falls() { awk '$1 == "epoch" { if (!first) first = $NF; last = $NF } END { exit !(last < first) }'; }

@test "under torchrun the example trains, is scored beside human, and plays Stockfish" {
  "$PYTHON" -m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port $((20000 + RANDOM % 9999)) \
    "$ROOT/pipelines/python/train_policy.py" "$TESTDATA/sample.pgn" 2 "${TOY[@]}" > scores.tsv 2> messages || { cat messages && false; }
  loss_falls < messages
  grep -q $'all\tall\ttop1\tmodel' scores.tsv
  grep -q $'all\tall\ttop1\thuman' scores.tsv
  same "$(gamecat policy/match.pgn | jq -r '.white, .black' | grep -ci stockfish)" 2
}

@test "the example learns a teacher's shares" {
  gamescore --model human --shares 20 "$TESTDATA/sample.pgn" -o taught.jsonl.zst
  "$PYTHON" "$ROOT/pipelines/python/train_policy.py" taught.jsonl.zst 2 --shares "${TOY[@]}" > scores.tsv 2> messages
  loss_falls < messages
}

@test "pip installs the package" {
  cp -r "$ROOT/pipelines/python" source
  "$PYTHON" -m pip install --quiet --no-index --no-build-isolation --no-deps --target site ./source
  same "$(PYTHONPATH=site "$PYTHON" -c 'import plypipe; print(len(plypipe.vocabulary()))')" 2112
  [[ -f site/plypipe/py.typed ]]
}
