#!/usr/bin/env bats
# The Python package, and through it the samples of pos2tensor.

load common

@test "the Python package passes its tests" {
  PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT/pipelines/python "$PYTHON3" "$ROOT/tools/tests/package_test.py"
}

@test "samples are the same bytes for any number of threads" {
  samples=(pos2tensor --format samples --shuffle 500 --per-game 30 "$TESTDATA/sample.pgn")
  "${samples[@]}" --threads 1 -o one
  "${samples[@]}" --threads 3 | cmp - one
}

@test "options for samples are refused elsewhere, and a sample stream is named" {
  run -2 pos2tensor --from-ply 3 "$TESTDATA/sample.pgn"
  says '--from-ply needs --format samples'
  run -2 pos2tensor --format samples --label eval "$TESTDATA/sample.pgn"
  run -1 valuefit -o model "$TESTDATA/tensors/games-v1.samples"
  says 'holds a sample stream'
}
