#!/usr/bin/env bats

load common

GAMES=$TESTDATA/tensors/games.pgn

# field TYPE COLUMN: that column of each 64-byte record on stdin, as od reads the type.
field() {
  od -An -v -w64 -j64 -t "$1" | sed '$d' | awk -v column="$2" '{print $column}' | xargs
}

labels() { field f4 13; }
plies() { field u4 11; }

# ones FILE PLANES ROW: "row,column,plane" of each 1 in that row of an npy file, one a line.
ones() {
  od -An -v -w1 -tu1 -j $((192 + $3 * (64 * $2 + 4))) -N $((64 * $2)) "$1" |
    awk -v planes="$2" '$1 {i = NR - 1; print int(i / planes / 8) "," int(i / planes) % 8 "," i % planes}'
}

# y FILE PLANES ROW
y() { od -An -tf4 -j $((192 + $3 * (64 * $2 + 4) + 64 * $2)) -N4 "$1" | xargs; }

@test "progress is the default label, and the stream is the stored one" {
  pos2tensor "$GAMES" > out 2> messages
  same "$(labels < out)" '0 -0.25 -0.5 -0.75 0 0 0 0 0 0'
  same "$(cat messages)" ''
  cmp out "$TESTDATA/tensors/games-v1.tensors"
}

@test "result, eval and mate leave out what they cannot label, and say so" {
  same "$(pos2tensor --label result "$GAMES" 2> messages | labels)" '-1 -1 -1 -1 0 0 0 0'
  same "$(cat messages)" 'pos2tensor: wrote 8 positions; left out 2 of games without a result'
  same "$(pos2tensor --label eval "$GAMES" | labels)" '-50 -60 -9999 18 50 45 210 18'
  same "$(pos2tensor --label mate "$GAMES" | labels)" '-3 -2 -1 0'
  same "$(echo '1. e4 g5 2. d4 f6 3. Qh5# *' | pos2tensor --label mate | labels)" '4 3 2 1 0'
}

@test "--eval-scale changes centipawns and not mates" {
  same "$(pos2tensor --label eval --eval-scale 50 "$GAMES" | labels)" '-2500 -3000 -9999 900 2500 2250 9000 900'
}

@test "npy has rank 8 in row 0, file a in column 0 and the planes PNBRQKpnbrqk" {
  echo '[FEN "k7/1p6/8/8/8/8/8/1N2K2R w K - 0 1"] 1. Nc3 b5 1-0' | pos2tensor --format npy -o out.npy
  grep -aF "{'descr': [('x', '|u1', (8, 8, 12)), ('y', '<f4')], 'fortran_order': False, 'shape': (2,), }" out.npy
  same "$(wc -c < out.npy)" $((192 + 2 * 772))
  same "$(ones out.npy 12 1 | xargs)" '0,0,11 3,1,6 5,2,1 7,4,5 7,7,3'
  same "$(y out.npy 12 1)" 0.5
}

@test "the extra planes and the mover's view" {
  echo '[FEN "r3k3/8/8/8/1p6/8/P7/4K2R w Kq - 0 1"] 1. a4 Kd8 1-0' > game.pgn
  planes_in_use() { ones "$@" | cut -d, -f3 | sort -n | uniq -c | awk '$2 >= 12 {print $2 ":" $1}' | xargs; }
  pos2tensor --label result --format npy --planes en-passant,side,castling -o white.npy game.pgn
  same "$(planes_in_use white.npy 18 0)" '13:64 16:64 17:1'
  same "$(planes_in_use white.npy 18 1)" '12:64 13:64'
  same "$(ones white.npy 18 0 | grep ',17$')" 5,0,17

  pos2tensor --label result --format npy --planes castling,en-passant --view mover -o mover.npy game.pgn
  same "$(planes_in_use mover.npy 17 0)" '13:64 14:64 16:1'
  same "$(ones mover.npy 17 0 | grep -v ',1[34]$' | xargs)" '0,4,11 0,7,9 2,0,16 3,0,6 3,1,0 7,0,3 7,4,5'
  same "$(y mover.npy 17 0) $(y mover.npy 17 1)" '-1 1'
}

