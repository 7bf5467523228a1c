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
  same "$(movepredict --engine stockfish --depth 2 --option MultiPV=40 <<< "$GAME" | columns 9)" "20 20 29 29"
  same "$(movepredict --engine stockfish --depth 2 --option MultiPV=3 <<< "$GAME" | columns 9)" "3 3 3 3"
}

@test "the table is the same for any number of jobs, and numbers games without an id" {
  printf '%s\n' 'e4 e5 Nf3' 'd4 d5 c4 e6' 'c4' 'e4 c5 Nf3 d6' 'Nf3 Nf6' > games.txt
  movepredict --engine stockfish --jobs 1 games.txt > one.tsv
  same "$(cut -f 1 one.tsv | uniq | xargs)" "id 1 2 3 4 5"
  movepredict --engine stockfish --jobs 3 <(head -n 2 games.txt) <(tail -n 3 games.txt) | cmp - one.tsv
}

@test "in a puzzle the solver's moves are asked for, and any mate counts" {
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
  run -1 cmp model.tsv <("${engine[@]}" --option UCI_Elo=600 | cut -f 1,2,7)
  run -2 "${engine[@]}" --option 'UCI_Elo={rating}'
  says '{elo}'
}

@test "--send-clocks tells an engine both clocks" {
  printf '#!/bin/sh\ntee heard | stockfish\n' > engine && chmod +x engine
  printf '[TimeControl "60+2"]\n\n1. e4 {[%%clk 0:00:50]} e5 {[%%clk 0:00:40]} 2. f4 {[%%clk 0:00:30]} *\n' |
    movepredict --engine ./engine --jobs 1 --send-clocks --from-ply 3 > /dev/null
  grep -q '^go .*wtime 50000 btime 40000 winc 2000 binc 2000' heard
}
