#!/usr/bin/env bats

load common

# rows COLUMNS: the rows for the games on stdin, without the header, with commas for tabs.
rows() { gamemoves --columns "$@" | tail -n +2 | tr '\t' , | paste -sd ' '; }

@test "a row has the position and clock before the move, and the eval after it" {
  gamemoves -o moves.tsv << 'END'
[GameId "g"]
[WhiteElo "1500"]
[BlackElo "1600"]
[TimeControl "60+2"]

1. f3 {[%eval -0.6] [%clk 0:01:00]} e5 {[%eval -0.6] [%clk 0:01:00]}
2. g4 {[%eval #-1] [%clk 0:00:55.5]} Qh4# {[%clk 0:01:01]} 0-1
END
  diff <(tr '\t' , < moves.tsv) - << 'END'
id,ply,side,fen,san,uci,elo,opponent_elo,result,clock,spent,cp,mate,cp_loss,judgment
g,1,white,rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1,f3,f2f3,1500,1600,0-1,,,-60,,75,inaccuracy
g,2,black,rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1,e5,e7e5,1600,1500,0-1,,,-60,,0,
g,3,white,rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2,g4,g2g4,1500,1600,0-1,60.0,6.5,,-1,940,blunder
g,4,black,rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2,Qh4#,d8h4,1600,1500,0-1,60.0,1.0,,,0,
END
}

@test "judgments go by winning chances, and by how decided a game with a mate is" {
  while read -r before after expected; do
    same "$(rows judgment --from-ply 3 <<< "1. e4 e5 {[%eval $before]} 2. Nf3 {[%eval $after]} *")" "$expected"
  done << 'END'
0 -0.54
0 -0.55 inaccuracy
0 -1.11 mistake
0 -1.69 blunder
15 9
#3 #9
#3 10.0 inaccuracy
#3 7.5 mistake
#3 7.0 blunder
#3 #-2 blunder
-10.0 #-5 inaccuracy
#-9 #-1
END
}

@test "games without ids are numbered, and quotes and tabs stay inside their fields" {
  same "$(printf '1. e4 *\n\n[White "a \\"b\\""]\n\n1. d4 *\n' | rows id,player,san)" '1,,e4 2,"a ""b""",d4'
}

@test "the table is the same for any number of threads, and an unknown column is named" {
  cmp <(gamemoves --threads 1 "$TESTDATA/sample.pgn") <(gamemoves --threads 3 "$TESTDATA/sample.pgn")
  run -2 gamemoves --columns fen,mood "$TESTDATA/sample.pgn"
  says mood
}

@test "gamescore --annotate marks a blunder and gives a better move, in PGN that reads back" {
  gamescore --annotate <<< '1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0' > review.pgn
  [[ $(tr '\n' ' ' < review.pgn) =~ Nf6\ \$4\ \{\ Blunder\.\ ([a-zA-Z0-9]+)\ was\ best\.\ \}.*\(3\.\.\.\ ([a-zA-Z0-9]+)\) ]]
  same "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
  same "$(rows san,judgment --from-ply 6 < review.pgn)" 'Nf6,blunder Qxf7#,'
}

@test "openings are named by any order of moves, and a game's own name stays" {
  same "$(gamecat --name-openings <<< '1. Nf3 Nc6 2. e4 e5 3. Bb5 *' | jq -r '.eco + " " + .tags.Opening')" 'C60 Ruy Lopez (Spanish opening)'
  printf '[ECO "Z99"]\n[Opening "Mine"]\n\n1. a3 *\n' > lines.pgn
  printf '1. a3 a6 *\n\n[Opening "Theirs"]\n\n1. a3 *\n\n1. b3 *\n' > games.pgn
  same "$(gamecat --openings lines.pgn games.pgn | jq -r .tags.Opening | xargs)" 'Mine Theirs null'
  same "$(gamestats --openings lines.pgn --table openings games.pgn | cut -f 3 | xargs)" 'item Mine Theirs'
}

@test "the opening tree counts and scores each line" {
  printf '%s\n\n' '1. e4 e5 1-0' '1. e4 c5 0-1' '1. e4 e5 2. f4 1-0' '1. d4 1/2-1/2' |
    gamestats --table tree --tree-plies 2 > tree.tsv
  same "$(tail -n +2 tree.tsv | cut -f 2-4,9 --output-delimiter , | xargs)" \
    'all,e4,3,0.6667 e4,e5,2,1.0000 e4,c5,1,0.0000 all,d4,1,0.5000'
}
