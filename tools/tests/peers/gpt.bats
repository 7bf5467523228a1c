#!/usr/bin/env bats
# Needs PYTHON with transformers: make test-gpt-peers.

load ../common

# agree FOLDER NOTATION: we and transformers choose the same move in every position.
agree() {
  pgn2tokens --notation "$2" games.jsonl | "$PYTHON" "$BATS_TEST_DIRNAME/gpt_choices.py" "$1" > theirs
  movepredict --model "$1" games.jsonl |
    awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i; next } { print $at["unmasked"] }' > ours
  (($(sort -u ours | wc -l) > 10))
  diff ours theirs
}

make_games() {
  selfplay --engine random --opponent greedy --games 8 --max-plies 40 -o games.jsonl
}

@test "transformers loads our folder and predicts as we do" {
  make_games
  pgn2tokens --notation san games.jsonl | gptfit --layers 2 --width 32 --steps 100 --test-share 0 -o ours.model
  agree ours.model san
}

@test "a model that transformers trained plays here, trains on, and goes back" {
  make_games
  pgn2tokens --format u16 --write-tokenizer tokenizer.json games.jsonl -o train.bin
  train=("$PYTHON" "$ROOT/pipelines/gpt_transformers.py" train.bin --tokenizer tokenizer.json)
  "${train[@]}" --layers 2 --width 32 --heads 2 --context 64 --steps 100 --learning-rate 0.01 -o first
  agree first uci
  run -0 modeluci --model first <<< $'position startpos moves e2e4\ngo'
  [[ ${lines[-1]} =~ ^bestmove\ [a-h][78][a-h][56]$ ]]
  gptfit --init first --steps 5 --test-share 0 train.bin -o second
  "${train[@]}" --init second --steps 5 -o third
  agree third uci
}

@test "a run that is killed goes on from its checkpoint to the same model, and other settings are refused" {
  make_games
  pgn2tokens --format u16 --write-tokenizer tokenizer.json games.jsonl -o train.bin
  train=("$PYTHON" "$ROOT/pipelines/gpt_transformers.py" train.bin --tokenizer tokenizer.json --layers 1 --width 16
    --heads 2 --context 64 --batch 3 --steps 50)
  "${train[@]}" -o whole
  # Its first report meets a full disk.
  run ! bash -c '"$@" > /dev/full' - "${train[@]}" -o broken
  [[ -s broken.checkpoint && ! -e broken ]]
  run -1 "${train[@]}" --seed 2 -o broken
  says 'other data or settings'
  run -0 "${train[@]}" --resume-if-same -o broken
  says 'resuming after step 2'
  cmp whole/model.safetensors broken/model.safetensors
  [[ ! -e broken.checkpoint ]]
}

@test "gpt.mk trains through the Python package, with the shipped recipe at toy size" {
  make_games
  selfplay --engine random --opponent greedy --games 2 --max-plies 40 --seed 2 -o test.jsonl
  make -f "$ROOT/pipelines/gpt.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out RECIPE=shipped PYTHON="$PYTHON" GAMES=games.jsonl \
    TEST_GAMES=test.jsonl MODEL_GAMES=6 STEPS=100 OPPONENTS= FIT_OPTIONS='--layers 2 --width 32 --heads 2 --batch 14'
  awk 'NR == 2 { first = $6 } END { exit !($6 < first / 2) }' out/loss.tsv
  jq -e '.plypipe_conditions | test("^<white:.*> <black:.*>$")' out/model/config.json
  # Had the packed games seen each other, the model would not know them when each stands alone.
  movepredict --model out/model games.jsonl -o known.tsv
  predstats --from-ply 11 model=known.tsv |
    awk '$1 == "all" && $3 == "top1" && $4 == "model" { found = $6 > 0.5 } END { exit !found }'
}

@test "reinforce.mk has the same loss through the Python package as through gptfit" {
  make_games
  for trainer in gptfit pytorch; do
    make -f "$ROOT/pipelines/reinforce.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out MODEL=gpt PEOPLE=games.jsonl SELFPLAY_GAMES=2 \
      TRAINER=$trainer PYTHON="$PYTHON" out/round-1/new/model.safetensors \
      FIT_OPTIONS="--batch 1000 $([[ $trainer == pytorch ]] || echo --test-share 0 --precision float)"
    tail -n 1 out/round-1/loss.tsv | cut -f 6 >> losses
  done
  awk 'NR == 1 { ours = $1 } END { exit !(NR == 2 && $1 / ours > 0.999 && $1 / ours < 1.001) }' losses
}
