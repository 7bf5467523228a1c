#!/usr/bin/env bats

load common
load policy

at() { printf '%s\n' 'setoption name UCI_LimitStrength value true' "setoption name UCI_Elo value $1"; }

@test "the shipped policy is small, and has the options of a human player" {
  (($(wc -c < "$ROOT/pipelines/models/human.safetensors") < 10000000))
  run -0 modeluci --model human <<< uci
  for option in 'UCI_Elo type spin default 1500 min 600 max 2800' UCI_LimitStrength Temperature Seed Player Year Search HumanTime Resign UCI_Opponent; do
    says "option name $option"
  done
}

@test "the likeliest move is that of movepredict, in any order of requests" {
  gamefilter --limit 1 "$SAMPLE" | jq -c '{moves, white_elo: 2400, black_elo: 2400}' > game
  jq -r '.moves | split(" ") | range(length) as $n | "position startpos moves \(.[:$n] | join(" "))"' game > positions
  ask() { answer human 'setoption name Temperature value 0' "$(at 2400)" "$(sed 'a go nodes 1')"; }
  wanted=$(movepredict --model human game | tail -n +2 | cut -f 7)
  expected=$(xargs <<< "$wanted")
  same "$(ask < positions)" "$expected"
  expected=$(tac <<< "$wanted" | xargs)
  same "$(tac positions | ask)" "$expected"
}

@test "it plays from any FEN, and keeps to searchmoves" {
  same "$(answer human 'setoption name Temperature value 0' 'position fen 6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1' \
    'go nodes 1' 'go searchmoves h2h3' 'position fen 7k/8/8/3q4/4P3/8/8/K7 w - -' 'go movetime 1000')" 'a1a8 h2h3 e4d5'
}

@test "its openings are varied and sane, and a seed repeats them" {
  first_moves() { answer human "$(at 1800)" "setoption name Seed value $1" "$(yes go | head -n 60)"; }
  moves=$(first_moves 7)
  same "$(first_moves 7)" "$moves"
  fresh=$(first_moves 0)
  again=$(first_moves 0)
  [[ $fresh != "$again" ]]
  [[ $moves == *e2e4* && $moves == *d2d4* && ! $moves =~ [ah]2|f2f3|g2g4|[ah]3 ]]
}

@test "years and players open as they did" {
  same "$(likeliest human e2e4 'setoption name Year value 1860')" e7e5
  same "$(likeliest human e2e4 'setoption name Year value 1995')" c7c5
  same "$(likeliest human '' 'setoption name Player value Fischer')" e2e4
  move=$(likeliest human '' 'setoption name Player value Petrosian, Tigran V')
  [[ $move == ???? && $move != e2e4 ]]
  run -0 modeluci --model human <<< $'setoption name Player value Nobody\nsetoption name Speed value slow'
  says "knows no player 'Nobody'"
  says "'slow' is not one of"
}

@test "it finishes won games at any rating" {
  printf '%s\n' '8/8/8/4k3/8/8/8/R3K3 w - -' '8/8/8/4k3/8/8/8/3QK3 w - -' > book.epd
  for elo in 600 2800; do
    selfplay --engine 'modeluci --model human' --option UCI_LimitStrength=true --option UCI_Elo=$elo --option Seed=1 \
      --nodes 8 --book book.epd --games 2 --jobs 1
  done | jq -r .result | xargs > results
  same "$(cat results)" '1-0 1-0 1-0 1-0'
}

@test "with Search it searches as far as it is told, sees a mate, and obeys stop" {
  run -0 modeluci --model human <<< $'setoption name Search value true\nsetoption name Temperature value 0
position fen 3r2k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - -\ngo nodes 400'
  says ' nodes 400 '
  says ' pv e2e8 d8e8 e1e8'
  move=$(answer human 'setoption name Search value true' 'go infinite' stop)
  [[ $move == ???? ]]
}

