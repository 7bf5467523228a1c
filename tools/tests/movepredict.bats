#!/usr/bin/env bats

load common

GAME='{"id":"g","white_elo":1500,"moves":"e2e4 e7e5 g1f3 b8c6","clocks":[60,29.5,50,20]}'

# In the first, Black can mate on a1 or on b1. The second takes two moves.
puzzles() {
  echo 'PuzzleId,FEN,Moves,Rating,Themes'
  echo 'one,rr4k1/8/8/8/8/2P5/5PPP/6K1 w - - 0 1,c3c4 a8a1,600,mate'
  echo 'two,r5k1/8/8/8/8/2P5/4RPPP/6K1 w - - 0 1,c3c4 a8a1 e2e1 a1e1,1500,mate'
}

# columns LIST: those fields of the rows, on one line.
columns() { tail -n +2 | cut -f "$1" | tr '\t' '|' | paste -sd ' '; }

@test "a row holds the position's facts and the engine's answer" {
  movepredict --engine 'fake_engine "moves=e2e4 c7c5 g1f3 d7d6"' <<< "$GAME" > moves.tsv
  same "$(head -n 1 moves.tsv | xargs)" \
    "id ply rating clock legal played choice rank ranked probability unmasked unmasked_legal"
  same "$(columns 1-6 < moves.tsv)" "g|1|1500||20|e2e4 g|2|||20|e7e5 g|3|1500|60|29|g1f3 g|4||29.5|29|b8c6"
  same "$(head -n 3 moves.tsv | columns 7-)" "e2e4|1|1||e2e4|1 c7c5||1||c7c5|1"
}

@test "--from-ply and --min-clock select as in predstats" {
  selection=(--from-ply 2 --min-clock 30)
  movepredict --engine fake_engine "${selection[@]}" <<< "$GAME" > moves.tsv
  same "$(columns 2 < moves.tsv)" "2 3"
  expected=$(movepredict --engine fake_engine <<< "$GAME" | predstats "${selection[@]}")
  same "$(predstats moves.tsv)" "$expected"
}

@test "MultiPV ranks more moves" {
  needs stockfish
  same "$(movepredict --engine stockfish --depth 2 --option MultiPV=40 <<< "$GAME" | columns 9)" "20 20 29 29"
  same "$(movepredict --engine stockfish --depth 2 --option MultiPV=3 <<< "$GAME" | columns 9)" "3 3 3 3"
}

@test "the table is the same for any number of jobs, and numbers games without an id" {
  needs stockfish
  printf '%s\n' 'e4 e5 Nf3' 'd4 d5 c4 e6' 'c4' 'e4 c5 Nf3 d6' 'Nf3 Nf6' > games.txt
  movepredict --engine stockfish --jobs 1 games.txt > one.tsv
  same "$(cut -f 1 one.tsv | uniq | xargs)" "id 1 2 3 4 5"
  movepredict --engine stockfish --jobs 3 <(head -n 2 games.txt) <(tail -n 3 games.txt) | cmp - one.tsv
}

@test "in a puzzle the solver's moves are asked for, and any mate counts" {
  needs stockfish
  for mate in a8a1 b8b1; do
    same "$(puzzles | sed -n 1,2p | movepredict --engine "fake_engine 'moves=c3c4 $mate'" | columns 1-3,6-8,13)" \
      "one|2|600|a8a1|$mate|1|2"
  done
  puzzles | zstd | movepredict --engine stockfish --depth 6 > moves.tsv
  same "$(columns 1,2,8 < moves.tsv)" "one|2|1 two|2|1 two|4|1"
  same "$(predstats moves.tsv | sed -n 2p | cut -f 3-5,8 | xargs)" "solved model 1.0000 2"
  puzzles | tail -n +2 | movepredict --engine stockfish --depth 6 | cmp - moves.tsv
  puzzles > puzzles.csv
  same "$(movepredict --engine fake_engine puzzles.csv puzzles.csv | wc -l)" 7
  run -2 movepredict --engine fake_engine --from-ply 3 puzzles.csv
}

@test "a bad puzzle is skipped as a bad game is" {
  puzzles | sed 2s/a8a1/a8h1/ > puzzles.csv
  printf 'cut,8/8/8/8/8/8/k7/7K w - - 0 1,h1h2 a2a3' >> puzzles.csv
  run -0 movepredict --engine fake_engine --allow-truncated --rejects bad.csv -o moves.tsv puzzles.csv
  says "puzzles.csv:2: puzzle 1: illegal move"
  says "puzzles.csv:4: puzzle 3: the row has 3 cells, the header 5"
  same "$(columns 1 < moves.tsv)" "two two"
  same "$(cut -d , -f 1 bad.csv | xargs)" "PuzzleId one cut"
  run -1 movepredict --engine fake_engine --strict puzzles.csv
  run -1 movepredict --engine fake_engine bad.csv
  says "no readable puzzle"

  { puzzles | zstd; puzzles | zstd | head -c 20; } > cut.zst
  run -1 --separate-stderr movepredict --engine fake_engine cut.zst
  drop_mark
  same "$(columns 1 <<< "$output")" "one two two"
  run -0 movepredict --engine fake_engine --allow-truncated cut.zst
}

