#!/usr/bin/env bats
load common
load engines

games() {
  printf '%s\n' '{"id":"mate","result":"0-1","moves":"f2f3 e7e5 g2g4 d8h4","mine":[1]}' \
    '{"id":"short","result":"*","moves":"e2e4 e7e5","evals":[null,77]}'
}

@test "Stockfish scores the position after each move, for White" {
  needs stockfish
  run -0 --separate-stderr gamescore --depth 4 < <(games)
  same "${stderr?}" ''
  jq -es '.[0] | .evals[1] < 0 and .evals[2:] == ["#-1", "#0"]' <<< "$output"
  expected=$(games | gamecat | jq -c 'del(.evals)')
  same "$(jq -c 'del(.evals)' <<< "$output")" "$expected"
}

@test "a game's evals depend neither on the jobs nor on the other games" {
  selfplay --engine random --games 12 --max-plies 30 > games
  gamescore --engine fake_engine --jobs 1 games > scored
  gamescore --engine fake_engine --jobs 4 games | cmp - scored
  tac games | gamescore --engine fake_engine | tac | cmp - scored
}

@test "evals are replaced, unless they are to be kept" {
  same "$(games | gamescore --engine 'fake_engine cp=5' | jq -c .evals | xargs)" '[5,5,5,#0] [5,5]'
  same "$(games | gamescore --engine 'fake_engine cp=5' --keep-evals | jq -c .evals | tail -n 1)" '[5,77]'
}

@test "stalemate is 0 without asking" {
  same "$(echo '{"fen":"k7/8/1Q6/8/8/8/8/K7 w - - 0 1","moves":"a1a2"}' |
    gamescore --engine 'fake_engine fault=crash' | jq -c .evals)" '[0]'
}

@test "Chess960 is switched on and off as the games ask" {
  { selfplay --engine random --games 1 --chess960 --max-plies 8 && games; } > mixed
  gamescore --engine 'fake_engine log=log' --jobs 1 mixed
  same "$(grep UCI_Chess960 log | cut -d' ' -f5 | xargs)" 'true false'
  run -0 gamescore --engine 'fake_engine plain=1' mixed
  says 'game 1: the engine does not play Chess960; not scored'
}

@test "a position that would crash an engine passes unscored" {
  echo '{"fen":"k7/pp6/8/8/8/P7/PPPPPPPP/K7 w - - 0 1","moves":"a3a4"}' > crowded
  run -0 --separate-stderr gamescore --engine 'fake_engine fault=crash' crowded
  says 'too many pieces'
  same "$output" "$(gamecat crowded)"
  run -1 gamescore --engine fake_engine --strict crowded
}

@test "a crash is retried, a game that always crashes is passed on, and a broken engine stops the run" {
  games > input
  gamescore --engine fake_engine input > scored
  gamescore --engine 'fake_engine fault=crash ply=2 once=mark' input | cmp - scored
  run -0 --separate-stderr gamescore --engine 'fake_engine fault=crash ply=3' input
  says 'game 1: fake_engine fault=crash ply=3: died (Killed); not scored'
  same "$(jq -c '.evals | length' <<< "$output" | xargs)" '0 2'
  run -1 gamescore --engine 'fake_engine fault=crash' input -o never
  [[ ! -e never ]]
  no_engine_left
}

@test "empty, malformed and cut-off input" {
  run -0 gamescore --engine fake_engine < /dev/null
  same "$output" ''
  run -0 --separate-stderr gamescore --engine fake_engine < <(games && echo '{"moves":"e2e5"}')
  says 'stdin:3'
  same "$(wc -l <<< "$output")" 2
  games | gzip | head -c -6 > cut.gz
  run -1 --separate-stderr gamescore --engine fake_engine cut.gz
  drop_mark
  same "$(wc -l <<< "$output")" 2
  run -2 gamescore --engine fake_engine --option Nonesuch=1 < /dev/null
}