@test "bullet's text is for White" {
  run -0 --separate-stderr pos2tensor --format bullet "$GAMES"
  same "${#lines[@]}" 7
  same "${lines[0]}" 'rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1 | -50 | 0.0'
  same "${lines[6]}" 'rnbqkb1r/ppp1pppp/5n2/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3 | 210 | 0.5'
  says '2 without an eval, 1 of games without a result'
}

@test "plain is for the side to move" {
  run -0 --separate-stderr pos2tensor --format plain "$GAMES"
  same "${lines[*]:0:6}" \
    'fen rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1 move e7e5 score 50 ply 1 result 1 e'
  same "${lines[*]:7:5}" 'move g2g4 score -60 ply 2 result -1 e'
  says '1 without a next move'
}

@test "over 32 pieces fit the stream, but not the trainers' formats" {
  echo '[FEN "rnbqkbnr/pppppppp/8/8/8/PPPPPPPP/PPPPPPPP/RNBQKBNR w KQkq - 0 1"] 1. e4 {[%eval 5]} 1-0' > game.pgn
  same "$(pos2tensor --label eval game.pgn | labels)" 500
  run -0 pos2tensor --format bullet game.pgn
  same "$output" 'pos2tensor: wrote 0 positions; left out 1 with over 32 pieces'
}

@test "each --drop option drops its kind" {
  kept() { echo "$1" | pos2tensor --quiet "${@:2}" | plies; }
  same "$(kept '1. e4 d5 2. Bb5+ c6 *' --drop-early 3)" '3'
  same "$(kept '1. e4 d5 2. Bb5+ c6 *' --drop-checks)" '0 1 3'
  same "$(kept '1. e4 d5 2. exd5 Nf6 *' --drop-captures)" '0 2 3'
  same "$(kept '[FEN "8/P7/8/8/8/8/8/K6k b - - 0 1"] 1... Kg1 2. a8=Q *' --drop-captures)" '1'
  same "$(kept '1. e4 d5 2. a3 a6 *' --drop-hanging)" '0 1 3'
  same "$(kept '1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 e5 *' --drop-repeats)" '0 1 2 5'
}

@test "--dedupe works across games, and the counts in the output agree" {
  same "$(pos2tensor --dedupe "$GAMES" | plies)" '0 1 2 3 0 1 2 3 1'
  same "$(pos2tensor --dedupe "$GAMES" "$GAMES" | tail -c 56 | od -An -N8 -tu8 | xargs)" 9
  expected=$(pos2tensor --format bullet "$GAMES")
  same "$(pos2tensor --dedupe --format bullet "$GAMES" "$GAMES")" "$expected"
}

@test "the bytes do not depend on the threads" {
  awk '{game = game $0 "\n"} END {for (i = 0; i < 5000; ++i) print game}' "$GAMES" > many.pgn
  pos2tensor --threads 1 many.pgn > one
  pos2tensor --threads 3 many.pgn | cmp - one
  same "$(wc -c < one)" $((64 * 50002))
  pos2tensor many.pgn | head -c 8 > /dev/null
}

@test "empty input is an empty stream" {
  same "$(pos2tensor < /dev/null | wc -c)" 128
  pos2tensor --format npy -o out.npy < /dev/null
  grep -aF "'shape': (0,)" out.npy
}

@test "cut-off input leaves no file, and a stream without its trailer" {
  gzip < "$GAMES" | head -c -8 > cut.gz
  run -1 pos2tensor cut.gz -o out
  [[ ! -e out ]]
  run -1 bash -c 'pos2tensor cut.gz > piped'
  run -1 grep -a PLYTEND piped
  pos2tensor --allow-truncated cut.gz | grep -ac PLYTEND
}

