#!/usr/bin/env bats
# pipelines/value.mk and the demo's step, at toy sizes.

load common

value_mk() {
  make -j2 -f "$ROOT/pipelines/value.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out DATA=none PARTS=1 PART_GAMES=4 \
    PLAY='--depth 2 --max-plies 40' FIT='--hidden 32 --steps 3 --batch 32 --test-share 0' "$@"
}

@test "without outside games it learns from self-play, and redoes only what is outdated" {
  needs stockfish
  value_mk network
  modeluci --model out/value.safetensors bench 1
  grep -P '\tmae\tmaterial\t' out/errors.tsv
  value_mk network --question

  find out -type f -exec touch -r {} -d '-2 seconds' {} \;
  run -0 --separate-stderr value_mk network PARTS=2
  same "$(cut -d / -f 2 <<< "$output" | xargs)" 'selfplay-2.jsonl.zst selfplay.tensors.zst value.safetensors errors.tsv'
}

@test "it matches one network a label" {
  value_mk labels GAMES="$TESTDATA/tensors/games.pgn" PARTS=0 DROP= \
    LABEL_FIT='--hidden 32 --steps 3 --test-share 0' MATCH='--games 2 --nodes 50 --max-plies 20'
  same "$(awk -F'\t' 'NR > 1 {print $1, $2}' out/labels.tsv | xargs)" 'progress-against-eval 2 result-against-eval 2 mate-against-eval 2 blend-against-eval 2'
}

@test "it refuses to learn from nothing" {
  run -2 value_mk PARTS=0
  says 'nothing to learn from'
}

@test "the demo's step works on a few games" {
  make -f "$ROOT/pipelines/demo.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out DEMO_STEPS=value \
    GAMES="$TESTDATA/tensors/games.pgn" VALUE_MATCH='--games 2 --nodes 50 --max-plies 20'
  grep 'network against .*: 2 games' out/value/match.txt
}

@test "generations start from no data, and each run of a nightly job adds one" {
  nightly() {
    value_mk PARTS=0 GENERATIONS=next NODES=10 GENERATION_GAMES=6 GENERATION_MATCH='--games 4 --nodes 20' \
      GENERATION_FIT='--architecture 2 --steps 2 --test-share 0 --learning-rate 0'
  }
  nightly
  run -0 nightly
  says out/round-2/new
  [[ $output != *out/round-1/* ]]
  # With a rate of 0 nothing is learned, so each pair of games is split.
  same "$(cut -f 1,10,11 out/rounds.tsv | xargs)" 'round promoted total_elo 1 no 0 2 no 0'
  cmp out/round-0/best.safetensors out/value.safetensors
  grep -q Round out/rounds.svg
}

@test "only a gain beyond chance is promoted, and no generations give the first network again" {
  one=(PARTS=0 GAMES="$TESTDATA/tensors/games.pgn" NODES=5 GENERATION_GAMES=2 GENERATION_MATCH='--games 2 --nodes 5'
    GENERATION_FIT='--steps 2 --test-share 0' out/value.safetensors)
  # after_match WINS LOSSES: as if the generation's match had ended so.
  after_match() {
    selfplay --engine random --games $(($1 + $2)) --max-plies 10 |
      jq -c --argjson wins "$1" '{moves, white: "new", black: "old", result: (if input_line_number <= $wins then "1-0" else "0-1" end)}' |
      gamecat -o out/round-1/match.jsonl.zst
    value_mk "${one[@]}" GENERATIONS=1
  }
  value_mk "${one[@]}" GENERATIONS=1
  after_match 11 9
  cmp out/round-0/best.safetensors out/value.safetensors
  after_match 18 2
  cmp out/round-1/new.safetensors out/value.safetensors
  value_mk "${one[@]}" GENERATIONS=0
  cmp out/round-0/best.safetensors out/value.safetensors
}

@test "the generations score all the real games, a part each" {
  needs stockfish
  selfplay --engine random --games 12 --max-plies 30 -o real.jsonl
  value_mk network PARTS=0 UNSCORED_GAMES=real.jsonl ENGINE_SHARE=0.5 GENERATIONS=2 WINDOW=2 NODES=10 DROP= \
    GENERATION_GAMES=0 GENERATION_MATCH='--games 2 --nodes 20' GENERATION_FIT='--steps 2 --test-share 0'
  gamecat out/round-?/games.jsonl.zst -o scored.jsonl
  expected=$(jq -r .id real.jsonl | sort)
  same "$(jq -r 'select(any(.evals[]?; .)).id' scored.jsonl | sort)" "$expected"
}
