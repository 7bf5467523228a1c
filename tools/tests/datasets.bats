#!/usr/bin/env bats
# Tables with other names, and positions, as people download them.

load common

moves() { gamecat "$@" | jq -r .moves | paste -sd ,; }

@test "workbooks and Polyglot books are named" {
  touch '[Content_Types].xml' && bsdtar --format zip -cf book.xlsx '[Content_Types].xml'
  run -1 gamecat book.xlsx
  says 'is a workbook'
  printf '\106\073\226\030\026\221\374\234\003\034\000\001\000\000\000\000' > book.bin
  run -1 selfplay --engine random --book book.bin
  says Polyglot
}

@test "--field names a column, and a warning says when it is needed" {
  printf 'zuege,ausgang,staerke\ne4,1-0,1500\n' > table.csv
  same "$(gamecat --field moves=zuege --field result=ausgang --field white_elo=Staerke table.csv)" \
    '{"white_elo":1500,"result":"1-0","moves":"e2e4"}'
  run -0 gamecat --field moves=zuege table.csv
  says 'no game has a result or ratings, and these columns were not understood: ausgang, staerke'
  same "$(moves -q --field moves=a.b <<< '{"a":{"b":"d4"}}')" d2d4
  run -1 gamecat --field moves=zuege --field result=typo table.csv
  run -2 gamecat --field nonsense=zuege table.csv
}

@test "--language settles letters that English reads too" {
  run -1 gamecat <<< 'e4 e5 Pf3'
  says 'choose one with --language'
  same "$(moves --language english <<< 'e4 e5 Pf3')" 'e2e4 e7e5 f2f3'
  same "$(moves --language dutch <<< 'e4 e5 Pf3')" 'e2e4 e7e5 g1f3'
}

@test "a broadcast's 90+30 is classical to a filter" {
  same "$(gamefilter --speed classical <<< '[TimeControl "90+30"] e4 *' | jq -r .time_control)" 5400+30
}

@test "positions are scored, become tensors, and teach a network" {
  gamemoves --columns fen "$TESTDATA/sample.pgn" | sed -n 2,41p > fens
  gamescore --model value --depth 1 fens -o scored.jsonl
  same "$(jq 'select(.eval != null)' -c scored.jsonl | wc -l)" 40
  run -0 bash -c 'pos2tensor scored.jsonl | valuefit --hidden 32 --epochs 1 --test-share 0 -o model'
  says '40 positions'
  jq -r '"\(.fen) | \(.eval) | 0.5"' scored.jsonl > bullet.txt
  pos2tensor --format bullet bullet.txt | cmp - bullet.txt
  run -1 pos2tensor fens "$TESTDATA/sample.pgn" -o out
  says 'choose a --label'
}

@test "an EPD suite is asked for its best moves" {
  printf '%s\n' '6k1/5ppp/8/8/8/r7/5PPP/3R2K1 w - - bm Rd8#; id "one";' '6k1/5ppp/8/8/8/r7/5PPP/3R2K1 w - - am Rd8#; id "two";' > suite
  movepredict --model value --depth 2 suite -o asked.tsv
  same "$(tail -n +2 asked.tsv | cut -f 1,7,8 | xargs)" 'one d1d8 1 two d1d8'
  same "$(predstats asked.tsv | sed -n 2p | cut -f 3,5 | xargs)" 'solved 0.5000'
}

@test "puzzles are read in any layout of a table" {
  fen='6k1/5ppp/8/8/8/8/r4PPP/3R2K1 b - - 0 1'
  printf 'My puzzles;;;\r\nRating;puzzle_id;moves;fen\r\n700;p1;a2a3 d1d8;%s\r\n' "$fen" > saved.csv
  jq -nc --arg fen "$fen" '{PuzzleId: "p1", FEN: $fen, Moves: "a2a3 d1d8", Rating: 700}' > saved.json
  same "$(movepredict --model value --depth 2 saved.csv saved.json | tail -n +2 | cut -f 1-3 | xargs)" 'p1 2 700 p1 2 700'
}

@test "an EPD book gives its counters" {
  echo 'r1bqkb1r/pppp1ppp/2n2n2/4p3/4P3/2N2N2/PPPP1PPP/R1BQKB1R w KQkq - hmvc 4; fmvn 5;' > book.epd
  selfplay -q --engine random --games 1 --max-plies 4 --book book.epd | jq -r .fen | grep ' 4 5$'
}
