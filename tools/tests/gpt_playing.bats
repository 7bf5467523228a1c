#!/usr/bin/env bats
# modeluci and movepredict with a GPT-2, and pipelines/gpt.mk.

load common

RUY='e2e4 e7e5 g1f3 b8c6 f1b5 a7a6'

# Three models that know one game by heart, with a context that is shorter than it.
setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  echo '1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. O-O Nf6 5. Bxc6 dxc6 6. d3 Qxd3 7. c3 Qxf1+ *' > game.pgn
  for notation in uci san piece; do
    pgn2tokens --notation $notation game.pgn | gptfit --layers 1 --width 32 --context 8 --steps 100 \
      --learning-rate 0.01 --test-share 0 --threads 1 -o $notation
  done
}

# ask MODEL COMMAND...
ask() {
  printf '%s\n' "${@:2}" | (cd "$BATS_FILE_TMPDIR" && modeluci --model "$1")
}

@test "plays the game that it learned, in each notation" {
  for model in uci san piece; do
    same "$(ask $model 'position startpos' go "position startpos moves $RUY" go | grep ^bestmove | xargs)" \
      'bestmove e2e4 bestmove e1g1'
  done
  same "$(ask uci 'setoption name UCI_Chess960 value true' "position startpos moves $RUY" go | tail -n 1)" 'bestmove e1h1'
  same "$(ask uci 'go searchmoves a2a3' | tail -n 1)" 'bestmove a2a3'
}

@test "games far longer than the context have only legal moves" {
  for model in uci san piece; do
    selfplay --engine "modeluci --model $BATS_FILE_TMPDIR/$model" --opponent random --games 4 --max-plies 80 -o games
    same "$(jq -s 'any(.tags.Ending == "illegal move")' games)" false
    same "$(jq -s 'any(.moves | length > 200)' games)" true
  done
}

@test "Temperature and Seed control the sampling" {
  draws() { ask uci "setoption name Temperature value $1" "setoption name Seed value $2" go go go go go go | grep ^bestmove; }
  same "$(draws 0 1 | sort -u)" 'bestmove e2e4'
  expected=$(draws 20 1)
  same "$(draws 20 1)" "$expected"
  other=$(draws 20 2)
  [[ $other != "$expected" ]]
  (($(sort -u <<< "$expected" | wc -l) > 1))
  run -0 ask uci 'setoption name Temperature value -1'
  says 'not a number from 0 to 100'
}

@test "with the default seed, each new game draws afresh" {
  ask uci 'setoption name Temperature value 100' "$(yes $'ucinewgame\ngo' | head -n 24)" | grep ^bestmove | sort -u > moves
  (($(wc -l < moves) > 1))
}

@test "games that share batches are those that are played alone" {
  match=(--model "$BATS_FILE_TMPDIR/piece" --option Temperature=2 --option Fallback=false --games 7 --max-plies 24)
  selfplay "${match[@]}" --jobs 1 -o together
  selfplay "${match[@]}" --jobs 7 | cmp - together
  same "$(jq -r .moves together | sort -u | wc -l)" 7
}

@test "without the mask an illegal move forfeits, unless there are tries left" {
  for model in uci san piece; do
    selfplay --quiet --engine "modeluci --model $BATS_FILE_TMPDIR/$model" --option LegalMask=false \
      --opponent random --games 2 -o games
    same "$(jq -r .tags.Ending games | uniq)" 'illegal move'
  done
  selfplay --engine "modeluci --model $BATS_FILE_TMPDIR/uci" --option LegalMask=false --option Tries=1000 \
    --opponent random --games 2 --max-plies 12 -o games
  same "$(jq -s 'any(.tags.Ending == "illegal move")' games)" false
}

