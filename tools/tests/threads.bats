#!/usr/bin/env bats
# Each kind of threaded work gives what one thread gives. `make races` runs this file under TSan.

load common

SAMPLE=$TESTDATA/sample.pgn
VALUE=$TESTDATA/tensors/value-v1.safetensors
POLICY=$TESTDATA/policy/model-v2.safetensors.zst

# alike OPTION COMMAND...
alike() {
  "${@:2}" "$1" 1 > one
  "${@:2}" "$1" 3 > three
  [[ -s one ]]
  cmp one three
}

@test "light work on many games" {
  for _ in {1..8}; do cat "$SAMPLE"; done > games.pgn
  alike --threads gamefilter --dedupe games.pgn
  alike --threads gamesort games.pgn
  alike --threads gamestats games.pgn
  alike --threads pgn2tokens games.pgn
  alike --threads pos2tensor -q --dedupe games.pgn
}

@test "models that jobs share" {
  gamefilter --plies :40 --limit 3 "$SAMPLE" > games
  alike --jobs selfplay --model "$POLICY" --opponent-model "$VALUE" --opponent-option Hash=1 --nodes 20 --games 4 --max-plies 16
  alike --jobs gamescore --model "$VALUE" --option Hash=1 --nodes 10 games
  alike --jobs movepredict --model "$TESTDATA/gpt/version-1" games
  alike --threads eloguess --model "$TESTDATA/policy/model-v1.safetensors.zst" games
}

@test "each trainer, and a search, on several threads" {
  gamefilter --plies :40 --limit 3 "$SAMPLE" > games
  small=(-q --steps 2 --batch 3 --test-share 0 --threads 3)
  policyfit "${small[@]}" --architecture 2 --width 32 --layers 1 --value "$VALUE" games -o policy
  pgn2tokens games | gptfit "${small[@]}" --layers 1 --width 8 --heads 2 --context 16 -o gpt
  knnfit -q --threads 3 "$SAMPLE" -o knn
  pos2tensor "$SAMPLE" | valuefit -q --hidden 32 --steps 3 --batch 64 --threads 3 -o value
  pgn2tokens "$SAMPLE" | movevec -q --dimensions 8 --epochs 1 --threads 2 -o vectors
  run -0 modeluci --model value <<< $'setoption name Threads value 3\ngo nodes 3000\nisready'
  says bestmove
}

@test "frames are packed, unpacked and lent on many threads" {
  for _ in {1..150}; do cat "$TESTDATA/sample.pgn"; done > many.pgn
  split -n l/6 --filter 'zstd -1' many.pgn > frames.zst
  gamecat --threads 3 --to pgn frames.zst -o out.zst
  same "$(zstd -dc out.zst | grep -c '^\[Event')" 9000
}
