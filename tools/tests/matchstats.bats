#!/usr/bin/env bats
load common

# game WHITE BLACK RESULT ROUND [MOVES [TERMINATION]], as other match runners write it.
game() {
  printf '[Event "?"]\n[Round "%s"]\n[White "%s"]\n[Black "%s"]\n[Result "%s"]\n' "$4" "$1" "$2" "$3"
  [[ -z ${6-} ]] || printf '[Termination "%s"]\n' "$6"
  printf '\n%s %s\n\n' "${5-1. e4 {book\} e5 {+0.20/9 0.1s\}}" "$3"
}

# pairs N0 N1 N2 N3 N4: so many pairs in which "new" got each number of half points.
pairs() {
  awk -v counts="$*" 'BEGIN {
    split(counts, count); split("0-1 0-1 1/2-1/2 1-0 1-0", first); split("1-0 1/2-1/2 1/2-1/2 1/2-1/2 0-1", second)
    form = "{\"white\":\"%s\",\"black\":\"%s\",\"result\":\"%s\",\"moves\":\"\",\"tags\":{\"Round\":\"%d\"}}\n"
    for (kind = 1; kind <= 5; kind++) for (i = 0; i < count[kind]; i++) {
      printf form, "new", "old", first[kind], ++round
      printf form, "old", "new", second[kind], round
    } }'
}

@test "the report of a match" {
  run -0 --separate-stderr matchstats --sprt 0:50 < <(pairs 5 20 40 45 15)
  same "${stderr?}" ''
  same "$output" "$(< "$TESTDATA/matchstats-report.txt")"
}

@test "the exit status is the decision" {
  run -0 matchstats --sprt 0:50 --json < <(pairs 5 20 40 45 15)
  jq -e '.sprt.decision == "accepted" and .pentanomial == [5, 20, 40, 45, 15]' <<< "$output"
  run -3 matchstats --sprt 0:50 --player old < <(pairs 5 20 40 45 15)
  run -4 matchstats --sprt 0:5 < <(pairs 5 20 40 45 15)
  run -4 matchstats --sprt 0:50 --alpha 1e-9 < <(pairs 5 20 40 45 15)
  run -0 matchstats --player old < <(pairs 5 20 40 45 15)
}

@test "--stop-early ends the match that feeds it" {
  selfplay --engine greedy --opponent random --games 100000000 | matchstats --sprt 0:30 --stop-early --json > report
  jq -e '.games < 1000 and .sprt.decision == "accepted"' report
}

@test "pairs are found by their round in any order, with equal names, and across runs" {
  for seed in 1 2; do selfplay --engine random --opponent random --games 40 --seed "$seed" --to pgn; done | gamecat > games
  matchstats --json games > ordered
  jq -e '.pairs == 40 and .player == "random" and .repeats == 0' ordered
  jq -r '"\(.moves[60:80])\t\(tojson)"' games | sort | cut -f2 | matchstats --json | cmp - ordered
  expected=$(jq -c .pentanomial ordered)
  same "$(jq -c '.white = "x" | .black = "x"' games | matchstats --json | jq -c .pentanomial)" "$expected"
}

@test "other runners' pairs: one round out of order, or two rounds in a row" {
  { game A B 1-0 1 && game A B 0-1 2 && game B A 1-0 2 && game B A 0-1 1; } > rounds.pgn
  same "$(matchstats -q --json rounds.pgn | jq -c .pentanomial)" '[1,0,0,0,1]'
  { game A B 1-0 1 && game B A 0-1 2 && game A B 1-0 3 '1. d4 d5' && game B A 1-0 4 '1. d4 d5'; } > row.pgn
  same "$(matchstats --json row.pgn | jq -c .pentanomial)" '[0,0,1,0,1]'
}

@test "games without partners count singly" {
  { game A B 1-0 1 '1. e4 e5' && game B A 1-0 2 '1. d4 d5' && game A B 1-0 3 '1. c4 c5'; } > single.pgn
  same "$(matchstats --json single.pgn | jq -c '[.basis, .elo + 0]')" '["games",120.412]'
}

@test "ways of ending come from the tags, or else from the board" {
  { game A B 0-1 1 '1. f3 e5 2. g4 Qh4#' normal && game B A 0-1 1 '1. e4' 'time forfeit' &&
    game A B 1/2-1/2 2 '1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8' && game B A 1-0 2; } > ends.pgn
  same "$(matchstats --json ends.pgn | jq -c '.endings | map_values([.[]])')" \
    '{"checkmate":[0,0,1],"repetition":[0,1,0],"resignation":[0,0,1],"time forfeit":[1,0,0]}'
}

@test "what is left out or repeated is said" {
  { game A B 1-0 1 && game B A 1-0 1 && game A B 1-0 2 && game B A '*' 2 && game C D 1-0 3; } > odd.pgn
  run -0 matchstats odd.pgn
  says 'no result: 1'
  says 'other players: 1'
  says 'no partner: 1'
  says 'repeating another: 1'
}

@test "repeated games count once in the interval, the test and the ratings" {
  two_pairs() {
    game New Old 1-0 "$1" '1. e4 e5 2. Nf3' && game Old New 1/2-1/2 "$1" '1. e4 e5 2. Nc3'
    game New Old 1-0 "$1a" '1. d4 d5 2. c4' && game Old New 1-0 "$1a" '1. d4 d5 2. Bf4'
  }
  two_pairs 1 > once.pgn
  for round in {1..50}; do two_pairs "$round"; done > often.pgn
  for file in once often; do
    run -4 matchstats --sprt 0:20 --json $file.pgn -o $file.json
    jq '[.pentanomial, .elo, .elo_low, .elo_high, .los, .sprt]' $file.json > $file
    gamefilter --white new $file.pgn | matchstats --json | jq '[.basis, .elo_low]' >> $file
    matchstats --ratings --format tsv $file.pgn | cut -f 1-5 >> $file
  done
  cmp once often
  jq -e '.games == 200 and .wins == 100 and .repeats == 196' often.json
}

