#!/usr/bin/env bats
# Parquet, in and out, through the program duckdb.

load common

SAMPLE=$TESTDATA/sample.pgn

sql() { duckdb -init /dev/null -batch -bail -list -noheader -c "$1" 2> /dev/null; }

# stand_in SCRIPT: puts a duckdb of our own first on the PATH.
stand_in() {
  mkdir -p bin
  printf '#!/bin/sh\n%s\n' "$1" > bin/duckdb
  chmod +x bin/duckdb
  PATH=$PWD/bin:$PATH
}

@test "games come back unchanged, whatever their text" {
  needs duckdb
  gamecat "$SAMPLE" > games
  gamecat >> games << 'END'
[White "=1+1"]
[Black "NA"]
[Event "a \"b\", c\\d"]
[TimeControl "60+0"]

{ First,	"note" } 1. e4 { [%clk 0:00:59.5] [%eval #3] } e5 $1 (1... c5) 2. Nf3 { [%clk 0:00:58] } *

[White "'-x"]
[Black "\\N"]
[Variant "Chess960"]
[FEN "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w KQkq - 0 1"]

*
END
  gamecat >> games <<< '{"id":"007","white":"Müller\nTwo","moves":"d2d4","weight":0.5}'
  gamecat games -o games.parquet
  gamecat games.parquet | cmp - games
  same "$(sql "SELECT white || black, clocks FROM 'games.parquet' WHERE clocks[1] = 59.5")" '=1+1NA|[59.5, NULL, 58.0]'
  gamecat -o none.parquet < /dev/null
  same "$(gamecat none.parquet)" ''
  schema=$(sql "SELECT column_name, column_type FROM (DESCRIBE FROM 'games.parquet')")
  same "$(sql "SELECT column_name, column_type FROM (DESCRIBE FROM 'none.parquet')")" "$schema"
}

@test "it is known by its content, on a pipe and in an archive too, and its name is only a name" {
  needs duckdb
  name="-it's [a]*; --"
  mkdir year=2020
  gamecat "$SAMPLE" -o games.parquet
  cp games.parquet "year=2020/$name"
  gamecat "$SAMPLE" > wanted
  tar cf all.tar games.parquet
  gamecat "year=2020/$name" | cmp - wanted
  zstd < games.parquet | gamecat | cmp - wanted
  gamecat all.tar | cmp - wanted
  same "$(gamecat games.parquet games.parquet | wc -l)" 120
  gamecat "$SAMPLE" -o "./$name.parquet"
  cmp "./$name.parquet" games.parquet
}

@test "Lichess's games, puzzles and evals give what they give as CSV" {
  needs duckdb
  cat > games.csv << 'END'
Event,Site,White,Black,Result,WhiteTitle,BlackTitle,WhiteElo,BlackElo,WhiteRatingDiff,BlackRatingDiff,UTCDate,UTCTime,ECO,Opening,Termination,TimeControl,movetext
Rated Blitz game,https://lichess.org/aaaaaaaa,Heron,Wren,1-0,FM,,1500,1600,7,-7,2024-01-02,03:04:05,C20,"King's Pawn, Other",Normal,180+0,1. e4 { [%clk 0:03:00] } 1... e5 { [%clk 0:02:59] } 1-0
END
  sql "COPY (FROM read_csv('games.csv', types = {WhiteElo: 'SMALLINT', BlackElo: 'SMALLINT', WhiteRatingDiff: 'SMALLINT',
    BlackRatingDiff: 'SMALLINT', UTCDate: 'DATE', UTCTime: 'TIMETZ'})) TO 'games.parquet'"
  cat > puzzles.csv << 'END'
PuzzleId,GameId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,OpeningTags
00001,aaaaaaaa/black#2,rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2,g2g4 d8h4,600,80,90,10,mate mateIn1,Barnes_Opening
00002,bbbbbbbb,rnbqkbnr/pppp1ppp/8/4p3/6P1/8/PPPPPP1P/RNBQKBNR w KQkq - 0 2,f2f3 d8h4,700,80,90,10,mate,
END
  sql "COPY (SELECT * REPLACE (split(Themes, ' ') AS Themes, split(OpeningTags, ' ') AS OpeningTags) FROM 'puzzles.csv') TO 'puzzles.parquet'"
  cat > evals.csv << 'END'
fen,line,depth,knodes,cp,mate
4k3/8/8/8/8/8/4P3/4K3 w - -,e1d2 e8d7,30,1000,400,
4k3/8/8/8/8/8/4P3/4K3 w - -,e2e4 e8e7,30,1000,0,
6k1/5ppp/8/8/8/8/8/R3K3 w - -,a1a8,20,10,,1
END
  sql "COPY (FROM 'evals.csv') TO 'evals.parquet'"
  for table in games puzzles evals; do
    gamecat --strict "$table.csv" > "$table.jsonl"
    gamecat "$table.parquet" | cmp - "$table.jsonl"
  done
  same "$(jq -r '"\(.date) \(.tags.UTCTime)"' games.jsonl)" '2024.01.02 03:04:05'
  same "$(cat puzzles.jsonl evals.jsonl | wc -l)" 4
}

