#!/usr/bin/env bats

load common

STREAM=$TESTDATA/tensors/games-v1.tensors # Its label is progress.
QUICK=(--hidden 32 --batch 16 --test-share 0 --threads 1 --weight-decay 0)
LEARN=("${QUICK[@]}" --steps 800 --learning-rate 0.004)

# metadata FILE KEY
metadata() {
  head -c $((8 + $(od -An -N8 -tu8 "$1"))) "$1" | tail -c +9 | jq -r ".__metadata__.$2"
}

# worst MODEL: the largest error on the first four positions of the stream, those of the fool's mate.
worst() {
  valuepredict --model "$1" "$STREAM" |
    awk -F'\t' 'NR > 1 && NR <= 5 {e = $3 - $4; if (e < 0) e = -e; if (e > w) w = e} END {print w + 0}'
}

# below LIMIT: the number on stdin is.
below() { awk -v limit="$1" '{ got = $1 } END { if (got == "" || got >= limit) { print got " is not below " limit; exit 1 } }'; }

@test "it learns the stream's label, and records how" {
  run -0 --separate-stderr valuefit "${LEARN[@]}" --log log.tsv -o net "$STREAM"
  same "$output" ''
  says '800 steps'
  worst net | below 0.02
  same "$(metadata net kind) $(metadata net label) $(metadata net hidden)" 'value progress 32'
  tail -n 1 log.tsv | cut -f6 | below "$(sed -n 2p log.tsv | cut -f6)"
}

@test "it learns any other label from the same stream" {
  valuefit "${LEARN[@]}" --label result -o net "$STREAM"
  worst net | below 0.1
  run -0 valuefit "${LEARN[@]}" --label mate -o net "$STREAM"
  says 'left out 6 of 10 positions, those of games that do not end in checkmate'
  worst net | below 3
}

@test "a blend lies between the eval and the result" {
  # off_by CENTIPAWNS: how far the first position's value is from that.
  off_by() { valuepredict --model net "$STREAM" | awk -F'\t' -v x="$1" 'NR == 2 {print sqrt(($4 - x) ^ 2)}'; }
  valuefit "${LEARN[@]}" --label eval -o net "$STREAM"
  off_by -50 | below 20 # An expected score of 46%.
  valuefit "${LEARN[@]}" --label eval --blend 0.5 -o net "$STREAM"
  off_by -364 | below 20 # Halfway to a loss.
}

@test "a run repeats itself, from a pipe and to a pipe too, and the seed matters" {
  fit() { valuefit --hidden 32 --batch 16 --steps 10 --test-share 0 --threads 2 "$@"; }
  fit -o one "$STREAM" "$STREAM"
  cat "$STREAM" "$STREAM" | zstd | fit | cmp - one
  fit --seed 2 -o two "$STREAM" "$STREAM"
  run -1 cmp -s one two
}

@test "--init goes on from a network of its size" {
  valuefit "${LEARN[@]}" -o first "$STREAM"
  valuefit --init first --steps 1 --learning-rate 0 --test-share 0 -o second "$STREAM"
  expected=$(worst first)
  same "$(worst second)" "$expected"
  run -2 valuefit --init first --hidden 64 -o third "$STREAM"
  says 'has 32'
}

@test "no learning rate drives a weight beyond what the engine can load" {
  valuefit "${QUICK[@]}" --steps 20 --learning-rate 50 -o net "$STREAM"
  valuepredict --model net "$STREAM"
}

@test "streams of different labels need --label" {
  pos2tensor --label eval "$TESTDATA/tensors/games.pgn" -o evals
  run -1 valuefit "${QUICK[@]}" -o net "$STREAM" evals
  says 'evals: byte 64: the label changes from progress to eval'
  valuefit "${QUICK[@]}" --label result -o net "$STREAM" evals
}

@test "empty, cut-off and wrong input leave no model" {
  run -1 valuefit -o net < /dev/null
  says 'no positions'
  run -1 valuefit -o net <(head -c 300 "$STREAM")
  says 'cut off after 300 bytes'
  run -1 valuefit -o net "$TESTDATA/tensors/games.pgn"
  says 'pipe games through pos2tensor'
  run -1 bash -c "pos2tensor <<< '1. e4 *' | valuefit --label eval -o net"
  says 'only positions without an eval'
  run -2 valuefit --hidden 48 -o net "$STREAM"
  same "$(ls)" ''
  valuefit "${QUICK[@]}" --allow-truncated -o net <(head -c 300 "$STREAM")
}

@test "a damaged checkpoint is not thrown away unasked" {
  zstd -dc "$TESTDATA/release-1/value.checkpoint.zst" > whole
  head -c 5000 whole | tee net.checkpoint > kept
  run -1 valuefit "${QUICK[@]}" --steps 1 -o net "$STREAM"
  says 'to start afresh, delete it or give --resume-if-same'
  cmp net.checkpoint kept
  valuefit "${QUICK[@]}" --steps 1 --resume-if-same -o net "$STREAM"
  [[ ! -e net.checkpoint ]]
}
