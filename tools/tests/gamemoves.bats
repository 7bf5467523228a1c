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
  gamemoves --threads 1 "$TESTDATA/sample.pgn" > one.tsv
  gamemoves --threads 3 "$TESTDATA/sample.pgn" | cmp - one.tsv
  run -2 gamemoves --columns fen,mood "$TESTDATA/sample.pgn"
  says mood
}

@test "a link is a web address" {
  same "$(printf '[Site "%s"]\n\n1. e4 *\n\n' https://example.org/1 London | rows link,san)" 'https://example.org/1,e4 ,e4'
}

@test "the only legal move is not judged" {
  same "$(rows san,cp_loss,judgment --from-ply 4 <<< '{"moves":"e2e4 f7f6 d1h5 g7g6","evals":[20,90,0,400]}')" 'g6,400,'
}

@test "movetext is the game so far, and legal its legal moves" {
  same "$(rows movetext <<< '1. e4 e5 2. Nf3 Nc6')" ' 1. e4 1. e4 e5 1. e4 e5 2. Nf3'
  same "$(rows movetext,legal --from-ply 2 <<< '{"fen":"k7/7P/8/8/8/8/8/K7 b - - 0 12","moves":"a8a7 a1a2"}')" \
    '12... Ka7,Ka2 Kb1 Kb2 h8=B h8=N h8=Q h8=R'
}

@test "phases go by the pieces left, the back ranks and how mixed the armies are, and never go back" {
  while read -r expected board; do
    same "$(rows phase <<< "{\"fen\":\"$board w - - 0 1\",\"moves\":\"e1d1\"}")" "$expected"
  done << 'END'
opening rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR
opening rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1K2R
middlegame rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/R1B1K2R
middlegame rnbqkbnr/pppppppp/8/8/8/2N2N2/PPPBBPPP/R3K2R
middlegame rnbqkbnr/8/p1p1p1p1/P1P1P1P1/1p1p1p1p/1P1P1P1P/8/RNB1KBNR
middlegame r1b1k2r/pppppppp/8/8/8/8/PPPPPPPP/RNB1K2R
endgame r1b1k2r/pppppppp/8/8/8/8/PPPPPPPP/R1B1K2R
END
  same "$(rows phase <<< '{"fen":"r1b1k2r/6P1/8/8/8/8/8/R1B1K2R w - - 0 1","moves":"g7g8q e8e7"}')" 'endgame endgame'
}

@test "accuracy is Lichess's, for a move and for a side's game" {
  game='{"moves":"e2e4 e7e5 g1f3 b8c6","evals":[15,200,-100,-100]}'
  same "$(rows accuracy,game_accuracy <<< "$game")" '100.0,39.5 48.7,58.6 30.1,39.5 100.0,58.6'
  same "$(rows accuracy,game_accuracy <<< "${game/200/null}")" '100.0, , , 100.0,'
}

@test "--player takes one side, with its opening, and suggests a near name" {
  needs pgn-extract
  printf '%s\n' '{"white":"Other","black":"Third","moves":"c2c4"}' \
    '{"white":"Other","black":"Anna B","eco":"C00","moves":"e2e4 e7e6","tags":{"Opening":"French Defense: Normal"}}' \
    '{"white":"anna b","black":"Other","moves":"e2e4 c7c5"}' > games
  same "$(rows id,san,eco,opening --player 'ANNA B' --name-openings games)" '2,e6,C00,French Defense 3,e4,B20,Sicilian Defense'
  run -1 gamemoves --player 'Ana B' games
  says "'Anna B'"
}

@test "openings are named by any order of moves, and a game's own name stays" {
  needs pgn-extract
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
