#!/usr/bin/env bats

load common

TINY=(--layers 1 --width 16 --heads 2 --context 16 --test-share 0 --threads 2)

write_games() {
  printf '%s *\n\n' '1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. O-O' '1. d4 d5 2. c4 e6 3. Nc3 Bb4' '1. f3 e5 2. g4 Qh4#' > games.pgn
  pgn2tokens games.pgn -o tokens
}

metadata() {
  head -c $((8 + $(od -An -tu8 -N8 "$1"))) "$1" | tail -c +9 | jq -r ".__metadata__.\"$2\""
}

@test "writes a Hugging Face folder, a log and a summary, and nothing else" {
  write_games
  run -0 --separate-stderr gptfit "${TINY[@]}" --epochs 4 --log log.tsv tokens -o runs/model/
  same "$output" ''
  says '4 steps, 80 tokens'
  same "$(cd runs && echo * model/*)" \
    'model model/config.json model/model.safetensors model/tokenizer.json model/tokenizer_config.json'
  same "$(jq -c '[.n_layer, .n_embd, .n_head, .n_positions, .vocab_size, .bos_token_id]' runs/model/config.json)" \
    '[1,16,2,16,2112,0]'
  same "$(metadata runs/model/model.safetensors kind)" gpt
  same "$(head -n 1 log.tsv | tr '\t' ' ')" 'step epoch samples seconds learning_rate train_loss test_loss test_accuracy'
  same "$(tail -n 1 log.tsv | cut -f 1-3,7)" $'4\t4.0000\t80\t'
}

@test "text, ids and compressed input give the same model, and another seed another" {
  write_games
  fit=(gptfit "${TINY[@]}" --steps 3 --dropout 0.1)
  "${fit[@]}" tokens -o text
  pgn2tokens --format u16 games.pgn | zstd | "${fit[@]}" -o ids
  "${fit[@]}" --seed 2 tokens -o other
  diff -r text ids
  run -1 cmp <(tail -c 999 text/model.safetensors) <(tail -c 999 other/model.safetensors)
}

@test "a SAN vocabulary is sorted, and its ids need their tokenizer" {
  write_games
  pgn2tokens --notation san --write-tokenizer san.json games.pgn | gptfit "${TINY[@]}" --steps 2 -o text
  cmp san.json text/tokenizer.json
  pgn2tokens --format u16 --tokenizer san.json games.pgn -o ids.bin
  gptfit "${TINY[@]}" --steps 2 --tokenizer san.json ids.bin -o ids
  diff -r text ids
  run -1 gptfit "${TINY[@]}" ids.bin -o wrong
  says 'with --tokenizer'
}

@test "the classic preset yields to options on either side of it" {
  write_games
  gptfit --layers 1 --preset classic --width 16 --epochs 1 tokens -o model
  same "$(jq -c '[.n_layer, .n_embd, .n_head, .n_positions]' model/config.json)" '[1,16,8,512]'
  same "$(for key in learning-rate weight-decay batch test-share steps; do metadata model/model.safetensors $key; done | xargs)" \
    '0.0005 0.01 8 0.1 null'
}

@test "a run that is stopped or killed resumes to the same bytes" {
  write_games
  fit=(gptfit "${TINY[@]}" --batch 2 --dropout 0.1 --steps 100 tokens)
  "${fit[@]}" -o unbroken
  for signal in TERM KILL; do
    # The log is a pipe that is full, which holds the run at its first row until the signal is sent.
    mkfifo "$signal.log"
    exec {log}<> "$signal.log"
    head -c $((65536 - 80)) /dev/zero >&"$log"
    "${fit[@]}" --checkpoint-every 0 --log "$signal.log" -o "$signal" 3>&- &
    until [[ -e $signal.checkpoint ]]; do kill -0 $! && sleep 0.01; done
    kill "-$signal" $!
    head -c 60000 <&"$log" > /dev/null
    wait $! && false
    [[ ! -e $signal ]]

    run -1 "${fit[@]}" --seed 9 -o "$signal"
    says 'seed was 1 and is 9); to start afresh, delete it'
    run -0 "${fit[@]}" -o "$signal"
    says 'resuming after step'
    diff -r unbroken "$signal"
    [[ ! -e $signal.checkpoint ]]
  done
}

@test "a checkpoint of the first format version still resumes" {
  cp "$TESTDATA/gpt/version-1.checkpoint" model.checkpoint
  run -0 gptfit --init "$TESTDATA/gpt/version-1" --steps 30 --batch 1 --learning-rate 0.001 --weight-decay 0 \
    --clip 1 --schedule linear --warmup 0 --test-share 0 --memory 1 --resume -o model <<< 'f3 e5 g4 Qh4#'
  says 'resuming after step 1'
  says '30 steps, 150 tokens'
}

@test "--init takes a folder that transformers saved, with its size and vocabulary" {
  write_games
  theirs=$TESTDATA/gpt/reference
  pgn2tokens --notation san games.pgn -o san
  run -0 gptfit --init "$theirs" --learning-rate 0 --steps 1 --test-share 0 san -o model
  says '3 moves are not in the vocabulary'
  same "$(jq -c '[.n_embd, .bos_token_id]' model/config.json)" '[18,2]'
  movepredict --model "$theirs" games.pgn > theirs.tsv
  movepredict --model model games.pgn | cmp - theirs.tsv
  gptfit --init model/model.safetensors --steps 1 san -o gpt
  gptfit --init gpt --steps 1 san -o again
  cmp again/config.json model/config.json
  run -1 gptfit --init "$theirs" tokens -o model
  says "tokens:1: 'e2e4' is no move in SAN"
  run -2 gptfit --init "$theirs" --width 64 san -o model
  says '--init has 18'
}

