#!/usr/bin/env bats
load common

GAME='1. e4 d5 2. Bb5+ c6 3. exd5 Nf6 4. dxc6 e6 5. cxb7+ Bd7 6. bxa8=Q Be7 7. Nf3 O-O 1-0'

# spelled TOKENIZER: turns the ids on stdin back into words.
spelled() {
  od -An -v -tu2 | jq -rs --slurpfile t "$1" '($t[0].model.vocab | with_entries({key: "\(.value)", value: .key})) as $word
    | map($word["\(.)"]) | join(" ")'
}

@test "a line of UCI moves a game, with set-up games counted and left out" {
  run -0 --separate-stderr pgn2tokens "$TESTDATA/games/v1.jsonl"
  same "$output" $'f2f3 e7e5 g2g4 d8h4\ne2e4 c7c5\nd2d4 d7d5 c2c4'
  says 'left out 2 games'
}

@test "SAN is written in full, whatever came in" {
  same "$(tr -d '+=' <<< "$GAME" | pgn2tokens --notation san)" 'e4 d5 Bb5+ c6 exd5 Nf6 dxc6 e6 cxb7+ Bd7 bxa8=Q Be7 Nf3 O-O'
}

@test "conditions come first, in one order" {
  run -0 pgn2tokens -q --conditions result,speed,elo "$TESTDATA/games/v1.jsonl"
  same "${lines[0]}" '<white:1500> <black:1600> <speed:rapid> <result:0-1> f2f3 e7e5 g2g4 d8h4'
  same "${lines[2]}" '<white:unknown> <black:unknown> <speed:unknown> <result:1/2-1/2> d2d4 d7d5 c2c4'
}

@test "ids are the words between a begin and an end token" {
  pgn2tokens --format u16 --conditions result --write-tokenizer uci.json <<< "$GAME" > ids
  words=$(pgn2tokens --conditions result <<< "$GAME")
  expected="<bos> $words <eos>"
  same "$(spelled uci.json < ids)" "$expected"
  jq . "$TESTDATA/tokens/uci-tokenizer-v1.json" > stored.json
  jq . uci.json | cmp - stored.json
}

@test "SAN ids come from a tokenizer, which keeps moves whole" {
  pgn2tokens --notation san --write-tokenizer san.json <<< "$GAME" > /dev/null
  same "$(jq -c '[.pre_tokenizer.type, (.model.vocab | has("O-O", "bxa8=Q", "Bb5+"))]' san.json)" '["WhitespaceSplit",true,true,true]'
  same "$(pgn2tokens --format u16 --tokenizer san.json <<< 'e4 d5 Bb5 Nc6' 2> err | spelled san.json)" '<bos> e4 d5 Bb5+ <unk> <eos>'
  grep -q '1 words are not in the tokenizer' err
  run -2 pgn2tokens --notation san --format u16 <<< "$GAME"
  says --write-tokenizer
}

@test "empty and unreadable input" {
  run -0 pgn2tokens < /dev/null
  same "$output" ''
  run -1 pgn2tokens --write-tokenizer t.json <<< 'not chess'
  [[ ! -e t.json ]]
  run -1 pgn2tokens --format u16 --tokenizer "$TESTDATA/games/v1.jsonl" < /dev/null
  says 'not a tokenizer'
  run -2 pgn2tokens --conditions mood < /dev/null
}

@test "ids are not written to a terminal" {
  run -2 script -qec 'pgn2tokens --format u16 /dev/null' /dev/null
  says 'will not write binary data to a terminal'
}

@test "--format shares puts a move's shares before its id" {
  echo '{"white_elo":100,"moves":"a2a3 a7a6","ply_notes":[{"ply":2,"shares":"a7a5:0.25,a7a6:0.75"}]}' > game
  pgn2tokens --conditions elo --format u16 game | od -An -tu2 > ids
  read -r begin white black a3 a6 end < ids
  same "$(pgn2tokens --conditions elo --format shares game | od -An -tu2 -v | xargs)" \
    "$begin 0 $white 0 $black 0 $a3 0 $((a6 - 1)) 16384 $a6 49152 $a6 0 $end 0"
}
