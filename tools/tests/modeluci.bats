#!/usr/bin/env bats

load common

MOVE='[a-h][1-8][a-h][1-8]'

# talk LINE...: one session, with these lines as its whole input.
talk() {
  printf '%s\n' "$@" | timeout 120 modeluci
}

# await PATTERN: reads the coprocess's lines up to one that matches; those before it go to ./before.
await() {
  local line
  : > before
  while read -r -t 120 line <&"${COPROC[0]}"; do
    [[ $line =~ $1 ]] && return
    echo "$line" >> before
  done
  return 1
}

tell() {
  printf '%s\n' "$@" >&"${COPROC[1]}"
}

@test "with no arguments it plays the shipped network, with the options that lichess-bot sets" {
  run -0 --separate-stderr talk uci 'setoption name Move Overhead value 100' 'setoption name Threads value 2' \
    'setoption name Hash value 32' 'setoption name SyzygyPath value ./syzygy/' \
    'setoption name UCI_ShowWDL value true' ucinewgame 'position startpos moves e2e4' 'go depth 5'
  says uciok
  [[ $output != *'info string'* ]]
  [[ ${lines[-2]} =~ ^info\ depth\ 5\ .*\ wdl\ ([0-9]+)\ ([0-9]+)\ ([0-9]+)\ .*\ pv\ ($MOVE) ]]
  same $((BASH_REMATCH[1] + BASH_REMATCH[2] + BASH_REMATCH[3])) 1000
  same "${lines[-1]% ponder *}" "bestmove ${BASH_REMATCH[4]}"
  same "${stderr-}" ""
}

@test "the bench signature is the recorded one" {
  run -0 modeluci bench 8
  same "${output%% nodes *}" "$(cat "$TESTDATA/bench-signature.txt")"
}

@test "a network of version 1 still plays" {
  run -0 modeluci --model "$TESTDATA/tensors/value-v1.safetensors" <<< $'position fen 3r2k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - -\ngo depth 6'
  says 'score mate 2'
  says 'bestmove e2e8'
}

@test "it tells a model's path, kind, files and options" {
  same "$(modeluci path)" "$ROOT/pipelines/models/value.safetensors"
  same "$(for model in value human gpt 'exec:sh mine'; do modeluci --model "$model" kind; done | xargs)" 'value policy gpt outside'
  touch mine
  same "$(modeluci --model 'exec:sh mine --fast' path)" 'exec:sh mine --fast'
  same "$(modeluci --model 'exec:/bin/sh mine --fast' files | xargs)" '/bin/sh mine'
  same "$(modeluci options | xargs)" 'Threads Hash Clear Hash MultiPV Margins'
  mkdir folder
  for model in nosuch ./nosuch folder mine exec:nosuch; do
    run -1 modeluci --model "$model" path
  done
}

@test "every form of go ends in a move" {
  for limit in 'depth 0' 'nodes 1' 'movetime 0' 'movetime 20' 'mate 1 nodes 9000' 'wtime 200 btime 200' \
    'wtime -3 btime 9 winc 5 binc 5' 'wtime 50 btime 50 movestogo 1' infinite 'ponder wtime 9 btime 9' ''; do
    run -0 talk "go $limit"
    [[ ${lines[-1]} =~ ^bestmove\ $MOVE ]]
  done
  run -0 talk 'go searchmoves h2h4 depth 3'
  says 'bestmove h2h4'
}

@test "MultiPV reports that many different moves" {
  same "$(talk 'setoption name MultiPV value 4' 'go depth 4' | sed -n 's/^info depth 4 .* pv \(....\).*/\1/p' |
    sort -u | wc -l)" 4
}