@test "empty, wrong and cut-off input is refused and leaves nothing" {
  write_games
  pgn2tokens --format u16 games.pgn | head -c -3 > cut.bin
  mkdir out
  run -1 gptfit -o out/model < /dev/null
  says 'no moves to train on'
  run -1 gptfit games.pgn -o out/model
  says 'pipe them through pgn2tokens'
  pos2tensor games.pgn > tensors
  run -1 gptfit -o out/model < tensors
  says 'in place of pos2tensor'
  run -1 gptfit cut.bin -o out/model
  says 'cut off inside game 3'
  run -1 gptfit "${TINY[@]}" --learning-rate 1e9 --steps 20 tokens -o out/model
  says 'NaN'
  TMPDIR=absent run -1 gptfit tokens -o out/model
  says 'set TMPDIR'
  run -1 gptfit --layers 256 --width 16384 tokens -o out/model
  says 'GB of memory'
  same "$(ls out)" ''
  run -0 gptfit "${TINY[@]}" --epochs 1 --allow-truncated cut.bin -o out/model
  says '15 tokens'
}

@test "bad usage is refused before the input is read" {
  run -2 gptfit absent
  says '-o DIR'
  run -2 gptfit --width 30 absent -o model
  says 'not a multiple of --heads 4'
  run -2 gptfit --steps 0 absent -o model
  run -2 gptfit --test-share 1 absent -o model
  touch file
  run -1 gptfit absent -o file
  says 'is a file'
}

@test "piece notation gives the same model as text and as ids" {
  write_games
  same "$(pgn2tokens --notation piece games.pgn | head -n 1)" 'Pe2e4 Pe7e5 Ng1f3 Nb8c6 Bf1b5 Pa7a6 Ke1g1'
  pgn2tokens --notation piece games.pgn | gptfit "${TINY[@]}" --steps 3 -o text
  pgn2tokens --notation piece --format u16 games.pgn | gptfit "${TINY[@]}" --steps 3 --tokenizer text/tokenizer.json -o ids
  diff -r text ids
  run -1 gptfit --init text tokens -o other
  says 'give pgn2tokens --notation piece'
}

@test "--player learns one side's moves, in the model's own notation" {
  write_games
  pgn2tokens --notation piece --conditions elo games.pgn | gptfit "${TINY[@]}" --steps 1 -o base
  for day in {10..19}; do
    printf '{"white":"Ibis","black":"Wren","black_elo":1234,"date":"2020.01.%s","moves":"a2a3 g7g5 %s"}\n' \
      "$day" "$( ((day < 19)) && echo h2h3 || echo h2h4)"
  done > mine.jsonl
  run -0 gptfit --init base --player wren --steps 40 --batch 1 --learning-rate 0.01 mine.jsonl -o tuned
  says '40 steps, 40 tokens'
  says '1 held-out games, all plies: 0.0% of 1 moves matched before, 100.0% now'
  same "$(jq -r .plypipe_conditions tuned/config.json)" '<white:unknown> <black:1200>'
  run -1 gptfit --init base --player Heron mine.jsonl -o tuned
  says "no game has a player 'Heron'"
}

@test "a checkpoint of AdamW goes on with AdamW" {
  write_games
  # The log fails at its first row, after a checkpoint has been written.
  fit=(gptfit "${TINY[@]}" --steps 50 --checkpoint-every 0 tokens -o model)
  head -c $((1024 * 1024 - 80)) /dev/zero > log
  run -1 bash -c 'ulimit -f 1024; "$@" >> log' - "${fit[@]}" --optimiser adamw --log -
  run -0 "${fit[@]}"
  says 'resuming after step'
  same "$(metadata model/model.safetensors optimiser)" adamw
}

@test "bf16 learns as floats do, and a checkpoint goes on in the other precision" {
  pgn2tokens "$TESTDATA/sample.pgn" -o tokens
  fit=(gptfit --layers 1 --width 32 --heads 2 --batch 2 --steps 30 --test-share 0.2 --threads 1 tokens)
  for precision in float bf16; do "${fit[@]}" --precision $precision --log $precision.tsv -o $precision; done
  run -1 cmp float/model.safetensors bf16/model.safetensors
  paste float.tsv bf16.tsv | awk -F '\t' 'END { exit !($7 > 0 && $15 / $7 > 0.99 && $15 / $7 < 1.01) }'

  # The model cannot be written, so the last checkpoint stays.
  mkdir -p stopped/model.safetensors
  run -1 "${fit[@]}" --precision bf16 --checkpoint-every 0 -o stopped
  rmdir stopped/model.safetensors
  run -0 "${fit[@]}" --precision float -o stopped
  says 'resuming after step 30'
}

@test "with shares it learns the search's moves, and not the one played" {
  echo '{"moves":"a2a3","ply_notes":[{"ply":1,"shares":"e2e4:0.7,d2d4:0.3"}]}' > games
  pgn2tokens games | gptfit "${TINY[@]}" --steps 1 -o start
  gptfit "${TINY[@]}" --init start --games --steps 150 --learning-rate 0.02 games -o taught
  same "$(movepredict --model taught --top 2 games | awk 'NR > 1 { printf "%s %.1f ", $3, $5 }')" 'e2e4 0.7 d2d4 0.3 '
}