@test "positions that a dataset drops are not searched, and keep their evals" {
  game='{"result":"*","moves":"e2e4 d7d5 e4d5 d8d5 b1c3 d5e5","evals":[1,1,1,1,1,1]}'
  scored() { gamescore --engine 'fake_engine cp=5' "$@" <<< "$game" | jq -c .evals; }
  same "$(scored --drop-early 1 --drop-checks)" '[1,5,5,5,5,1]'
  same "$(scored --drop-captures)" '[5,1,1,5,5,5]'
}

# shares: those of the first record on stdin, a line for each ply.
shares() { jq -rs '.[0].ply_notes[].shares'; }

@test "shares are those of the position before each move, or of a position, in every format" {
  games | gamescore --model value --depth 3 --shares 3 > scored
  shares < scored > expected
  same "$(sed -n '4,$p' expected)" d8h4:1
  same "$(head -n 1 expected | tr , '\n' | awk -F : '{ sum += $2 } END { printf "%d %.2f", NR, sum }')" '3 1.00'
  for format in pgn csv; do
    gamecat --to "$format" scored | gamecat | shares | diff - expected
  done
  two='^[a-h1-8]{4}:[0-9.]+,[a-h1-8]{4}:[0-9.]+$'
  games | gamescore --model human --option Search=true --nodes 20 --shares 2 | shares | grep -E "$two"
  gamescore --model value --shares 2 <<< 'r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3' | shares |
    grep -E "$two"
}

@test "with --favour-played a sound move has the largest share, and a blunder none" {
  echo '{"moves":"a2a3 e7e5 e2e4 d8h4 g1f3 h4f2"}' |
    gamescore --model value --nodes 5000 --shares 1 --temperature 30 --favour-played 100 | shares > by-ply
  mapfile -t by_ply < by-ply
  # The search begins with another move, which gets the smaller share.
  [[ ${by_ply[0]} == ????:0.[0-4]*,a2a3:0.[5-9]* ]]
  [[ ${by_ply[5]} == ????:1 && ${by_ply[5]} != h4f2:1 ]]
  run -2 gamescore --model value --favour-played 10 /dev/null
  says --shares
}

SCHOLARS_MATE='1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0'

# note_of PLY: that entry of the notes of the game on stdin, in any format.
note_of() { gamecat | jq -c --argjson ply "$1" '.ply_notes[]? | select(.ply == $ply) | del(.ply)'; }

@test "comments, signs and variations pass through" {
  echo '{ Start } 1. e4! { Best by test } (1. d4 d5 (1... Nf6)) 1... e5 *' > noted.pgn
  gamecat noted.pgn | jq -c .ply_notes > expected
  gamescore --engine fake_engine noted.pgn | jq -c .ply_notes | diff - expected
}

@test "--annotate gives a blunder its sign, its refutation and a better line, in any format" {
  needs stockfish
  gamescore --annotate <<< "$SCHOLARS_MATE" > review
  grep -q '^\[Event' review
  note_of 6 < review > note
  jq -e '.signs == [4] and (.variations[0] | split(" ")) as $line | ($line | length > 3) and
    (.comments[0] | startswith("Blunder. \($line[1]) was best. Nf6 is met by 4. Qxf7#.") and
      test(" [0-9]+% of players rated about [0-9]+00 find a sound move"))' note
  same "$(gamemoves --columns judgment --from-ply 6 review | xargs)" 'judgment blunder'
  gamescore --annotate -o review.jsonl <<< "$SCHOLARS_MATE"
  jq -c '.ply_notes[] | select(.ply == 6) | del(.ply)' review.jsonl | diff - note
  gamescore --annotate --to csv <<< "$SCHOLARS_MATE" | note_of 6 | diff - note
}