@test "lists keep their gaps, and times their meaning" {
  needs duckdb
  sql "COPY (SELECT ['e4', 'e5', 'Nf3'] AS moves, [60, NULL, 58] AS clocks, {rating: 1500} AS white,
    TIMESTAMPTZ '2024-01-02 23:30:00+00' AS date) TO 'games.parquet'"
  same "$(TZ=Asia/Tokyo gamecat games.parquet | jq -c '[.moves, .clocks, .white_elo, .date]')" \
    '["e2e4 e7e5 g1f3",[60,null,58],1500,"2024.01.02"]'
}

@test "--part divides by row groups, and keeps a position's rows together" {
  needs duckdb
  # Three rows a position, which row groups of 2,048 cut through.
  sql "COPY (SELECT '4k3/8/8/8/8/8/4P3/4K3 w - - 0 ' || (1 + i // 3) AS fen, ['e1d2', 'e2e4', 'e1f2'][1 + i % 3] AS line,
    30 AS depth, 1 AS knodes, 300 - 100 * (i % 3) AS cp, NULL::INT AS mate FROM range(6300) AS t(i))
    TO 'evals.parquet' (ROW_GROUP_SIZE 2048)"
  gamecat evals.parquet > wanted
  same "$(wc -l < wanted)" 2100
  for part in 1 2 3 4 5 6; do gamefilter --part "$part/6" evals.parquet -o "part.$part"; done
  cat part.* | cmp - wanted
  same "$(wc -l < part.1)" 683
}

@test "every table has its declared types, and the tools read it back" {
  needs duckdb
  gamefilter --limit 2 "$SAMPLE" -o games
  knnfit games -o knn
  pgn2tokens games > tokens
  movepredict --model human games -o predictions
  selfplay -q --engine greedy --opponent random --games 4 -o match
  every_column=$(gamemoves --list-options | awk -F '\t' '$1 == "columns" { print $4 }')
  for command in "gamemoves --columns $every_column games" 'gamestats --format tsv games' 'eloguess --by-player games' \
    'knnpredict --model knn --explain games' 'valuepredict games' 'movepredict --model human --send-clocks games' \
    'predstats predictions' 'matchstats --format tsv match' 'gamereview --nodes 1 --elo 1500 --from-ply 60 games' \
    'movevec --min-count 1 --dimensions 2 --project games tokens'; do
    echo "$command"
    $command -o table.tsv
    $command -o table.parquet
    # No number is rounded, and no column of numbers is text.
    same "$(sql "CREATE TABLE typed AS FROM 'table.parquet';
      CREATE TABLE plain AS FROM read_csv('table.tsv', all_varchar = true);
      CREATE MACRO cells(t) AS TABLE SELECT name, list(coalesce(TRY_CAST(cell AS DOUBLE)::VARCHAR, cell)) AS cells,
        bool_and(TRY_CAST(cell AS DOUBLE) NOT NULL) AS numeric
        FROM (UNPIVOT (SELECT COLUMNS(*)::VARCHAR FROM query_table(t)) ON COLUMNS(*) INTO NAME name VALUE cell) GROUP BY name;
      SELECT name FROM (FROM cells(plain) EXCEPT FROM cells(typed)) UNION ALL
      SELECT name FROM cells(plain) JOIN (DESCRIBE typed) ON name = column_name WHERE numeric AND column_type = 'VARCHAR'")" ''
  done
  movepredict --model human games -o predictions.parquet
  predstats predictions > wanted
  predstats predictions.parquet | cmp - wanted
}

@test "DuckDB reads the quoted cells of our TSV by default" {
  needs duckdb
  printf '{"id":"%s","moves":"e4"}\n' '\"Big Al' 'a\\b' 'two\tcells' plain | gamemoves --columns id,ply -o moves.tsv
  same "$(sql "SELECT string_agg(id, '|') FROM 'moves.tsv'")" $'"Big Al|a\\b|two\tcells|plain'
}

@test "a failure of duckdb is ours, and leaves the old output" {
  needs duckdb
  gamecat "$SAMPLE" -o games.parquet
  cp games.parquet kept
  head -c -9 games.parquet > short
  run -1 gamecat --allow-truncated short -o games.parquet
  says 'short: duckdb failed'
  run -1 bash -c "ulimit -f 4; gamecat '$SAMPLE' -o games.parquet"
  says 'games.parquet: duckdb'
  # It gives all rows, and then fails.
  stand_in "$(command -v duckdb) \"\$@\"; case \$* in *DESCRIBE*) ;; *) echo 'out of luck' >&2; exit 3 ;; esac"
  run -1 gamecat games.parquet -o out
  says 'duckdb failed with status 3: out of luck'
  run -1 gamecat "$SAMPLE" -o games.parquet
  cmp games.parquet kept
  same "$(echo *)" 'bin games.parquet kept short'
}

@test "duckdb reads none of the user's settings" {
  needs duckdb
  echo '.shell touch loaded' > .duckdbrc
  HOME=$PWD gamecat "$SAMPLE" -o games.parquet
  HOME=$PWD gamecat games.parquet -o out
  [[ ! -e loaded ]]
}

@test "without duckdb, the message says how to get it" {
  mkdir bin && cp "$(command -v gamecat)" bin
  printf 'PAR1\025\004\025' > table
  for arguments in table '/dev/null -o x.parquet'; do
    # shellcheck disable=SC2086
    run -1 env PATH=bin gamecat $arguments
    says 'pip install duckdb-cli'
  done
}
