#!/usr/bin/env bats
# The ways in which UCI engines differ from what a driver would hope.
load common
load engines

FOOLS_MATE='moves="f2f3 e7e5 g2g4 d8h4"'

@test "an engine in /usr/games is found with cron's PATH" {
  needs stockfish
  same "$(env -i PATH=/usr/bin:/bin "$(command -v selfplay)" --games 1 --max-plies 10 | jq -r '.white[:9]')" Stockfish
}

@test "an engine that is missing, is no program or does not speak UCI is an error" {
  run -1 selfplay --engine no-such-engine
  says 'no-such-engine: no such engine on PATH'
  touch plain
  run -1 selfplay --engine ./plain
  says './plain: cannot start: Permission denied'
  run -1 selfplay --engine true
  says 'true: exited with status 0'
  run -1 fake fault=mute --timeout 0.1 --retries 0
  says 'did not answer in time'
  no_engine_left
}

@test "a path with spaces works with quotes or without" {
  ln -s "$(command -v fake_engine)" 'my engine'
  selfplay --games 1 --engine './my engine' > bare
  selfplay --games 1 --engine "'./my engine' delay=0" | cmp - bare
}

@test "options must be listed and in range" {
  run -2 fake '' --option 'Minimum Thinking Time=0'
  says 'Fake 1.0 has no option'
  run -2 fake '' --option Hash=65
  says "option Hash of Fake 1.0: '65' is not a whole number from 1 to 64"
  run -2 fake '' --opponent-option Style=Dull
  says 'is not one of Solid, Very Wild'
  run -2 fake plain=1 --multipv 2
  run -2 fake plain=1 --chess960
  says 'does not play Chess960'
  fake log=log --option 'style=very wild' --option 'Clear Hash'
  grep -qx 'setoption name Style value Very Wild' log
  grep -qx 'setoption name Clear Hash' log
}

@test "an engine that lists no options is sent none" {
  fake 'plain=1 log=log'
  run ! grep setoption log
}

@test "UCI_Elo brings UCI_LimitStrength, and must lie in the engine's own range" {
  same "$(fake log=log --option UCI_Elo=1200 | jq -c '[.white_elo, .black_elo]')" '[1200,1200]'
  grep -qx 'setoption name UCI_LimitStrength value true' log
  run -2 fake '' --elo-range 1000:2001
  says "'2001' is not a whole number from 1000 to 2000"
}

@test "a bound is no score, unless it refutes the last one" {
  while read -r bound expected; do
    said="info depth 1 score cp 10 pv e2e4;info depth 2 score cp 90 $bound pv e2e4;info string score cp 7"
    same "$(fake "say='$said'" --max-plies 1 | jq -c .evals)" "[$expected]"
  done << 'END'
upperbound 10
lowerbound 90
END
  same "$(gamescore --engine "fake_engine 'say=info score cp 471;info score cp 26 upperbound'" \
    <<< 'k7/8/8/8/8/8/7P/K7 w - - 0 1' | jq .eval)" 26
}

# shellcheck disable=SC2016
@test "an engine that ignores a limit of nodes is stopped at once, and the message says so" {
  run -1 fake "log=log say='info depth 9 nodes 2500000'"
  says 'ignores `go nodes 1000`, and had searched 2,500,000 nodes; limit it with --depth or --movetime'
  same "$(grep -c ^go log)" 1
  fake "say='info depth 9 nodes 2500000'" --depth 9 --max-plies 2
  fake "say='info depth 9 nodes 30000'" --max-plies 2
  run -1 fake fault=endless --timeout 1
  says 'ignores `go nodes 1000` or needs a longer --timeout'
  no_engine_left
}

@test "a missing score is null" {
  same "$(fake "say='info depth 3 nodes 5'" --max-plies 2 | jq -c '[.evals[]? | values]')" '[]'
}

@test "scores turn from the mover's into White's, and mates stay mates" {
  same "$(fake "say='info score cp 25'" --max-plies 2 | jq -c .evals)" '[25,-25]'
  same "$(fake "say='info score mate 3'" --max-plies 2 | jq -c .evals)" '["#2","#-2"]'
  same "$(fake "say='info score mate -3'" --max-plies 2 | jq -c .evals)" '["#-3","#3"]'
  same "$(fake "$FOOLS_MATE cp=5" | jq -c .evals)" '[5,5,5,"#0"]'
}

@test "MultiPV is sampled from the lines of one depth, though fewer than asked, and by the seed" {
  local said='info depth 4 multipv 1 score cp 30 pv e2e4;info depth 4 multipv 2 score cp 20 pv d2d4'
  said+=';info depth 5 multipv 1 score cp 500 pv a2a3'
  local options=("say='$said'" --multipv 4 --max-plies 1 --games 40 --quiet)
  fake "${options[@]}" > first
  same "$(jq -r '"\(.moves) \(.evals[0])"' first | sort -u | xargs)" 'd2d4 20 e2e4 30'
  fake "${options[@]}" --jobs 3 | cmp - first
  fake "${options[@]}" --seed 2 | jq .moves > other
  jq .moves first > moves
  run -1 cmp moves other
  same "$(fake "${options[@]}" --temperature 0.1 | jq -r .moves | sort -u)" e2e4
}