@test "an illegal move is a wrong one" {
  movepredict --engine 'fake_engine fault=illegal ply=1' <<< "$GAME" > moves.tsv
  same "$(sed 2d moves.tsv | head -n 2 | columns 7,8,12)" "a1h7||0"
  same "$(predstats moves.tsv | grep -m 1 legal_rate | cut -f 5)" 0.7500
}

@test "an engine that fails is started again, but not for ever" {
  run -0 movepredict --engine 'fake_engine fault=crash ply=2 once=crashed' -o again.tsv <<< "$GAME"
  says "trying again"
  movepredict --engine fake_engine <<< "$GAME" | cmp - again.tsv
  run -1 movepredict --engine 'fake_engine fault=exit' --retries 1 -o never.tsv <<< "$GAME"
  says "game g: "
  [[ ! -e never.tsv ]]
}

@test "a model that searches is scored as an engine is" {
  same "$(puzzles | movepredict --model value --depth 5 | columns 8,9)" "1|1 1|1 1|1"
  same "$(movepredict --model value --depth 2 --option MultiPV=3 <<< "$GAME" | columns 9)" "3 3 3 3"
  run -2 movepredict --model value --option Colour=red <<< "$GAME"
  says Colour
}

@test "empty input and bad usage" {
  same "$(movepredict --engine fake_engine < /dev/null | wc -l)" 1
  run -2 movepredict <<< "$GAME"
  says "give either --model or --engine"
  run -2 movepredict --model value --engine fake_engine <<< "$GAME"
  run -1 movepredict --engine no-such-engine <<< "$GAME"
  run -1 movepredict --model no-such-model <<< "$GAME"
}

@test "an engine that is told the ratings chooses as the model does" {
  gamefilter --limit 2 --elo 1: "$TESTDATA/sample.pgn" | gamecat --drop white,black > games.jsonl
  movepredict --model human games.jsonl | cut -f 1,2,7 > model.tsv
  engine=(movepredict --engine 'modeluci --model human' --nodes 1 --option Temperature=0 games.jsonl)
  "${engine[@]}" --option 'UCI_Elo={elo}' --option 'Speed={speed}' --option 'Year={year}' | cut -f 1,2,7 | cmp - model.tsv
  "${engine[@]}" --option UCI_Elo=600 | cut -f 1,2,7 > weak.tsv
  run -1 cmp model.tsv weak.tsv
  run -2 "${engine[@]}" --option 'UCI_Elo={rating}'
  says '{elo}'
}

@test "--send-clocks tells an engine both clocks" {
  needs stockfish
  printf '#!/bin/sh\ntee heard | stockfish\n' > engine && chmod +x engine
  printf '[TimeControl "60+2"]\n\n1. e4 {[%%clk 0:00:50]} e5 {[%%clk 0:00:40]} 2. f4 {[%%clk 0:00:30]} *\n' |
    movepredict --engine ./engine --jobs 1 --send-clocks --from-ply 3 > /dev/null
  grep -q '^go .*wtime 50000 btime 40000 winc 2000 binc 2000' heard
}

@test "a puzzle's rating is in the table, but no input of the model" {
  puzzles | movepredict --model human --option 'UCI_Opponent={elo}' > easy.tsv
  puzzles | sed s/,600,/,2400,/ | movepredict --model human --option 'UCI_Opponent={elo}' > hard.tsv
  same "$(columns 3 < hard.tsv)" '2400 1500 1500'
  diff <(cut -f 4- easy.tsv) <(cut -f 4- hard.tsv)
}

@test "a position's ratings are told to the model" {
  for elo in 900 2400; do
    echo "{\"fen\":\"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\",\"black_elo\":$elo}"
  done | movepredict --model human --top all | awk '$3 == "c7c5" { print $5 }' | jq -se '.[1] > 2 * .[0]'
}

