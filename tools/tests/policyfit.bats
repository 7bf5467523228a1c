#!/usr/bin/env bats

load common
load policy

TINY=(--width 32 --layers 1 --threads 1)

@test "a new model learns each player's moves, and repeats itself" {
  { repeated 6 'Ibis, A' Wren 2020.01.01 'g2g3 e7e5'; repeated 6 Wren 'Ibis, A' 2020.01.01 'f2f4 d7d5'; } > games
  fit() { policyfit "${TINY[@]}" --player-games 12 --steps 120 --batch 6 --test-share 0 games -o "$1"; }
  run -0 --separate-stderr fit model
  same "$output" ''
  says '120 steps'
  same "$(likeliest model '' 'setoption name Player value ibis')" g2g3
  same "$(likeliest model '' 'setoption name Player value Wren')" f2f4
  fit again
  cmp model again
}

@test "evals and later moves reach neither training nor prediction, nor do results and clocks reach version 1" {
  gamefilter --limit 4 "$SAMPLE" | jq -c '.evals = (.moves | split(" ") | keys)' > games
  jq -c 'del(.evals)' games > unscored
  jq -c 'del(.clocks, .termination) | .result = "1/2-1/2"' unscored > bare
  for name in games unscored; do policyfit "${TINY[@]}" --steps 2 "$name" -o "$name.2"; done
  cmp games.2 unscored.2
  for name in games bare; do policyfit "${TINY[@]}" --architecture 1 --steps 2 "$name" -o "$name.1"; done
  cmp games.1 bare.1
  jq -c '.moves |= (split(" ")[:12] | join(" "))' bare | movepredict --model human | cut -f 1,2,7,8 > short
  movepredict --model human games | awk 'NR == 1 || $2 <= 12' | cut -f 1,2,7,8 | diff - short
}

@test "an adapted model learns the player's moves only, and plays as them" {
  { repeated 6 me Wren 2020.01.01 'g2g4 g7g5'; repeated 6 Wren me 2020.01.02 'f2f3 h7h5'; } > games
  run -0 policyfit --init human --player ME --test-share 0 --steps 40 --learning-rate 0.003 games -o me
  says 'no move was held out'
  same "$(likeliest me '')" g2g4
  same "$(likeliest me f2f3)" h7h5
  reply=$(likeliest me g2g4)
  [[ $reply && $reply != g7g5 ]]
  run -0 modeluci --model me <<< uci
  says 'id name plypipe as me'
  says 'UCI_Elo type spin default 1700'
}

@test "from a few games a persona plays its owner's openings" {
  repeated 4 Wren me 2020.01.01 'e2e4 b7b6' > games
  policyfit --init human --player me --steps 1 games -o me
  replies=$(answer me 'setoption name Seed value 1' 'position startpos moves e2e4' "$(yes go | head -n 40)")
  (($(grep -o b7b6 <<< "$replies" | wc -l) >= 24))
}

@test "a persona is the player of today" {
  repeated 70 me Wren 2024.01.01 'g1f3 e7e5' | sed 's/1700/2100/g' > games
  repeated 150 me Wren 2014.01.01 'e2e4 e7e5' >> games
  policyfit --init human --player me --test-share 0 --steps 1 games -o me
  run -0 modeluci --model me <<< uci
  says 'UCI_Elo type spin default 2100'
  same "$(likeliest me '')" g1f3
}

@test "the latest games are held out, wherever they stand, and a lack of gain is said" {
  { repeated 2 me Wren 2021.01.01 'g2g4 e7e5 f2f3 d7d6'; repeated 6 me Wren 2020.01.01 'g1h3 e7e5 h3g1 d7d6 f2f3 c7c6'; } > games
  run -0 policyfit --init human --player me --test-share 0.25 --steps 1 games -o me
  says ' 24 moves in '
  says '2 held-out games, all plies: 0.0% of 6 moves matched before, 0.0% now; gain +0.0 points'$'\n'
  says 'no gain over the base model'
}

@test "without a player it learns the style of the games, and reports the gain" {
  for reply in b7b6 c7c6 d7d6 e7e6 h7h6; do repeated 6 Ibis Wren 1855.01.01 "g2g4 $reply g4g5 b8a6"; done > games
  run -0 policyfit --init human --test-share 0.3 --steps 25 --learning-rate 0.003 games -o style
  [[ $output =~ interval\ \+[1-9] && $output != *'no gain'* ]]
  same "$(likeliest style '')" g2g4
}