@test "--gate and --format rounds promote only on a gain beyond chance" {
  pairs 5 20 40 45 15 > gain
  pairs 5 20 40 22 6 > luck
  pairs 0 0 0 0 3 > short
  pairs 0 0 0 0 20 > sweep
  run -0 matchstats --gate gain
  run -4 matchstats --gate --player old gain
  run -4 matchstats --gate luck
  run -4 matchstats --gate short
  matchstats --format rounds gain luck sweep -o rounds.tsv
  same "$(cut -f 1,3,7,10,11 rounds.tsv | tr '\t\n' '| ')" \
    'round|wins|elo|promoted|total_elo 1|75|63.2273|yes|62.6988 2|34|7.4729|no|62.6988 3|40||yes|340.0862 '
  run -2 matchstats --gate --format rounds gain
  run -2 matchstats --gate --sprt 0:5 gain
}

@test "a clean sweep has a lower end and valid JSON" {
  pairs 0 0 0 0 20 | matchstats --json | jq -e '.elo == null and .elo_high == null and .elo_low > 200'
}

@test "no games, bad games and bad usage" {
  run -1 matchstats < /dev/null
  says 'no finished game'
  run -1 matchstats --player nobody < <(game A B 1-0 1)
  run -1 matchstats --strict < <(game A B 1-0 1 '1. e5')
  run -1 matchstats --sprt 0:50 < <(pairs 5 20 40 45 15 | gzip | head -c -6)
  for options in '--sprt 5:0' '--sprt 5' '--alpha 0.1' --stop-early '--sprt 0:5 --beta 1'; do
    # shellcheck disable=SC2086
    run -2 matchstats $options < /dev/null
  done
}

@test "--format tsv has a row for each file" {
  echo '{"white":"a","black":"b","result":"0-1","moves":"e2e4 e7e5","tags":{"Ending":"illegal move"}}' > lost.jsonl
  echo '{"white":"b","black":"a","result":"0-1","moves":"d2d4"}' | cat lost.jsonl - > even.jsonl
  run -0 matchstats -q --format tsv --player a ./lost.jsonl even.jsonl
  same "$(cut -f 1-7,10,11 <<< "$output" | tr '\t\n' '| ')" \
    'match|games|wins|draws|losses|score|elo|forfeits|median_forfeit_ply lost|1|0|0|1|0||1|3 even|2|1|0|1|0.5|0|1|3 '
}

# meet WHITE BLACK RESULT TIMES
meet() { for _ in $(seq "$4"); do printf '{"white":"%s","black":"%s","result":"%s","moves":""}\n' "${@:1:3}"; done; }

@test "--ratings lists all players with a crosstable, and tells pools apart" {
  { meet a b 1-0 30; meet b a 1-0 10; meet b c 1-0 30; meet c b 1-0 10; meet x y 1-0 2; meet z z 1-0 1; } > games.jsonl
  run -0 matchstats --ratings --format tsv games.jsonl -o list.tsv
  says '2 pools'
  says 'not naming two different players: 1'
  same "$(cut -f 2,3,6,11 --output-delimiter , list.tsv | tail -n +2 | xargs)" \
    'a,186.6,40,1 b,0.0,80,1 c,-186.6,40,1 x,139.8,2,2 y,-139.8,2,2'
  matchstats --ratings games.jsonl | grep -Eq '^2 +b +10/40 +- +30/40 +- +-$'
  same "$(matchstats --ratings --json games.jsonl | jq 'select(.player == "c") | .opponents.b.losses')" 30
}

# They grow with the root of its length.
@test "a ladder has as wide intervals when they are simulated as when they are exact" {
  for players in 200 501; do
    seq $((2 * players - 2)) | jq -c '((. + 1) / 2 | floor) as $n | {white: "p\($n)", black: "p\($n + 1)", result: ["1-0", "0-1"][. % 2], moves: ""}' |
      matchstats --ratings --format tsv | awk 'NR > 1 { sum += $5 - $4 } END { printf "%d\n", sum / (NR - 1) ^ 1.5 }' > "$players.width"
  done
  few=$(< 200.width) many=$(< 501.width)
  ((many * 10 > few * 9 && many * 10 < few * 11))
}

@test "--ratings lists the opponents of many players line by line" {
  seq 400 | jq -c '{white: "p\(. % 70)", black: "q\(. % 11)", result: ["1-0", "0-1", "1-0"][. % 3], moves: ""}' |
    matchstats --ratings > list.txt
  same "$(grep -c 'nan\|inf' list.txt || true)" 0
  same "$(wc -l < list.txt)" $((1 + 81 + 2 + 2 * 400))
}

@test "another runner's illegal move is a forfeit, also where it stands among the moves" {
  printf '[White "%s"]\n[Black "%s"]\n[Termination "illegal move"]\n\n%s 1-0\n\n' b a '1. e4 e5 2. Nf3' b a '1. d4 e7e4 {0.00/1 0.000s}' > m.pgn
  matchstats -q --player a --format tsv m.pgn > out
  same "$(awk -F '\t' 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next } { print $at["losses"], $at["forfeits"] }' out)" '2 2'
}
