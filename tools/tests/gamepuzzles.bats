#!/usr/bin/env bats
load common

# game WHITE BLACK MOVES [TAGS]
game() { printf '[White "%s"]\n[Black "%s"]\n%s\n\n%s *\n\n' "$1" "$2" "${4:-[Round \"1\"]}" "$3"; }
LEGAL='1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1'
SCHOLAR='1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6'
KNOWN=$TESTDATA/puzzles/made-up.csv

find_in() { gamepuzzles --quiet --nodes 30000 "$@"; }
moves_of() { tail -n +2 | cut -d , -f 3 | paste -sd '|'; }

@test "a mistake gives a puzzle in Lichess's table, which movepredict reads" {
  needs stockfish
  game a b "$LEGAL" '[Site "https://lichess.org/abcd1234"]' > game.pgn
  find_in game.pgn -o found.csv
  same "$(head -n 1 found.csv)" PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags
  same "$(tail -n +2 found.csv | cut -d , -f 2,3,6-)" \
    'rn1qkbnr/ppp2p1p/3p2p1/4N3/2B1P1b1/2N5/PPPP1PPP/R1BQK2R b KQkq - 0 5,g4d1 c4f7 e8e7 c3d5,0,0,mate mateIn2 short opening,https://lichess.org/abcd1234#10,'
  tail -n 1 found.csv | grep -E '^[a-zA-Z]{10},[^,]*,[^,]*,[0-9]{3,4},[0-9]{3},'
  same "$(movepredict --model value --nodes 2000 found.csv | predstats | awk '$1 == "all" && $3 == "solved" && $4 == "model" { print $5 + 0, $NF }')" '1 1'
  same "$(game a b "$SCHOLAR" | find_in --all --engine stockfish | moves_of)" 'g8f6 h5f7'
}

@test "a puzzle of one move needs --all, a position comes once, and a quiet game has none" {
  { game a b "$SCHOLAR" && game c d "$LEGAL" && game e f "$LEGAL 6. Bxf7+" && game g h '1. d4 d5 2. c4 e6'; } > games.pgn
  same "$(find_in games.pgn | moves_of)" 'g4d1 c4f7 e8e7 c3d5'
  find_in --all --jobs 1 games.pgn -o all.csv
  same "$(moves_of < all.csv)" 'g8f6 h5f7|g4d1 c4f7 e8e7 c3d5'
  find_in --all --jobs 3 games.pgn | cmp - all.csv
  same "$(find_in < /dev/null | wc -l)" 1
}

@test "--player keeps what that player missed, at any move of the solution" {
  missed() { game Me you "$1" | find_in --player "$2" --to pgn | sed -n '/^[0-9]/,$p' | xargs; }
  same "$(missed "$SCHOLAR 4. Qf3" me)" '3... Nf6 4. Qxf7# (4. Qf3 { Played in the game. }) *'
  same "$(missed "$LEGAL 6. Bxf7+ Ke7 7. Nxd1" me)" '5... Bxd1 6. Bxf7+ Ke7 7. Nd5# (7. Nxd1 { Played in the game. }) *'
  same "$(missed "$SCHOLAR 4. Qf3" you)" ''
  same "$(missed "$SCHOLAR 4. Qxf7#" me)" ''
  same "$(missed "$SCHOLAR" me)" ''
  game Magnus you "$SCHOLAR" > game.pgn
  run -1 gamepuzzles --player magnos game.pgn
  says Magnus
}

@test "a game's evals show where to look, and decide nothing" {
  with_evals() { jq -nc "{moves: \"e2e4 e7e5 d1h5 b8c6 f1c4 g8f6\", result: \"*\", evals: $1}"; }
  same "$(with_evals '[0, 0, 0, 0, 0, "#1"]' | find_in --all | moves_of)" 'g8f6 h5f7'
  same "$(with_evals '[0, 0, 0, 0, 0, 0]' | find_in --all | moves_of)" ''
  same "$(with_evals '[0, 900, 0, 900, 0, 0]' | find_in --all | moves_of)" ''
}

@test "with --cache a second run searches only new games, and writes the same" {
  game a b "$SCHOLAR" > games.pgn
  find_in --all --cache kept games.pgn -o first.csv
  game c d "$LEGAL" >> games.pgn
  run -0 gamepuzzles --nodes 30000 --all --cache kept games.pgn -o second.csv
  says '1 of 2 games was new'
  says '2 puzzles from 2 games'
  find_in --all games.pgn | cmp - second.csv
}

