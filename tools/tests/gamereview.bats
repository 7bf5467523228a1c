#!/usr/bin/env bats

load common

# game [FIELDS]: Black overlooks a mate in one.
game() { echo "{${1:+$1,}\"moves\":\"e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7\"}"; }

# rows COLUMNS [OPTION...]: for the games on stdin, without the header, with commas for tabs.
rows() { gamereview --nodes 200 --columns "$@" | tail -n +2 | tr '\t' ,; }

@test "a blunder has its loss and a better line, and stronger players avoid it more often" {
  game '"black_elo":900' | gamereview --nodes 200 > review.tsv
  same "$(head -n 1 review.tsv | cut -f 20- | xargs)" \
    'link phase opening eco accuracy game_accuracy best line played_line loss peer_elo expected_loss chance chance_above'
  IFS=$'\t' read -r judgment best line played loss elo expected chance above < <(sed -n 7p review.tsv | cut -f 15,26-)
  same "$judgment $elo $played" 'blunder 900 g8f6 h5f7'
  same "$(gamemoves --from-ply 6 --columns san <<< "e2e4 e7e5 f1c4 b8c6 d1h5 $line" | sed -n 2p)" "$best"
  jq -ne "$loss > 40 and $expected > 1 and $expected < $loss and $chance < $above and $above < 1"
  same "$(tail -n 1 review.tsv | cut -f 15,26,29 | xargs)" 'Qxf7# 0.00'
}

@test "nobody loses anything by the only move" {
  same "$(rows loss,expected_loss,chance,chance_above --from-ply 4 <<< '1. e4 f6 2. Qh5+ g6')" 0.00,0.00,1.000,1.000
}

@test "a rating from another site is guessed, and from all of a player's games" {
  rated='"black":"me","black_elo":2900'
  same "$(game "$rated" | rows peer_elo --from-ply 6 --player ME)" 2900
  same "$(game "$rated" | rows peer_elo --from-ply 6 --player me --elo 1234)" 1234
  game "$rated"',"tags":{"Site":"Chess.com"}' > games
  expected=$(eloguess games | awk -F '\t' '$2 == "black" { print $5 }')
  same "$(rows peer_elo --from-ply 6 < games | sed -n 1p)" "$expected"
  printf '%s\n' '{"white":"others","moves":"c2c4"}' '{"white":"me","moves":"d2d4 d7d5 c2c4 e7e6 b1c3 g8f6 c1g5"}' >> games
  expected=$(eloguess -q --by-player games | awk -F '\t' '$1 == "me" { print $5 }')
  same "$(rows id,side,peer_elo --from-ply 6 --player me < games | xargs)" "1,black,$expected 3,white,$expected"
  run -1 gamereview --player other games
  says "'others'"
}

@test "the table is the same for any number of jobs" {
  selfplay --engine random --games 3 --max-plies 10 > games
  gamereview --nodes 20 --jobs 1 games > one.tsv
  same "$(wc -l < one.tsv)" 31
  gamereview --nodes 20 --jobs 3 games | cmp - one.tsv
}

@test "--annotated has the player's marks beside the notes and evals that were there" {
  printf '[Black "me"]\n[BlackElo "900"]\n\n1. e4 { Mine [%%eval 9.99] } e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#\n' > game.pgn
  rows judgment,chance --player me --annotated marked.pgn < game.pgn > review.csv
  gamecat marked.pgn | jq -e --argjson chance "$(sed -n 's/^blunder,//p' review.csv)" '.id == null and .evals[0] == 999 and
    .evals[5] == "#1" and [.ply_notes[].ply] == [1, 6] and .ply_notes[1].signs == [4] and
    (.ply_notes[1].comments[0] | capture("(?<n>[0-9]+)% of players rated about 900").n | tonumber - 100 * $chance | fabs < 0.6)'
}

@test "with --cache only new games are searched, and the table is the same" {
  selfplay --engine random --games 3 --max-plies 6 > games
  # The answers of this engine depend on all its earlier searches of the game.
  reviewed() { rm -f log && gamereview --engine 'fake_engine log=log' --jobs 1 --elo 1500 "$@" 2> messages; }
  reviewed games > whole.tsv
  head -n 2 games | reviewed --cache cache > /dev/null
  printf '\n1 2 a line that a killed run left' >> cache
  reviewed --cache cache games | cmp - whole.tsv
  grep '1 of 3 games was new' messages
  same "$(grep -c ucinewgame log)" 1
  reviewed --cache cache games | cmp - whole.tsv
  run -1 grep ^go log

  reviewed --from-ply 4 games > late.tsv
  reviewed --cache cache --from-ply 4 games | cmp - late.tsv
  reviewed --cache cache --option Hash=1 games > /dev/null
  grep '3 of 3 games were new' messages
  cp whole.tsv table
  run -1 gamereview --cache table games
  says 'is no cache of searches'
  cmp table whole.tsv
}

@test "empty input, and engines that cannot judge" {
  same "$(gamereview < /dev/null | wc -l)" 1
  echo '{"fen":"k7/pp6/8/8/8/P7/PPPPPPPP/K7 w - - 0 1","moves":"a3a4"}' > crowded
  run -0 gamereview crowded
  says 'game 1: too many pieces for an engine; not reviewed'
  run -1 gamereview --strict crowded
  game > game.jsonl
  run -1 gamereview --engine "fake_engine 'say=info depth 1'" game.jsonl
  says 'the engine gave no score'
  run -1 gamereview --engine 'fake_engine fault=crash' --retries 1 game.jsonl -o never
  [[ ! -e never ]]
}