@test "mistakes are named, and leave no model" {
  run -1 policyfit --init human --player hero "$SAMPLE" -o model
  says "no game has a player 'hero'; there is 'Heron'"
  run -1 policyfit -o model < /dev/null
  says 'no moves to train on'
  run -1 policyfit --init value "$SAMPLE" -o model
  says policyfit
  run -2 policyfit --init human --width 64 "$SAMPLE" -o model
  says '--width cannot go with --init'
  run -2 policyfit --width 40 "$SAMPLE" -o model
  says 'multiple of 32'
  head -c 500000 "$ROOT/pipelines/models/human.safetensors" > cut-off
  run -1 policyfit --init cut-off "$SAMPLE" -o model
  says 'cut-off: '
  [[ ! -e model ]]
}

@test "a model of format version 1 gives the probabilities and ratings that it gave" {
  model=$TESTDATA/policy/model-v1.safetensors.zst
  gamefilter --limit 1 "$SAMPLE" > game
  # The wanted values are exact; prediction rounds the weights.
  movepredict --model "$model" game | cut -f 10 > got
  eloguess --model "$model" game | cut -f 5 >> got
  paste got "$TESTDATA/policy/model-v1.want" |
    awk '$1 + 0 > 1.03 * $2 || $1 + 0 < 0.97 * $2 || NF != 2 { print "line " NR ": " $0; bad = 1 } END { exit bad }'
  run -0 modeluci --model "$model" <<< uci
  says 'id name plypipe as me'
}

@test "shares are learned in place of the moves, and a bad one is named" {
  record() { printf '{"result":"*","moves":"e2e4 e7e5","tags":{"MoveShares":"%s"}}\n' "$1"; }
  record 'a2a3:0.75,h2h3:0.25 -' > games
  policyfit --width 32 --layers 0 --steps 300 --test-share 0 --log log games -o model
  same "$(modeluci --model model <<< $'setoption name Temperature value 0\ngo nodes 1' | tail -n 1)" 'bestmove a2a3'
  # The entropy of those shares is 0.56.
  awk 'END { exit !($3 == 300 && $6 > 0.56 && $6 < 0.6) }' log
  run -1 policyfit --steps 1 -o model <(record 'a2a5:1 -')
  says "the shares of ply 1: 'a2a5:1' is not a legal move"
  run -1 policyfit --steps 1 -o model <(record 'a2a3:1')
  says 'has 1 entries for 2 plies'
}

@test "--approved passes over the positions whose move was good" {
  echo '{"result":"*","moves":"e2e4 e7e5","tags":{"MoveShares":"e2e4:1 c7c5:0.9,e7e5:0.1"}}' > games
  policyfit --width 32 --layers 0 --steps 10 --test-share 0 --approved 0 --log log games -o model
  same "$(tail -n 1 log | cut -f 3)" 10
}

@test "version 2 learns how long people think and when they resign" {
  for ((i = 0; i < 6; ++i)); do
    echo '{"white_elo":1500,"black_elo":1500,"result":"0-1","time_control":"300+0","moves":"e2e4 d7d5 d1g4 c8g4","clocks":[300,300,260,299]}'
  done > games
  policyfit "${TINY[@]}" --steps 400 --batch 2 --test-share 0 games -o model
  head -n 1 games | movepredict --model model --send-clocks | cut -f 2,13,14 > seconds
  awk '$1 == 3 && $2 == 40 && $3 > 35 && $3 < 50 || $1 == 4 && $2 == 1 && $3 < 3 { ++good } END { exit good != 2 }' seconds
  play() { selfplay --model model --option UCI_Elo=1500 --random-plies 0 --tc 300 --games 1 --max-plies 6 "$@"; }
  same "$(play | jq -c '[.result, .tags.Ending, .clocks[2] < 265]')" '["0-1","resignation",true]'
  same "$(play --option Resign=false | jq -r .tags.Ending)" 'move limit'
  run -0 modeluci --model model --option UCI_Elo=1500 --option Seed=1 <<< $'position startpos moves e2e4 d7d5 d1g4 c8g4\ngo'
  says 'score cp -9999'
}