@test "it answers during a search, and ponders until it is told" {
  coproc modeluci 3>&-
  tell 'go infinite'
  await 'depth 3'
  tell isready
  await readyok
  run -1 grep bestmove before
  tell stop
  await ^bestmove
  tell 'go ponder wtime 20 btime 20'
  await 'depth 11'
  run -1 grep bestmove before
  tell ponderhit
  await ^bestmove
  local pid=$COPROC_PID
  tell 'go depth 99' quit
  wait "$pid"
}

@test "it mates in Chess960 by castling" {
  run -0 talk 'setoption name UCI_Chess960 value true' 'position fen 2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1' 'go mate 1'
  says 'score mate 1'
  same "${lines[-1]}" 'bestmove b1a1'
}

@test "it wins the basic endings" {
  printf '%s\n' '8/8/8/4k3/8/8/Q7/K7 w - -' '8/8/8/4k3/8/8/R7/K7 w - -' '4k3/8/4K3/4P3/8/8/8/8 w - -' > won.epd
  selfplay --engine modeluci --nodes 6000 --book won.epd --games 3 --quiet -o games.jsonl
  same "$(jq -r .result games.jsonl | xargs)" '1-0 1-0 1-0'
}

@test "it wins queen against rook" {
  needs stockfish
  printf '%s\n' '8/8/8/3kr3/8/8/8/Q6K w - -' '8/8/3rk3/8/8/8/8/Q3K3 w - -' > won.epd
  same "$(selfplay --model value --nodes 100000 --opponent stockfish --opponent-nodes 20000 --book won.epd --games 4 \
    --shard 1/2 | jq -r .result | xargs)" '1-0 1-0'
}

@test "bad, binary, cut-off and empty input never stop it" {
  run -0 talk 'position fen 9/8 w' 'position startpos moves e2e5' $'\x01\xff' $'isready\r'
  same "$(grep -c '^info string' <<< "$output")" 3
  same "${lines[-1]}" readyok
  same "$(printf 'isready' | modeluci)" readyok
  same "$(modeluci < /dev/null)" ""
}

@test "it ends when its reader has gone, and fails on a full disk" {
  talk 'go depth 99' | head -n 1
  run -1 bash -c 'echo uci | modeluci > /dev/full'
  says 'No space left'
}

@test "the shipped network is found through a link and once installed" {
  ln -s "$(command -v modeluci)" link
  same "$(./link <<< isready)" readyok
  mkdir -p prefix/bin prefix/share/plypipe/pipelines/models value
  cp "$(command -v modeluci)" prefix/bin
  run -1 prefix/bin/modeluci --model nosuch < /dev/null
  says 'nosuch: no such file'
  cp "$ROOT/pipelines/models/value.safetensors" prefix/share/plypipe/pipelines/models/other.safetensors
  same "$(prefix/bin/modeluci --model other <<< isready)" readyok
}

@test "a bad model is status 1, and bad usage is status 2" {
  head -c 5000 "$ROOT/pipelines/models/value.safetensors" > cut.safetensors
  run -1 --separate-stderr modeluci --model cut.safetensors < /dev/null
  [[ ${stderr-} == 'modeluci: cut.safetensors: '* ]]
  same "$output" ""
  run -2 modeluci cut.safetensors
  says '--model'
  run -2 modeluci bench 0
}

@test "every shipped model names itself, and gives a score before each move, as match runners require" {
  printf '%s\n' uci ucinewgame 'position fen 3r2k1/5ppp/8/8/8/8/4RPPP/6K1 w - - 0 27' 'go wtime 100' \
    'position fen 4k3/4p3/8/8/8/8/4P3/4K3 b - - 0 1' 'go btime 100' 'go wtime 100 winc 100 btime 100 binc 100' \
    ucinewgame 'position startpos moves e2e4 e7e5' 'go wtime 100 btime 100' > session
  for model in value human gpt; do
    modeluci --model $model < session > answers
    same "$(grep -cE '^id (name|author) .' answers)" 2
    same "$(grep -B 1 '^bestmove [a-h][1-8]' answers | grep -c '^info .*score ')" 4
  done
}