@test "a weakened engine's scores are not recorded" {
  same "$(fake cp=9 --opponent-option 'Skill Level=3' --max-plies 4 | jq -c .evals)" '[9,null,9,null]'
  same "$(fake cp=9 --elo-range 1000:2000 --max-plies 4 | jq -c '[.evals[]? | values]')" '[]'
  same "$(fake cp=9 --option 'Skill Level=20' --max-plies 2 | jq -c .evals)" '[9,9]'
}

@test "each game begins with ucinewgame, on one thread, without pondering or a book" {
  same "$(fake log=log --games 3 --quiet | jq .moves | sort -u | wc -l)" 1
  same "$(grep -c ucinewgame log) $(grep -cx uci log)" '3 1'
  same "$(grep setoption log | cut -d' ' -f3,5 | xargs)" 'Threads 1 Ponder false OwnBook false'
}

@test "the referee ends a game that the engine would play on" {
  same "$(fake 'moves="g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8 e2e4"' |
    jq -r '"\(.result) \(.tags.Ending) \(.evals | length)"')" '1/2-1/2 repetition 8'
  echo 'k7/8/8/8/8/8/1r6/K7 w - -' > book.epd
  same "$(fake moves=a1b2 --book book.epd | jq -r '"\(.moves) \(.tags.Ending)"')" 'a1b2 insufficient material'
}

@test "an illegal move loses, is recorded, and is never sent on" {
  fake 'fault=illegal ply=3 log=log' > game
  same "$(jq -c '[.result, .termination, .tags.IllegalMove, (.evals | length)]' game)" \
    '["1-0","Rules infraction","a1h7",3]'
  run ! grep a1h7 log
  same "$(fake 'fault=resign ply=2' | jq -r '"\(.result) \(.tags.Ending)"')" '0-1 illegal move'
}

@test "an engine whose nodes ran out before it had a move gets one whole iteration" {
  same "$(fake 'fault=starve once=mark log=log' --max-plies 2 | jq -r .tags.Ending)" 'move limit'
  same "$(grep ^go log | xargs)" 'go nodes 1000 go depth 1 go nodes 1000'
}

@test "an invalid position never reaches the engine" {
  printf '%s\n' 'k7/8/8/8/8/8/R7/K7 b - -' '8/8/8/8/8/8/R7/K7 w - -' > book.epd
  run -1 fake log=log --book book.epd
  says book.epd:2:
  echo 'k7/pp6/8/8/8/P7/PPPPPPPP/K7 w - -' > book.epd
  run -1 fake log=log --book book.epd
  says 'too many pieces'
  [[ ! -e log ]]
}

@test "a limit of 0 is refused" {
  for limit in nodes depth movetime tc opponent-nodes; do run -2 fake '' "--$limit" 0; done
}

@test "a failure costs one more try at one game" {
  fake '' --games 3 --random-plies 4 > unbroken
  for fault in crash exit nonsense flood hang babble deaf; do
    fake "fault=$fault ply=9 once=$fault" --games 3 --random-plies 4 --timeout 2 > games 2> messages
    cmp games unbroken
    grep -qa '; trying again' messages
    no_engine_left
  done
}

@test "a game that always breaks the engine is forfeited, and the run goes on" {
  # After an even number of plies, the engine is to move only as White.
  run -0 --separate-stderr fake 'fault=crash ply=4' --opponent random --games 4 --random-plies 2
  says 'game 3: fake_engine fault=crash ply=4: died (Killed); it forfeits'
  same "$(jq -r 'select(.termination == "Abandoned") | "\(.id) \(.result)"' <<< "$output" | xargs)" '1-1 0-1 1-3 0-1'
}

@test "an engine that always fails is restarted a bounded number of times and leaves no games" {
  run -1 --separate-stderr fake 'fault=exit log=log' --games 100 --retries 1 -o games
  says 'exited with status 3: stopping'
  same "$(grep -cx uci log)" 6
  [[ ! -e games && ! -e games.journal ]]
  run -1 fake fault=exit
}

@test "no child outlives the driver, though hung and behind a wrapper" {
  printf '#!/bin/sh\nfake_engine fault=hang log=log\nexit\n' > wrapper
  chmod +x wrapper
  for signal in KILL TERM; do
    rm -f log
    selfplay --engine ./wrapper --jobs 1 3>&- &
    eventually grep -qs '^go' log
    kill -s "$signal" $!
    wait $! || true
    eventually no_engine_left
  done
}