@test "from a set-up position, and past the context, another model moves and that is said" {
  run -0 ask uci 'position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1' go \
    'position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1' go
  says 'cannot play from a set-up position; the model human moves'
  same "$(grep ^bestmove <<< "$output" | cut -d ' ' -f 2 | xargs)" 'a1a8 e2e4'
  run -0 ask uci "position startpos moves $RUY b5c6 d7c6" go
  says "longer than the model's context"
  [[ ${lines[-1]} == 'bestmove '[a-h]* ]]
}

@test "a game in which another model moved says so, and Fallback=false keeps that one out" {
  match=(--model "$BATS_FILE_TMPDIR/uci" --opponent random --games 2 --random-plies 0 --max-plies 10)
  run -0 selfplay "${match[@]}" -o games
  says 'the model human moved for a player in 2 of 2 games'
  same "$(jq -c '.tags | [.WhiteFallback, .BlackFallback]' games | xargs)" '[human from ply 9,null] [null,human from ply 10]'
  run -0 selfplay "${match[@]}" --chess960 -o games
  same "$(jq -r '.tags | .WhiteFallback // .BlackFallback' games | xargs)" 'human from ply 1 human from ply 2'
  run -0 selfplay "${match[@]}" --option Fallback=false
  [[ $output != *human* ]]
  run -2 selfplay "${match[@]}" --option Fallback=false --chess960
  says 'cannot play from a set-up position'
}

@test "the file of human is among a GPT-2's settings" {
  mkdir -p prefix/bin prefix/share/plypipe/pipelines/models
  cp "$(command -v selfplay)" prefix/bin
  selfplay --model "$BATS_FILE_TMPDIR/uci" --show-settings > with
  prefix/bin/selfplay --model "$BATS_FILE_TMPDIR/uci" --show-settings > without
  same "$(grep -vxFf with without | xargs)" 'engine fallback=none opponent fallback=none'
}

