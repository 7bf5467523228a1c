#!/usr/bin/env bats
load common
load engines

games() {
  printf '%s\n' '{"id":"mate","result":"0-1","moves":"f2f3 e7e5 g2g4 d8h4","mine":[1]}' \
    '{"id":"short","result":"*","moves":"e2e4 e7e5","evals":[null,77]}'
}

@test "Stockfish scores the position after each move, for White" {
  run -0 --separate-stderr gamescore --depth 4 < <(games)
  same "${stderr?}" ''
  jq -es '.[0] | .evals[1] < 0 and .evals[2:] == ["#-1", "#0"]' <<< "$output"
  expected=$(games | gamecat | jq -c 'del(.evals)')
  same "$(jq -c 'del(.evals)' <<< "$output")" "$expected"
}

@test "a game's evals depend neither on the jobs nor on the other games" {
  selfplay --engine random --games 12 --max-plies 30 > games
  gamescore --engine fake_engine --jobs 1 games > scored
  gamescore --engine fake_engine --jobs 4 games | cmp - scored
  tac games | gamescore --engine fake_engine | tac | cmp - scored
}

@test "evals are replaced, unless they are to be kept" {
  same "$(games | gamescore --engine 'fake_engine cp=5' | jq -c .evals | xargs)" '[5,5,5,#0] [5,5]'
  same "$(games | gamescore --engine 'fake_engine cp=5' --keep-evals | jq -c .evals | tail -n 1)" '[5,77]'
}

@test "stalemate is 0 without asking" {
  same "$(echo '{"fen":"k7/8/1Q6/8/8/8/8/K7 w - - 0 1","moves":"a1a2"}' |
    gamescore --engine 'fake_engine fault=crash' | jq -c .evals)" '[0]'
}

@test "Chess960 is switched on and off as the games ask" {
  { selfplay --engine random --games 1 --chess960 --max-plies 8 && games; } > mixed
  gamescore --engine 'fake_engine log=log' --jobs 1 mixed
  same "$(grep UCI_Chess960 log | cut -d' ' -f5 | xargs)" 'true false'
  run -0 gamescore --engine 'fake_engine plain=1' mixed
  says 'game 1: the engine does not play Chess960; not scored'
}

@test "a position that would crash an engine passes unscored" {
  echo '{"fen":"k7/pp6/8/8/8/P7/PPPPPPPP/K7 w - - 0 1","moves":"a3a4"}' > crowded
  run -0 --separate-stderr gamescore --engine 'fake_engine fault=crash' crowded
  says 'too many pieces'
  same "$output" "$(gamecat crowded)"
  run -1 gamescore --engine fake_engine --strict crowded
}

@test "a crash is retried, a game that always crashes is passed on, and a broken engine stops the run" {
  games > input
  gamescore --engine fake_engine input > scored
  gamescore --engine 'fake_engine fault=crash ply=2 once=mark' input | cmp - scored
  run -0 --separate-stderr gamescore --engine 'fake_engine fault=crash ply=3' input
  says 'game 1: fake_engine fault=crash ply=3: died (Killed); not scored'
  same "$(jq -c '.evals | length' <<< "$output" | xargs)" '0 2'
  run -1 gamescore --engine 'fake_engine fault=crash' input -o never
  [[ ! -e never ]]
  no_engine_left
}

@test "empty, malformed and cut-off input" {
  run -0 gamescore --engine fake_engine < /dev/null
  same "$output" ''
  run -0 --separate-stderr gamescore --engine fake_engine < <(games && echo '{"moves":"e2e5"}')
  says 'stdin:3'
  same "$(wc -l <<< "$output")" 2
  games | gzip | head -c -6 > cut.gz
  run -1 --separate-stderr gamescore --engine fake_engine cut.gz
  drop_mark
  same "$(wc -l <<< "$output")" 2
  run -2 gamescore --engine fake_engine --option Nonesuch=1 < /dev/null
}

@test "positions that a dataset drops are not searched, and keep their evals" {
  game='{"result":"*","moves":"e2e4 d7d5 e4d5 d8d5 b1c3 d5e5","evals":[1,1,1,1,1,1]}'
  scored() { gamescore --engine 'fake_engine cp=5' "$@" <<< "$game" | jq -c .evals; }
  same "$(scored --drop-early 1 --drop-checks)" '[1,5,5,5,5,1]'
  same "$(scored --drop-captures)" '[5,1,1,5,5,5]'
}

@test "shares are those of the position before each move, in every format" {
  games | gamescore --model value --depth 3 --shares 3 > scored
  read -ra shares < <(jq -r .tags.MoveShares scored)
  same "${#shares[@]} ${shares[3]}" '4 d8h4:1'
  same "$(tr , '\n' <<< "${shares[0]}" | awk -F : '{ sum += $2 } END { printf "%d %.2f", NR, sum }')" '3 1.00'
  for format in pgn csv; do
    expected=$(jq .tags.MoveShares scored)
    same "$(gamecat --to "$format" scored | gamecat | jq .tags.MoveShares)" "$expected"
  done
  games | gamescore --model human --option Search=true --nodes 20 --shares 2 | jq -r .tags.MoveShares |
    grep -E '^([a-h1-8]{4}:[0-9.]+,[a-h1-8]{4}:[0-9.]+ ?){2}$'
}

@test "with --favour-played a sound move has the largest share, and a blunder none" {
  echo '{"moves":"a2a3 e7e5 e2e4 d8h4 g1f3 h4f2"}' |
    gamescore --model value --nodes 5000 --shares 1 --temperature 30 --favour-played 100 | jq -r .tags.MoveShares > tag
  read -ra shares < tag
  # The search begins with another move, which gets the smaller share.
  [[ ${shares[0]} == ????:0.[0-4]*,a2a3:0.[5-9]* ]]
  [[ ${shares[5]} == ????:1 && ${shares[5]} != h4f2:1 ]]
  run -2 gamescore --model value --favour-played 10 /dev/null
  says --shares
}
