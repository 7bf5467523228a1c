#!/usr/bin/env bats
# What release 1 wrote and stored. The files in testdata/release-1 came from its tools: never make them again.

load common

STORED=$TESTDATA/release-1

@test "the filters write the bytes that release 1 wrote" {
  export SCRATCH=$PWD/scratch
  cd "$TESTDATA"
  while read -r hash command; do
    echo "$command"
    same "$(bash -o pipefail -c "$command" 2> /dev/null < /dev/null | sha256sum | cut -c 1-16)" "$hash"
  done < <(grep -v '^#' "$STORED/outputs.txt")
}

@test "a set of release 1 is verified, and made again to its checksums" {
  cp -r "$STORED/set" old
  make -f "$ROOT/pipelines/synth.mk" BIN="$PLYPIPE_BUILD/bin" OUT=sets SET=old verify remake
  diff old/SHA256SUMS sets/remade/SHA256SUMS
}

@test "valuefit goes on from a checkpoint of release 1" {
  zstd -dq "$STORED/value.checkpoint.zst" -o model.checkpoint
  run -0 valuefit --init "$TESTDATA/tensors/value-v1.safetensors" --steps 300 --batch 2 --test-share 0 --memory 1 \
    --resume "$TESTDATA/tensors/games-v1.tensors" -o model
  says 'resuming after step'
  says '300 steps, 600 positions'
}

@test "policyfit goes on from a checkpoint of release 1" {
  zstd -dq "$STORED/policy.checkpoint.zst" -o model.checkpoint
  run -0 policyfit --init "$TESTDATA/policy/model-v1.safetensors.zst" --steps 100 --batch 1 --test-share 0 \
    --learning-rate 0 --memory 1 --resume -o model <<< 'e4 e5'
  says 'resuming after step'
  says '100 steps, 200 moves'
}

@test "--resume refuses the checkpoint of another run, and --resume-if-same starts afresh" {
  zstd -dq "$STORED/value.checkpoint.zst" -o model.checkpoint
  fit=(valuefit --hidden 32 --steps 2 --test-share 0 "$TESTDATA/tensors/games-v1.tensors" -o model)
  run -1 "${fit[@]}" --resume
  says 'is of another run'
  run -0 "${fit[@]}" --resume-if-same
  says 'starting afresh, as'
}
