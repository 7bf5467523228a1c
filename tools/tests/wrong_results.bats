#!/usr/bin/env bats
# Results that once came out wrong, or not at all, without a word.

load common

# engine GO_REPLY: writes ./engine, which answers `go` with these commands.
engine() {
  # shellcheck disable=SC2016
  printf '%s\n' '#!/bin/sh' 'while read -r word _; do case $word in' \
    "uci) echo option name MultiPV type spin default 1 min 1 max 9; echo uciok;;" \
    "isready) echo readyok;; go) $1;; quit) exit;; esac; done" > engine
  chmod +x engine
}

@test "gamescore fails when the engine scores nothing, and keeps the evals that were there" {
  engine 'echo bestmove 0000'
  run -1 --separate-stderr gamescore --engine ./engine <<< '{"moves":"e2e4","evals":[30]}'
  says 'gave no score'
  says '"evals":[30]'
}

@test "an engine's last words reach the user" {
  engine 'echo info string ERROR: no network file; exit 1'
  run -1 gamescore --engine ./engine --retries 0 <<< 'e4'
  says 'ERROR: no network file'
}

@test "a later MultiPV line replaces the earlier one of its number" {
  line='echo info depth 1 multipv'
  engine "$line 1 score cp 90 pv a2a3; $line 2 score cp 80 pv b2b3; $line 1 score cp 20 pv e2e4; $line 2 score cp 10 pv d2d4
    echo bestmove e2e4"
  run -0 movepredict --engine ./engine --option MultiPV=2 <<< 'd4'
  [[ $output != *a2a3* ]]
  same "$(awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } NR == 2 { print $at["rank"] }' <<< "$output")" 2
}

@test "a start with more promoted pieces than missing pawns is unfit for engines" {
  needs stockfish
  run -0 gamescore <<< '{"fen":"4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - - 0 1","moves":"e2e4"}'
  says 'not scored'
}

@test "--resume notices a change of any model that an engine is given" {
  settings() { selfplay --engine "$1" --show-settings | grep -E 'engine (files|models)'; }
  cp "$TESTDATA/tensors/value-v1.safetensors" model && cp -r "$TESTDATA/gpt/version-1" folder && chmod -R u+w model folder
  before=$(settings 'modeluci --model=model') && echo >> model
  after=$(settings 'modeluci --model=model')
  [[ $after != "$before" ]]
  before=$(settings 'modeluci --model folder') && echo >> folder/config.json
  after=$(settings 'modeluci --model folder')
  [[ $after != "$before" ]]
  before=$(settings 'modeluci --model human')
  after=$(settings 'modeluci --model value')
  [[ $after != "$before" ]]
}

@test "policyfit does not resume with another value network or shortlist" {
  fit=(policyfit --width 32 --layers 1 --steps 1000000 --test-share 0 --checkpoint-every 0 -o model "$TESTDATA/sample.pgn")
  "${fit[@]}" 3>&- &
  until [[ -e model.checkpoint ]]; do sleep 0.05; done
  kill $! && ! wait $!
  run -1 "${fit[@]}" --resume --shortlist 2
  says 'shortlist was'
  run -1 "${fit[@]}" --resume --value "$TESTDATA/tensors/value-v1.safetensors"
  says 'value_hash was'
}

@test "pos2tensor --strict fails when it writes no position" {
  run -1 pos2tensor --strict --label eval -o out <<< 'e4 e5 1-0'
  says 'without an eval'
  [[ ! -e out ]]
}

@test "the plain format leaves out castling rights of Chess960" {
  run -0 --separate-stderr pos2tensor --format plain \
    <<< '{"chess960":true,"fen":"1k5r/8/8/8/8/8/8/1K5R w Hh - 0 1","moves":"b1a1 b8a8 a1a2","evals":[1,2,3],"result":"1-0"}'
  same "$(grep fen <<< "$output")" 'fen k6r/8/8/8/8/8/8/K6R w - - 2 2'
  says 'Chess960 castling rights'
}

@test "progress does not teach an unfinished game as a draw" {
  run -1 bash -c "pos2tensor <<< 'e4 e5 *' | valuefit --hidden 32 -o model"
  says 'without a result'
}

@test "a tokenizer whose tokens are not whole moves is refused" {
  cp -r "$TESTDATA/gpt/version-1" model && chmod -R u+w model
  for words in '["e2","e4","g1","f3"]' '["e4","Nf3","O","-","Bb5","d4"]' '["e4","d4","c4","N","f3"]'; do
    jq -n --argjson words "$words" '{model: {vocab: ($words | to_entries | map({(.value): .key}) | add)}}' > model/tokenizer.json
    run -1 movepredict --model model <<< e4
    says 'only part of one'
  done
  echo '{"pre_tokenizer":{"type":"Whitespace"},"model":{"vocab":{"e4":0,"O-O":1}}}' > model/tokenizer.json
  run -1 movepredict --model model <<< e4
  says 'breaks moves'
}

@test "matchstats pairs only games of one opening" {
  game() { printf '{"white":"%s","black":"%s","result":"%s","moves":"%s","tags":{"Round":"1"}}\n' "$@"; }
  {
    game new old '*' 'e4 e5 Nf3' && game old new 1-0 'e4 e5 Nf3'
    game new old 0-1 'e4 e5 Nc3' && game old new 0-1 'e4 e5 Nc3'
    game old new 1-0 'c4 c5'
    game new old 0-1 'd4 d5' && game old new 0-1 'd4 d5'
  } > match
  same "$(matchstats -q --json match | jq -c .pentanomial)" '[0,0,2,0,0]'
}

@test "names stay names, and dates real" {
  same "$(gamecat --to csv <<< '{"white":"NaN","moves":"e4"}' | gamecat | jq -r .white)" NaN
  run -0 matchstats -q <<< '{"white":"\u001b[31m","black":"b","result":"1-0","moves":"e4"}'
  says ': 1 game, score'
  [[ $output != *$'\e'* ]]
  same "$(gamecat <<< '{"date":"2023.02.31","moves":""}' | jq -c '[.date, .tags.Date]')" '[null,"2023.02.31"]'
}