@test "a dead draw has no score of 0 but a draw offer" {
  run -0 modeluci --model human --option Search=true <<< $'position fen 8/8/4k3/8/8/3BK3/8/8 w - -\ngo nodes 20'
  says 'score cp 1 '
  [[ $output != *'score cp 0 '* ]]
}

@test "it matches half of the moves of real games that it has not seen" {
  needs_real_data
  gamefilter --limit 150 "$REAL_DATA/lichess-valid.pgn.zst" | movepredict --model human --from-ply 11 | predstats |
    awk '$1 == "all" && $3 == "top1" && $4 == "model" { share = $5 } END { print share; exit share < 0.5 }'
}

@test "MultiPV lists the likeliest moves with their probabilities, and --option sets the defaults" {
  run -0 modeluci --model human --option UCI_Elo=1300 --option MultiPV=3 <<< $'uci\ngo'
  says 'UCI_Elo type spin default 1300'
  [[ $output =~ multipv\ 1\ .*pv\ e2e4.*string\ e2e4\ probability\ 0\.[4-7].*multipv\ 3 && $output != *'multipv 4'* ]]
  run -2 modeluci --model human --option Hurry=1
  says Hurry
}

@test "each master has one entry, and a surname that several share means the first, which is said" {
  same "$(modeluci players | grep -E '^(Kasparov|Carlsen|Anand|Karpov),' | cut -d , -f 1 | xargs)" 'Anand Carlsen Karpov Kasparov'
  run -0 modeluci --model human <<< 'setoption name Player value Polgar'
  says "info string 'Polgar' is taken to mean the first of: Polgar, "
  says 'Polgar, Judit'
  says 'Polgar, Sofia'
  run -0 selfplay --model human --option Player=Polgar --games 3 --max-plies 9
  same "$(grep -c 'is taken to mean' <<< "$output")" 1
}

@test "every player of release 1 can still be named" {
  same "$(sed 's/^/setoption name Player value /' "$TESTDATA/release-1/players.txt" | modeluci --model human)" ''
}

@test "a 2000 wins most won pawn endings, and a 600 cannot mate with bishop and knight" {
  wins() {
    selfplay --model human --option UCI_Elo="$1" --book "$2" --games $((2 * $(wc -l < "$2"))) --shard 1/2 \
      --opponent-model value --opponent-option Hash=1 --opponent-nodes 5000 |
      jq -s 'map(select(.result == if .white == "plypipe human" then "1-0" else "0-1" end)) | length'
  }
  won=$(wins 2000 "$TESTDATA/chess/won-pawn-endings.epd")
  ((won >= 16))
  printf '%s w - -\n' 8/8/8/4k3/8/8/8/{1NB1K3,4KBN1,1N2KB2,2B1K1N1} > book.epd
  same "$(wins 600 book.epd)" 0
}

@test "in bullet it loses on time about as often as people do, which is half of their games" {
  flagged=$(selfplay --model human --option UCI_Elo=1700 --tc 60 --random-plies 0 --games 40 | grep -c 'Time forfeit')
  ((flagged >= 10 && flagged <= 30))
}

@test "it thinks less when its clock is short, and with HumanTime waits as long" {
  seconds() {
    selfplay --model human --option UCI_Elo=1500 --option Resign=false --tc "$1" --games 4 --max-plies 40 |
      jq -s "map($1 - .clocks[-1]) | add | round"
  }
  long=$(seconds 900)
  short=$(seconds 60)
  ((long > 3 * short))
  # With half an hour on the clock it is still thinking when it is asked again.
  { printf '%s\n' 'setoption name HumanTime value true' 'position startpos moves e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 f3g5 d7d5 e4d5 f6d5' \
    'go wtime 1800000 btime 1800000' isready; sleep 0.3; printf '%s\n' isready stop; } |
    modeluci --model human --option Seed=1 | grep -Eo '^(readyok|bestmove)' | xargs > order
  same "$(cat order)" 'readyok readyok bestmove'
}