@test "bad input and bad usage" {
  same "$(printf '1. e4 e4 *\n\n1. d4 *\n' | pos2tensor 2> messages | plies)" 0
  grep e4 messages
  run -1 pos2tensor "$TESTDATA/tensors/games-v1.tensors"
  says 'leave pos2tensor out'
  run -2 pos2tensor --format npy "$GAMES"
  says 'needs -o FILE'
  run -2 pos2tensor --format npy -o out.npy.zst "$GAMES"
  run -2 pos2tensor --planes side "$GAMES"
  run -2 pos2tensor --format npy --planes sides -o out.npy "$GAMES"
  run -2 pos2tensor --format plain --label mate "$GAMES"
  same "$(ls)" messages
}

@test "every ply of the real games becomes a position" {
  needs_real_data
  same "$(pos2tensor "$REAL_DATA/lichess-train.pgn.zst" | wc -c)" $((64 * (5627756 + 2)))
}

# The example in viriformat's own README.
viriformat_example() {
  printf '%b' "$(sed 's/ //g; s/../\\x&/g' <<< \
    'ffff00000000ffff 1642256100000000 888888889ecaade9 40 00 0100 0000 02 00 0c070a00 34091400 c309e2ff 3c0dff7f 2709ff7f 00000000')"
}

@test "viriformat's own example is read, and written back" {
  viriformat_example > example
  same "$(gamecat example)" \
    '{"result":"1-0","moves":"e2e4 e7e5 d1h5 e8e7 h5e5","evals":[20,-30,32767,32767,null],"tags":{"StartEval":"10"}}'
  pos2tensor example -o again.vf
  cmp again.vf example
  gamecat --to pgn example | pos2tensor -o through-pgn.vf
  cmp through-pgn.vf example
}

@test "viriformat holds what plain does, whatever is left out" {
  selfplay --engine random --games 12 | jq -c '.evals = [.moves | splits(" ") | explode | add | if . % 13 == 0 then null else . end]' > games.jsonl
  echo '[FEN "r3k3/6P1/8/8/1p6/8/P7/4K2R w Kq - 7 9"] 1. a4 {[%eval 1]} bxa3 {[%eval 2]} 2. O-O {[%eval 3]} O-O-O {[%eval 4]} 3. g8=N {[%eval 5]} 0-1' > special.pgn
  for options in '' '--drop-captures --eval-scale 2' --dedupe; do
    # shellcheck disable=SC2086
    for format in plain viriformat; do pos2tensor --format $format $options games.jsonl special.pgn games.jsonl -o $format; done
    pos2tensor --format viriformat plain | gamemoves --columns fen,uci,result > expected
    gamemoves --columns fen,uci,result viriformat | cmp - expected
    gamecat viriformat | jq '(.tags.StartEval | tonumber), .evals[:-1][]?' > scores
    gamecat plain | jq .eval | cmp - scores
    [[ -s scores ]]
  done
}

@test "viriformat holds Chess960 and mates, and a cut or damage is noticed" {
  echo '[FEN "1r2k3/8/8/8/8/8/8/5KR1 b Gb - 0 1"] 1... Ra8 {[%eval #-9]} 2. O-O {[%eval 0]} Ke7 1/2-1/2' | pos2tensor -o 960.vf
  same "$(gamecat 960.vf | jq -c '[.chess960, .moves, .result, .tags.StartEval]')" '[true,"f1g1 e8e7","1/2-1/2","-32767"]'
  viriformat_example > example
  cat example example | head -c -3 > cut.vf
  run -1 gamecat cut.vf
  says 'cut off'
  { cat example; head -c 32 example; printf '\x0c\x09\0\0\0\0\0\0'; cat example; } > damaged
  same "$(gamecat damaged 2> messages | wc -l)" 2
  grep 'damaged: game 2: .*e2e5' messages
}

@test "viriformat is read whole in many chunks and parts" {
  viriformat_example > many
  for _ in {1..13}; do cat many many > twice && mv twice many; done
  pos2tensor --format viriformat --threads 3 many | cmp - many
  for part in 1/2 2/2; do gamefilter --part $part many; done > games.jsonl
  same "$(wc -l < games.jsonl)" 8192
}
