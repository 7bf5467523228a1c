#!/usr/bin/env bats
load common

sorted() { gamesort -q "$@" games | jq -r .id | xargs; }

# with PATH VALUE...: the games a, b, c and so on, with these values, as JSON, at that path.
with() {
  jq -nc --argjson values "[$(IFS=, && echo "${*:2}")]" \
    "\$values | keys[] as \$i | {id: ([97 + \$i] | implode), moves: \"e4\"} | $1 = \$values[\$i]" > games
}

@test "dates go with their time of day, and unknown ones come first" {
  printf '[GameId "%s"]\n[Date "%s"]\n[%s "%s"]\n\n1. e4 *\n\n' a 2022.03.01 UTCTime 10:00:00 b 2022.03.01 UTCTime 9:30:00 \
    c '2022.??.??' Round 1 d '????.??.??' Round 1 e 2021.12.31 Time 23:59:59 f 2022.03.01 Time '??:??:??' > games
  same "$(sorted)" 'd e c f b a'
  same "$(sorted --by date --reverse)" 'a b f c e d'
  run -0 gamesort games
  says "1 of 6 games lack 'date'"
}

@test "ties keep their order, in reverse too, and --last keeps the same games either way" {
  with .white_elo 1500 900 1500 2000 1500 null
  same "$(sorted --by white-elo)" 'f b a c e d'
  same "$(sorted --by white_elo --reverse)" 'd a c e b f'
  same "$(sorted --by WhiteElo --last 3)" 'c e d'
  same "$(sorted --by elo --last 3 --reverse)" 'd c e'
  same "$(sorted --by rating --last 9)" 'f b a c e d'
  same "$(sorted --last 0)" ''
}

@test "names go in any letter case, and later keys settle ties" {
  printf '{"id":"%s","white":"%s","black":"%s","moves":"%s"}\n' a anna Zed e4 b Ann Yan 'e4 e5' c ANN Xia 'e4 e5 d4' d Bo Al e4 > games
  same "$(sorted --by white)" 'b c a d'
  same "$(sorted --by white --reverse)" 'd a b c'
  same "$(sorted --by player)" 'c b a d'
  same "$(sorted --by plies,black)" 'd a b c'
  same "$(sorted --by length --by white --reverse)" 'c b d a'
}

@test "numbers in tags are compared as numbers" {
  with .tags.Round '"2.10"' '"10"' '"2.9"' '"2"' '"?"'
  same "$(sorted --by round)" 'e d c a b'
  with .tags.Gain '"+7"' '"-12"' '"0.25"' '"-3"' '"0.3"' '"none"'
  same "$(sorted --by Gain)" 'b d c e a f'
}

@test "games that wait on disk come in the same order" {
  seq 10000 | jq -c '{id: tostring, white_elo: (1000 + . * 7919 % 500), result: "*", moves: "e2e4"}' > games
  jq -sc 'sort_by(.white_elo)[]' games > expected
  gamesort --by elo --memory 1 --threads 3 games | cmp - expected
  gamesort --by elo --memory 1 --last 7000 games | cmp - <(tail -n 7000 expected)
  run -1 env TMPDIR=missing gamesort --by elo --memory 1 games -o out
  says 'set TMPDIR'
  TMPDIR=missing gamesort --by elo --memory 1 --last 300 games | cmp - <(tail -n 300 expected)
}

@test "a file is sorted in its place, with its notes" {
  printf '[White "%s"]\n\n1. e4 {Best} (1. d4) e5 *\n\n' b a > games.pgn
  gamecat games.pgn | tac > expected
  grep -q Best expected
  gamesort --by white games.pgn -o games.pgn
  gamecat games.pgn | cmp - expected
}

@test "empty input, bad input and bad usage" {
  same "$(gamesort < /dev/null)" ''
  run -1 gamesort -o out <<< 'Dear diary'
  run -1 gamesort --by lenght -o out <<< '1. e4 *'
  says "no game has the tag 'lenght'"
  [[ ! -e out ]]
  run -2 gamesort --by date,
  run -2 gamesort --last -1
}
