#!/usr/bin/env bats
# What the releases stored. The files in testdata/release-* came from their tools: never make them again.

load common

FIRST=$TESTDATA/release-1
SECOND=$TESTDATA/release-2

# resumes CHECKPOINT SUMMARY COMMAND...
resumes() {
  zstd -dq "$1.checkpoint.zst" -o model.checkpoint
  run -0 "${@:3}" --resume -o model
  says 'resuming after step'
  says "$2"
  [[ -e model && ! -e model.checkpoint ]]
  rm -r model
}

@test "the sets of both releases are verified, and their games made again" {
  for release in "$FIRST" "$SECOND"; do
    rm -rf old sets && cp -r "$release/set" old
    make -f "$ROOT/pipelines/synth.mk" BIN="$PLYPIPE_BUILD/bin" OUT=sets SET=old verify remake
    gamecat old/*.zst > stored
    gamecat sets/remade/*.zst | cmp - stored
  done
}

@test "valuefit and policyfit go on from the checkpoints of release 1" {
  resumes "$FIRST/value" '300 steps, 600 positions' valuefit --init "$TESTDATA/tensors/value-v1.safetensors" \
    --steps 300 --batch 2 --test-share 0 --memory 1 "$TESTDATA/tensors/games-v1.tensors"
  resumes "$FIRST/policy" '100 steps, 200 moves' policyfit --init "$TESTDATA/policy/model-v1.safetensors.zst" \
    --steps 100 --batch 1 --test-share 0 --learning-rate 0 --memory 1 <<< 'e4 e5'
}

RUN=(--steps 40 --batch 1 --test-share 0.5)

@test "valuefit and gptfit go on from the checkpoints of release 2, with the games that it held out" {
  resumes "$SECOND/value" 'on 2 held-out positions: loss 0.040' valuefit --architecture 2 --hidden 32 "${RUN[@]}" \
    "$SECOND/games.tensors"
  resumes "$SECOND/gpt" 'on 15 held-out tokens: loss 8.02' gptfit --layers 1 --width 2 --heads 1 --context 8 "${RUN[@]}" \
    "$SECOND/tokens.txt"
}

@test "policyfit goes on from the checkpoints of release 2: either architecture, and a persona" {
  fit=(policyfit "${RUN[@]}" --learning-rate 0 "$SECOND/games.jsonl")
  new=("${fit[@]}" --player-games 2 --value "$TESTDATA/tensors/value-v1.safetensors")
  resumes "$SECOND/policy-v1" 'on 2 held-out moves' "${new[@]}" \
    --warm-start "$TESTDATA/policy/model-v1.safetensors.zst"
  resumes "$SECOND/policy-v2" 'on 2 held-out moves' "${new[@]}" --architecture 2 \
    --warm-start "$TESTDATA/policy/model-v2.safetensors.zst"
  resumes "$SECOND/persona" '40 steps, 40 moves' "${fit[@]}" --player Heron --init "$TESTDATA/policy/model-v2.safetensors.zst"
}

@test "a persona and a GPT-2 in piece notation answer as they did in release 2" {
  for model in persona.safetensors.zst gpt; do
    movepredict --model "$SECOND/$model" "$SECOND/games.jsonl" | cut -f 7,10 | paste - <(cut -f 7,10 "$SECOND/${model%%.*}.tsv") |
      awk 'NR > 1 { rows += $1 == $3 && ($2 - $4) ^ 2 < 1e-6 } END { exit rows != 8 }'
  done
}

@test "selfplay goes on from a journal of release 2" {
  ln -s "$SECOND" stored
  cp stored/games.journal .
  run -0 selfplay --model stored/persona.safetensors.zst --opponent-model stored/gpt --games 6 --max-plies 10 --resume -o games
  says 'resuming after 2 games'
  sed '1d; s/^[^ ]* //' stored/games.journal | cmp - <(head -n 2 games)
  same "$(wc -l < games)" 6
}

@test "--resume refuses the checkpoint of another run, and --resume-if-same starts afresh" {
  zstd -dq "$FIRST/value.checkpoint.zst" -o model.checkpoint
  fit=(valuefit --hidden 32 --steps 2 --test-share 0 "$TESTDATA/tensors/games-v1.tensors" -o model)
  run -1 "${fit[@]}" --resume
  says 'is of another run'
  run -0 "${fit[@]}" --resume-if-same
  says 'starting afresh, as'
}