@test "a second run replaces its own marks, and leaves a person's" {
  needs stockfish
  echo "${SCHOLARS_MATE/Nf6/Nf6 \$14 { Blunder. g6 was best. \} (3... Nh6)}" > own.pgn
  gamescore --annotate own.pgn > once.pgn
  gamescore --annotate once.pgn | cmp - once.pgn
  unmarked() { gamescore --annotate --engine 'fake_engine cp=0 "moves=e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7"' | note_of 6; }
  note_of 6 < own.pgn > expected
  unmarked < once.pgn | diff - expected
  # Other programs join the comments of a move, and wrap them anew.
  gamecat once.pgn | jq -c '.ply_notes[].comments |= [join(" ") | gsub(" is "; "\n is ")]' | unmarked | diff - expected
  gamecat once.pgn | jq -c '.ply_notes[-1] |= (.comments[1] |= sub("is met"; "is punished") | .variations[1] += " $1")' |
    unmarked | jq -e '.signs == [14] and (.variations | length) == 2 and (.comments[1] | test("punished[^[]*$"))'
  gamescore --annotate <<< "${SCHOLARS_MATE/Nf6/Nf6?}" > signed.pgn
  same "$(note_of 6 < signed.pgn | jq -c .signs)" '[2]'
  same "$(unmarked < signed.pgn)" '{"signs":[2]}'
}

@test "sound moves, the best move and the only move get no mark" {
  needs stockfish
  echo '1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O *' |
    gamescore --annotate --to jsonl | jq -e '.ply_notes == null'
  # Each side thinks itself three pawns ahead, so that every move seems to lose six.
  hopeful="fake_engine 'say=info score cp 300' log=log"
  gamescore --annotate --to jsonl --engine "$hopeful 'moves=e2e4 f7f6 d1h5 g7g6'" <<< '1. e4 f6 2. Qh5+ g6' |
    jq -e '.ply_notes == null'
  same "$(grep -c 'go nodes 8000' log)" 2
}

@test "a suspect move is searched from the position before it, or after it if the engine cannot do that" {
  gamescore --annotate --engine "fake_engine 'say=info score cp 60' moves=d2d4 log=log" <<< '1. e4 *' | note_of 1 |
    jq -e '.signs == [2] and .variations == ["1. d4"]'
  same "$(grep ^go log | sed -n 3,7p | paste -sd ,)" \
    'go nodes 8000,go nodes 8000 searchmoves e2e4,go nodes 8000,go nodes 32000,go nodes 32000'
}

@test "the first move from a set-up position is judged" {
  echo '{"fen":"6k1/5ppp/8/8/8/r7/5PPP/3R2K1 w - - 1 2","moves":"d1a1 a3a1"}' | gamescore --model value --annotate |
    note_of 1 | jq -e '.signs == [4] and .variations == ["2. Rd8#"]'
}

@test "by chances a won position's moves differ less, and one that repeats is a draw" {
  count() { gamescore --model value --depth 2 --shares 256 "$@" | shares | tail -n 1 | tr , '\n' | wc -l; }
  echo '{"fen":"1nb1kbn1/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQ - 0 1","moves":"e4 e5 a3"}' > won
  by_centipawns=$(count won)
  by_chances=$(count --by-chances won)
  ((by_chances > by_centipawns))

  echo '{"fen":"rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","moves":"Nf3 Nf6 Ng1 Ng8 e4"}' > game
  gamescore --model value --depth 2 --shares 256 --temperature 30 game | shares | tail -n 1 | grep g1f3
  gamescore --model value --depth 2 --shares 256 --temperature 30 --by-chances game | shares | tail -n 1 | grep -v g1f3
}

@test "--reweigh keeps to the moves that have shares, and takes out the bad ones" {
  echo '{"moves":"e4 e5 Qh5 Nc6 Bc4 Nf6","ply_notes":[{"ply":1,"shares":"a2a3:0.9,h2h3:0.1"},{"ply":6,"shares":"g8f6:0.9,g7g6:0.1"}]}' |
    gamescore --model value --depth 3 --shares 6 --temperature 200 --reweigh | shares > by-ply
  grep -E '^a2a3:0\.(8[5-9]|9[0-4]?)[0-9]*,h2h3:[0-9.]+$' by-ply
  same "$(tail -n 1 by-ply)" g7g6:1
}
