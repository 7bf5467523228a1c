#!/usr/bin/env bats

load common
load policy

pipeline() { make -f "$ROOT/pipelines/$1.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out "${@:2}"; }

@test "human.mk keeps held-out players from the training, and online names from the model" {
  gamecat "$SAMPLE" | jq -c '.moves |= (split(" ")[:14] | join(" ")) | del(.evals)
    | .white = "account_w\(.id)" | .black = "account_b\(.id)" | .termination = "\(.white) won" | .note = .black' > online
  repeated 30 'Ibis, A' Wren 1860.01.01 'e2e4 e7e5' > masters
  run -0 pipeline human GAMES=online MASTERS=masters HELD_OUT_PLAYERS=0.1 \
    LIKENESS_GAMES=2 FIT_OPTIONS='--width 32 --layers 1 --player-games 2'
  says 'Too few rated games are held out'
  plays() { gamecat "$@" | jq -r .moves | sort; }
  [[ -s out/held-out.jsonl.zst ]]
  expected=$(plays online)
  same "$(plays out/train.jsonl.zst out/held-out.jsonl.zst)" "$expected"
  gamecat out/train.jsonl.zst > trained
  run -1 grep account trained
  same "$(grep -ao '"players":"[0-9]*"' out/human.safetensors)" '"players":"2"'
  grep -q coverage out/rating-errors.tsv
  [[ -s out/loss.svg ]]
}

@test "human.mk tests the guesser of ratings on games that neither it nor the policy learned from" {
  selfplay --engine random --games 300 --max-plies 12 | jq -c 'input_line_number as $i |
    {moves, white: "w\($i)", black: "b\($i)", white_elo: (1000 + 3 * $i), black_elo: (2000 - 3 * $i), id: "g\($i)"}' > games
  small=(GAMES=games HELD_OUT_PLAYERS=0.4 PASSES=1 FIT_OPTIONS='--steps 1 --width 32 --layers 0' out/ratings.tsv)
  run -0 pipeline human "${small[@]}"
  [[ $output != *'Too few'* ]]
  gamecat out/held-out.jsonl.zst | jq -r .id | sort > held-out
  { gamecat out/rater.jsonl.zst | jq -r .id && tail -n +2 out/ratings.tsv | cut -f 1 | uniq; } | sort | cmp - held-out
  run -2 pipeline human "${small[@]}" TEST_GAMES=out/train.jsonl.zst
  says 'would overwrite its input'
  cp out/train.jsonl.zst seen.jsonl.zst
  run -2 pipeline human "${small[@]}" TEST_GAMES=seen.jsonl.zst
  says 'No game is left to test on'
}

bot_switches() { grep -E 'fake_think_time|_enabled' out/config.yml | xargs; }

@test "persona.mk ends in an engine and a config, for any name" {
  name="O'Wren, \$a \`b\` #1"
  repeated 6 "$name" Ibis 2020.01.01 'g2g4 e7e5' > games
  run -0 pipeline persona GAMES=games PLAYER="$name" FIT_OPTIONS='--steps 20 --learning-rate 0.003'
  says "Engine command: $PWD/out/engine"
  says 'held-out games'
  same "$(cd / && env -i PATH=/usr/bin:/bin "$OLDPWD/out/engine" <<< $'setoption name Temperature value 0\ngo nodes 1' |
    tail -n 1)" 'bestmove g2g4'
  grep -qxF "  dir: \"$PWD/out\"" out/config.yml
  same "$(bot_switches)" 'fake_think_time: false resign_enabled: true offer_draw_enabled: true'

  sed -i 's/"TOKEN"/"mine"/' out/config.yml
  run -2 pipeline persona GAMES=games PLAYER=Nobody
  says "no game has a player 'Nobody'"
  run -0 pipeline persona GAMES=games FILTER='--date 2020:2020' FIT_OPTIONS='--steps 1'
  grep -q '"mine"' out/config.yml
  run -2 pipeline persona GAMES=games
  says 'PLAYER is not set'
}

@test "reinforce.mk promotes only on a gain, and goes on from the rounds that are done" {
  policyfit --width 32 --layers 0 --steps 1 "$SAMPLE" -o weak
  small=(MODEL=weak SELFPLAY_GAMES=4 NODES=4 MATCH_GAMES=20 FINAL_GAMES=2)
  # With a rate of 0 the copy is the same, so each pair of games is split.
  pipeline reinforce "${small[@]}" ROUNDS=1 FIT_OPTIONS='--learning-rate 0'
  same "$(cut -f 1,10 out/rounds.tsv | xargs)" 'round promoted 1 no'
  cmp weak out/model.safetensors

  learning=(FIT_OPTIONS='--learning-rate 0.01 --batch 1 --epochs 8 --threads 1')
  pipeline reinforce "${small[@]}" ROUNDS=1 "${learning[@]}"
  same "$(cut -f 1,10 out/rounds.tsv | xargs)" 'round promoted 1 yes'
  cmp out/round-1/new.safetensors out/model.safetensors

  run -0 pipeline reinforce "${small[@]}" ROUNDS=2 "${learning[@]}" -n
  says '-o out/round-2/games'
  [[ $output != *'-o out/round-1/'* ]]
}

@test "reinforce.mk teaches a GPT-2 too, and mixes in people's games" {
  gamefilter --limit 6 --plies 20: "$SAMPLE" -o people.jsonl
  pgn2tokens --notation piece --conditions elo people.jsonl | gptfit --layers 1 --width 16 --heads 2 --steps 1 -o weak
  pipeline reinforce MODEL=weak PEOPLE=people.jsonl SELFPLAY_GAMES=6 ROUNDS=1 MATCH_GAMES=2 FINAL_GAMES=8 \
    FIT_OPTIONS='--epochs 12 --batch 6 --learning-rate 0.02 --test-share 0'
  awk 'NR == 2 { first = $6 } END { exit !($6 < 0.9 * first) }' out/round-1/loss.tsv
  same "$(jq -r .plypipe_conditions out/round-1/new/config.json)" '<white:3000> <black:3000>'
  same "$(awk 'NR > 1 { before += $(NF - 1); after += $NF } END { print before, after }' out/endings.tsv)" '2 2'
  modeluci --model out/model <<< go | grep ^bestmove
}

@test "persona.mk takes a GPT-2 as its base" {
  repeated 6 Wren Ibis 2020.01.01 'g2g4 e7e5' > games
  run -0 pipeline persona GAMES=games PLAYER=Wren BASE=gpt FIT_OPTIONS='--steps 8 --learning-rate 0.003'
  says 'held-out games'
  same "$(out/engine <<< go | tail -n 1)" 'bestmove g2g4'
  same "$(bot_switches)" 'fake_think_time: true resign_enabled: false offer_draw_enabled: false'
}