@test "a warm start plays like its model of version 1, and keeps the players' styles" {
  { repeated 6 'Ibis, Ann' Wren 2020.01.01 'g2g3 e7e5'; repeated 6 Wren 'Ibis,A' 2020.01.01 'f2f4 d7d5'; } > games
  policyfit "${TINY[@]}" --architecture 1 --player-games 6 --steps 120 --batch 6 --test-share 0 games -o old
  policyfit --warm-start old --player-games 6 --steps 1 --learning-rate 0 games -o new
  same "$(modeluci --model new players | paste -sd ';')" 'Ibis, Ann;Wren'
  same "$(likeliest new '' 'setoption name Player value ibis')" g2g3
  same "$(likeliest new '' 'setoption name Player value Wren')" f2f4
  repeated 6 Heron Heron 2020.01.01 'e2e4 e7e5' | policyfit --warm-start new --player-games 6 --steps 1 -o newer
  same "$(modeluci --model newer players | paste -sd ';')" 'Heron;Ibis, Ann;Wren'
  modeluci --model newer --option Player=Ibis,A < /dev/null
  policyfit --warm-start new --layers 3 --player-games 6 --steps 1 --learning-rate 0 games -o deeper
  grep -aq '"layers":"3"' deeper
  same "$(likeliest deeper '' 'setoption name Player value Wren')" f2f4
  run -2 policyfit --warm-start old --width 64 games -o new
  says 'warm-start'
  run -2 policyfit --warm-start new --architecture 1 games -o older
  says 'the model of --warm-start has 2'
}

@test "a model names no online account unless it is asked to" {
  { repeated 2 'Ibis, Ann' Wren 2020.01.01 'e2e4 e7e6'; repeated 2 heron_77 Tern 2020.01.01 'e2e4 e7e5' |
    jq -c '.tags.Site = "https://lichess.org/aaaaaaaa"'; repeated 2 kite Skua 2020.01.01 'e2e4 c7c5' | jq -c '.time_control = "60+0"'
  } > games
  fit=(policyfit "${TINY[@]}" --player-games 2 --steps 1 --test-share 0 games -o model)
  run -0 "${fit[@]}"
  says '--know NAME asks for one'
  same "$(modeluci --model model players | paste -sd ';')" 'Ibis, Ann;Wren'
  run -1 grep -aE 'heron_77|Skua' model
  "${fit[@]}" --know heron_77
  same "$(modeluci --model model players | LC_ALL=C sort | paste -sd ';')" 'Ibis, Ann;Wren;heron_77'
}

@test "a new model that release 2 began goes on as version 1, and ends without its accounts" {
  zstd -dq "$TESTDATA/training/accounts-2.checkpoint.zst" -o model.checkpoint
  run -0 policyfit --warm-start "$TESTDATA/policy/model-v1.safetensors.zst" --player-games 1 --steps 60 --batch 1 --test-share 0 \
    --learning-rate 0 --memory 1 \
    --value "$TESTDATA/tensors/value-v1.safetensors" -o model <<< '{"white":"heron_77","black":"Ibis, Ann","moves":"e2e4 e7e5"}'
  says 'resuming after step'
  modeluci --model model players > known
  grep -qx 'Ibis, Ann' known
  run -1 grep -a heron_77 model
  grep -aq '"architecture":"1"' model
}

@test "a model of format version 2 gives the probabilities and times that it gave" {
  model=$TESTDATA/policy/model-v2.safetensors.zst
  jq -nc '{white_elo: 1500, black_elo: 1700, time_control: "300+2", moves: "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 f3g5 d7d5",
    clocks: [300, 300, 298, 290, 250, 280, 20, 270]}' | movepredict --model "$model" --send-clocks | tail -n +2 | cut -f 10,14 |
    paste - "$TESTDATA/policy/model-v2.want" |
    awk 'NF != 4 || ($1 / $3 - 1) ^ 2 + ($2 / $4 - 1) ^ 2 > 0.001 { print "line " NR ": " $0; bad = 1 } END { exit bad }'
  run -0 modeluci --model "$model" --option Player=heron,a <<< uci
  says 'id name plypipe as me'
}
