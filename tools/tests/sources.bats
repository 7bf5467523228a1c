#!/usr/bin/env bats
# What the readers say when a source leaves a value open, and the options that settle it.

load common

AFTER_E4='rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1'

@test "evals that may be the mover's are left out until --field says whose they are" {
  { echo fen,eval; for _ in 1 2 3; do echo '4k3/8/8/8/8/8/8/R3K3 b - -,-480'; done; } > t.csv
  run -0 --separate-stderr gamecat t.csv
  says '"eval":null'
  says "t.csv: 'eval' may be for the side to move"
  same "$(gamecat --field for_mover=eval t.csv | jq .eval | xargs)" '480 480 480'
  same "$(gamecat --field for_white=eval t.csv | jq .eval | xargs)" '-480 -480 -480'
  same "$(sed 1s/eval/x/ t.csv | gamecat --field for_mover=x --field pawns=x | jq .eval | uniq)" 48000
}

@test "scores in comments of no known side are named once, on any number of threads" {
  { yes '1. e4 {+0.30} c6 {+0.45} *' || true; } | head -n 12000 > games.txt
  for threads in 1 3; do
    gamecat --threads "$threads" games.txt -o "$threads.jsonl" 2> "$threads.err"
    same "$(grep -c for_white=comments "$threads.err")" 1
  done
  cmp 1.jsonl 3.jsonl
  same "$(head -n 1 games.txt | gamecat --field for_white=comments | jq -c .evals)" '[30,45]'
  same "$(head -n 1 games.txt | gamecat --field for_mover=comments | jq -c .evals)" '[30,-45]'
}

@test "day and month are left open until --field orders them" {
  run -0 gamecat <<< '[Date "01/03/2024"] e4 *'
  says '--field day_first=date'
  same "$(gamecat --field day_first=date <<< '[Date "01/03/2024"] e4 *' | jq -r .date)" 2024.03.01
  same "$(printf 'when,moves\n01/03/2024,e4\n' | gamecat --field month_first=when | jq -r .date)" 2024.01.03
}

@test "a column named for centipawns that holds pawns is named, and --field overrules that" {
  printf 'fen,cp\n%s,0.6\n' "$AFTER_E4" > t.csv
  run -0 gamecat t.csv
  says "'cp' is read as pawns"
  same "$(gamecat --field cp=cp t.csv | jq .eval)" 1
}

@test "positions whose label has another name get a line that names it" {
  printf 'FEN,Stockfish_Evaluation\n%s,35\n' "$AFTER_E4" > t.csv
  run -0 gamecat t.csv
  says 'not understood: Stockfish_Evaluation; --field eval=COLUMN'
  run -0 --separate-stderr gamecat --field eval=Stockfish_Evaluation t.csv
  says '"eval":35'
  same "${stderr-}" ''
}

@test "the table of gamemoves and the plain format of pos2tensor are read again" {
  gamefilter --limit 5 "$TESTDATA/sample.pgn" -o games.jsonl
  jq -c '[.moves, .result, .white_elo, .black_elo]' games.jsonl > want
  gamemoves games.jsonl -o moves.tsv
  gamecat moves.tsv 2> err | jq -c '[.moves, .result, .white_elo, .black_elo]' | diff - want
  grep -q 'one row for each move' err
  cp moves.tsv table
  run -1 gamecat table -o table
  cmp table moves.tsv
  pos2tensor --format plain <<< '{"moves":"e2e4 c7c5 g1f3","evals":[41,36,"#3"],"result":"1-0"}' > t.plain
  same "$(gamecat t.plain | jq -r '"\(.result):\(.eval):\(.tags.bm)"' | xargs)" '1-0:41:c7c5 1-0:36:g1f3'
  run -1 bash -c 'head -n -2 t.plain | gamecat'
  says 'cut off in its last position'
}

@test "the rows of one record fall to one part" {
  for i in {1..30}; do printf '%s\n' "g$i,1,e4" "g$i,2,e5" "g$i,3,Nf3"; done | sed '1i id,ply,san' > t.csv
  for part in 1 2 3; do gamefilter -q --part "$part/3" t.csv; done > all
  same "$(jq -r .moves all | uniq -c | xargs)" '30 e2e4 e7e5 g1f3'
}

@test "a bad game at the end of a part is no cut, and a cut at the end of the file is one" {
  game() { printf '[Event "e"]\n[Result "1-0"]\n\n%s 1-0\n\n' "$1"; }
  ten() { for _ in {1..10}; do game '1. e4 e5 2. Nf3 Nc6'; done; }
  for flaw in '(1. d4' '{hm'; do
    { ten; game "1. e4 $flaw e5 2. Nf3 Nc6"; ten; } > g.pgn
    for part in 1/2 2/2; do gamefilter -q --part "$part" g.pgn; done > all
    same "$(wc -l < all)" 20
  done
  { game e4; game e4; printf '[Event "e"]\n\n1. e4 {%0200d' 0; } > cut.pgn
  run -1 gamefilter -q --part 1/2 cut.pgn
  says 'cut off'
}

@test "a filter knows a game by the link in any tag, and its ending by its last comment" {
  echo '[Site "https://lichess.org/Ab3dEf7h"] 1. e4 {Black forfeits on time} 1-0' > dump.pgn
  sed 's/Site/LichessURL/' dump.pgn > elite.pgn
  same "$(gamefilter -q --ending time elite.pgn | jq -r .id)" Ab3dEf7h
}

@test "gamemoves knows berserk, time odds and daily games" {
  spent() { gamemoves --columns spent --from-ply 3 | tail -n +2 | xargs; }
  same "$(spent <<< '{"time_control":"180+2","moves":"d4 d5 c4 e6","clocks":[90,180,89,181]}')" '1.0 1.0'
  same "$(spent <<< '[WhiteTimeControl "60+1"][BlackTimeControl "20+0.5"] e4 {2s} e5 {1s} Nf3 {3s} Nc6 {1.5s} *')" '3.0 1.5'
  same "$(gamemoves --min-clock 30 <<< '[TimeControl "1/86400"] d4 {[%clk 0:00:01]} d5 c4 *' | wc -l)" 4
}
