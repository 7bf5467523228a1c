#!/usr/bin/env bats
# Against python-chess, which $PYTHON must have. ANNOTATED may name a folder of further PGN files.

load ../common

@test "python-chess sees the same notes after a trip through each format" {
  for file in "$TESTDATA"/games/notes.pgn ${ANNOTATED:+"$ANNOTATED"/*.pgn}; do
    for format in pgn jsonl csv; do
      gamecat --strict --to "$format" "$file" | gamecat --to pgn > after.pgn
      "$PYTHON" "$BATS_TEST_DIRNAME/same_trees.py" "$file" after.pgn
    done
  done
}