@test "--top lists the candidates of a model, with the probabilities that it is scored by" {
  movepredict --model human --top all <<< "$GAME" > all.tsv
  same "$(head -n 1 all.tsv | xargs)" 'id ply move rank probability'
  same "$(awk 'NR > 1 { n[$2]++; sum[$2] += $5 } END { for (i = 1; i <= 4; i++) printf "%d %.3f ", n[i], sum[i] }' all.tsv)" \
    '20 1.000 20 1.000 29 1.000 29 1.000 '
  movepredict --model human --top 2 <<< "$GAME" | diff - <(awk 'NR == 1 || $4 <= 2' all.tsv)
  movepredict --model human <<< "$GAME" > moves.tsv
  awk 'NR == FNR { listed[$2, $3] = $4 " " $5 + 0; next } FNR > 1 && listed[$2, $6] != $8 " " $10 + 0 { exit 1 }' \
    FS='\t' all.tsv moves.tsv
  run -2 movepredict --model human --top 0 <<< "$GAME"
}

@test "--top shares the probability among an engine's lines" {
  two_lines="fake_engine moves=e2e4 log=log 'say=info depth 1 multipv 1 score cp 30 pv e2e4;info depth 1 multipv 2 score cp -20 pv d2d4'"
  same "$(movepredict --engine "$two_lines" --top all <<< '1. c4' | columns 3-)" 'e2e4|1|0.731059 d2d4|2|0.268941'
  grep -qx 'setoption name MultiPV value 8' log
  same "$(movepredict --engine "$two_lines" --top 2 --temperature 25 <<< '1. c4' | columns 5)" '0.880797 0.119203'
}

@test "--next answers games and positions while the input stays open" {
  mkfifo asked answered
  movepredict --model human --next --top 1 < asked > answered 3>&- &
  exec 5> asked 6< answered
  echo '{"id":"mated","moves":"f2f3 e7e5 g2g4 d8h4"}' >&5
  echo '{"id":"forced","moves":"e2e4 f7f6 d1h5"}' >&5
  read -rt 60 _ <&6
  read -rt 60 row <&6
  same "$(xargs <<< "$row")" 'forced 4 g7g6 1 1.00000'
  echo '{"id":"alone","fen":"k7/8/8/8/8/8/1r6/K7 w - - 0 1"}' >&5
  read -rt 60 row <&6
  same "$(cut -f 1-3 <<< "$row" | xargs)" 'alone 1 a1b2'
  exec 5>&-
  wait $!
}

@test "--answers scores SAN and UCI as a language model writes them, from TSV or CSV" {
  printf '%s\t%s\t%s\n' ply id answer 3 g '**2. Nf3!** develops' 1 g E2E4. 2 g 'I would play e5' 4 g '2...d6' > answers.tsv
  movepredict --answers answers.tsv <<< "$GAME" > moves.tsv
  same "$(columns 2,7,8,11,12 < moves.tsv)" '1|e2e4|1|E2E4|1 2|I||I|0 3|g1f3|1|Nf3!|1 4|d7d6||d6|1'
  same "$(predstats moves.tsv | awk -F '\t' '$4 == "model" && $3 ~ /top1|legal_rate/ && !seen[$3]++ { print $5 }' | xargs)" \
    '0.5000 0.7500'
  printf '\xef\xbb\xbfid,ply,answer\r\ng,1.0,"e4,\r\nof course"\r\ng,2,\r\n' > answers.csv
  same "$(movepredict --answers answers.csv <<< "$GAME" | columns 2,7,12)" '1|e2e4|1 2|0000|0'
  same "$(movepredict --answers answers.csv --from-ply 2 <<< "$GAME" | columns 2)" 2
  printf 'id,ply,answer\none,2,Rb1#\ntwo,2,Ra1+\n' > answers.csv
  same "$(puzzles | movepredict --answers answers.csv | columns 1,7,8,12)" 'one|b8b1|1|1 two|a8a1|1|1 two|0000||'
}

@test "answers that fit no position are not passed over in silence" {
  refused() { printf 'id,ply,answer\n%b\n' "$1" > answers && run "$2" movepredict --answers answers "${@:3}" <<< "$GAME"; }
  refused 'g,5,Bb5' -1
  says "answers:2: 'g' has no move to find at ply 5"
  refused 'g,1,e4\ng,1,d4' -1
  says 'answers:3: '
  refused 'g,0,e4' -1
  says 'a whole number from 1'
  refused 'h,1,e4' -1
  refused 'g,1,e4\nh,1,e4' -0
  says "answers:3: no game has the id 'h'; 1 of 2 answers not scored"
  refused 'g,1,e4\nh,1,e4' -1 --strict
  refused 'g,1,e4' -2 --model human
  run -1 movepredict --answers answers <<< "$GAME"$'\n{"id":"g","moves":"d2d4"}'
  says 'two different games'
}