@test "a model at hand wins over a shipped name, and another folder does not" {
  mkdir gpt
  same "$(modeluci --model gpt path)" "$ROOT/pipelines/models/gpt"
  cp "$BATS_FILE_TMPDIR"/uci/* gpt
  same "$(modeluci --model gpt path)" gpt
  same "$(modeluci --model gpt/model.safetensors files | xargs)" 'gpt/config.json gpt/model.safetensors gpt/tokenizer.json'
  expected=$(movepredict --model "$BATS_FILE_TMPDIR/uci" "$BATS_FILE_TMPDIR/game.pgn")
  same "$(movepredict --model gpt "$BATS_FILE_TMPDIR/game.pgn")" "$expected"
}

@test "the shipped model has our ids, takes a rating, and gives a score" {
  pgn2tokens --notation piece --write-tokenizer ours.json < /dev/null
  expected=$(jq -c .model.vocab "$ROOT/pipelines/models/gpt/tokenizer.json")
  same "$(jq -c .model.vocab ours.json)" "$expected"
  run -0 ask gpt 'position startpos moves e2e4 e7e5 f1c4 b8c6 d1h5 g8f6' go
  says 'score mate 1'
  same "${lines[-1]}" 'bestmove h5f7'
  rows() { movepredict --model gpt "$@" "$BATS_FILE_TMPDIR/game.pgn"; }
  expected=$(rows --option 'Conditions=<white:900> <black:900>')
  same "$(rows --option UCI_Elo=950)" "$expected"
  other=$(rows --option UCI_Elo=2400)
  [[ $other != "$expected" ]]
}

@test "conditions steer the play" {
  printf '%s\n' '<white:1000> a2a3' '<white:1000> a2a3' '<white:2000> d2d4' |
    gptfit --layers 1 --width 32 --steps 100 --learning-rate 0.01 --test-share 0 --threads 1 -o model
  same "$(ask "$PWD/model" go 'setoption name Conditions value <white:2000>' go | grep ^bestmove | xargs)" \
    'bestmove a2a3 bestmove d2d4'
  same "$(echo '{"white_elo":2050,"moves":"e2e4"}' | movepredict --model model | tail -n 1 | cut -f 7)" d2d4
}

@test "movepredict ranks every legal move" {
  movepredict --model "$BATS_FILE_TMPDIR/san" "$BATS_FILE_TMPDIR/game.pgn" -o rows
  same "$(sed -n 2p rows | cut -f 5-9,11,12)" $'20\te2e4\te2e4\t1\t20\te4\t1'
  awk -F '\t' 'NR == 2 { exit !($10 > 0.9 && $10 <= 1) }' rows
}

@test "a folder of the first format version still plays" {
  for model in "$TESTDATA"/gpt/version-1{,/model.safetensors}; do
    same "$(ask "$model" 'position startpos moves f2f3 e7e5 g2g4' go | tail -n 1)" 'bestmove d8h4'
  done
}

@test "a damaged folder is refused with its fault" {
  refused() {
    run -1 modeluci --model model < /dev/null
    says "$1"
    rm -r model
    cp -r "$TESTDATA/gpt/reference" model
  }
  mkdir model
  refused 'a folder with a config.json'
  rm model/tokenizer.json
  refused 'lacks tokenizer.json'
  truncate -s -4 model/model.safetensors
  refused 'cut off'
  mv model/model.safetensors model/pytorch_model.bin
  refused 'as one model.safetensors'
  sed -i 's/"n_embd": 18/"n_embd": 15000/' model/config.json
  refused 'config.json describes'
  sed -i 's/"n_layer": 2/"n_layer": 1/' model/config.json
  refused 'more layers'
  cp "$BATS_FILE_TMPDIR/uci/tokenizer.json" model
  refused 'has 2112 tokens'
}

@test "gpt.mk goes from a mix of games to a model, a curve, scores and matches" {
  needs stockfish
  selfplay --engine random --opponent greedy --games 30 --max-plies 30 -o games.jsonl
  make=(make -f "$ROOT/pipelines/gpt.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out MATCH_GAMES=2)
  train=("${make[@]}" GAMES=games.jsonl SELFPLAY_GAMES=1 TEST_SHARE=0.2 STEPS=4 'FIT_OPTIONS=--layers 1 --width 16 --test-share 0.3'
    'OPPONENTS=stockfish-0 unmasked-greedy')
  run -0 "${train[@]}"
  grep -q 'held out' out/loss.svg
  grep -q legal_rate out/scores.tsv
  same "$(cut -f 1,2,10 out/matches.tsv | xargs)" 'match games forfeits stockfish-0 2 0 unmasked-greedy 2 2'
  same "$(gamecat out/matches/stockfish-0.pgn | jq -r .black | xargs)" 'stockfish-0 gpt'
  same "$(($(zstdcat out/tokens.txt.zst | wc -l) + $(zstdcat out/test.jsonl.zst | wc -l)))" 31
  "${train[@]}" --question

  run -0 "${make[@]}" OUT=given MODEL="$TESTDATA/gpt/reference" TEST_GAMES=games.jsonl OPPONENTS=
  [[ -s given/scores.tsv && ! -e given/model ]]
  run -2 "${train[@]}" OPPONENTS=magnus
  says "'magnus' is not"
}

@test "gpt.mk adds model-played games, with a rating for each kind of player" {
  selfplay --engine random --games 20 --max-plies 30 -o games.jsonl
  make -f "$ROOT/pipelines/gpt.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out GAMES=games.jsonl TEST_SHARE=0.2 \
    MODEL_GAMES=6 CONDITIONS=elo out/tokens.txt.zst
  same "$(zstdcat out/tokens.txt.zst | tail -n 6 | cut -d ' ' -f 1,2 | tr -dc '0-9 \n' | xargs)" \
    '3000 3000 3000 500 3000 500 500 500 3000 100 500 100'
  zstdcat out/tokens.txt.zst | tail -n 1 | grep -E '> [PN][a-h][12][a-h][34] '
}