@test "an engine that fails, gives no score or cannot take a game is reported" {
  game a b "$SCHOLAR" > game.pgn
  run -1 gamepuzzles --engine 'fake_engine fault=crash' --retries 1 game.pgn
  says 'game 1: '
  says 'trying again'
  run -1 gamepuzzles --engine random game.pgn
  says 'the engine gave no score in any game'
  selfplay --quiet --engine random --chess960 --games 1 --max-plies 10 -o 960.jsonl
  run -0 gamepuzzles --engine 'fake_engine plain=1' 960.jsonl
  says 'the engine does not play Chess960; left out'
  run -1 gamepuzzles --engine 'fake_engine plain=1' --strict 960.jsonl
}

@test "--rate goes by the position and the moves alone, and keeps the other columns" {
  gamepuzzles --rate "$KNOWN" -o rated.csv
  cut -d , -f 1-3,6- rated.csv | cmp - <(cut -d , -f 1-3,6- "$KNOWN")
  cut -d , -f 1-5 rated.csv > ratings
  cut -d , -f 1-3 "$KNOWN" | gamepuzzles --rate | cut -d , -f 1-5 | cmp - ratings
  { head -n 1 "$KNOWN" && tail -n +2 "$KNOWN" | tac; } | gamepuzzles --rate --jobs 1 | sort | cmp - <(sort rated.csv)
  gamepuzzles --rate --to pgn "$KNOWN" | gamepuzzles --rate | cmp - rated.csv
  gamepuzzles --rate < /dev/null | cmp - <(head -n 1 "$KNOWN")
  awk -F , '{ rating[$1] = $4 } END { exit !(rating["backRank"] < 1000 && rating["elephant"] > rating["backRank"] + 400) }' rated.csv
}

@test "--rate refuses what is no puzzle, and says what the table cannot hold" {
  game a b "$SCHOLAR" > game.pgn
  run -1 gamepuzzles --rate game.pgn
  says 'it is a whole game'
  sed '2s/ d1d8,/ d1d7 g8f8,/; 1s/$/,Mine/; 2,$s/$/,x/' "$KNOWN" > mine.csv
  run -0 gamepuzzles --rate --rejects bad.pgn mine.csv -o rated.csv
  says "ends with the solver's move"
  says "no column 'Mine'"
  same "$(wc -l < rated.csv)" 4
  grep -F backRank bad.pgn
  run -1 gamepuzzles --rate --strict mine.csv
  run -2 gamepuzzles --rate --player me mine.csv
  run -1 gamepuzzles --rate --rater value mine.csv
  says 'which puzzlefit makes'
}

@test "puzzles.mk fits a rater to the puzzles that are well known" {
  run -0 make -f "$ROOT/pipelines/puzzles.mk" BIN="$PLYPIPE_BUILD/bin" PUZZLES="$KNOWN" \
    FIT_OPTIONS='--width 4 --steps 150 --learning-rate 0.02 --test-share 0 --threads 1'
  says 'left out 1 of 4 records'
  gamepuzzles --rate --rater runs/puzzles/puzzles.safetensors "$KNOWN" | paste -d , "$KNOWN" - > both.csv
  same "$(awk -F , 'NR > 1 && $5 <= 90 && ($14 - $4) ^ 2 < 100 ^ 2 && $15 == ""' both.csv | wc -l)" 3
  run -1 puzzlefit --max-deviation 10 "$KNOWN" -o none.safetensors
  says 'holds no puzzle with a Rating'
  run -2 puzzlefit --init runs/puzzles/puzzles.safetensors --width 8 "$KNOWN" -o wider.safetensors
}

@test "a rater of version 1 gives the ratings that it gave, beside the same policy" {
  mkdir -p pipelines/models
  cp "$PLYPIPE_BUILD/bin/gamepuzzles" .
  zstd -dq "$TESTDATA/policy/model-v2.safetensors.zst" -o pipelines/models/human.safetensors
  ./gamepuzzles --rate --rater "$TESTDATA/puzzles/rater-v1.safetensors" "$KNOWN" | tail -n +2 | cut -d , -f 4 > ratings
  same "$(printf '%s\n' 1052 2164 2305 1371 | paste - ratings | awk '($1 - $2) ^ 2 <= 25' | wc -l)" 4
}
