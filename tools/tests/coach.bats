#!/usr/bin/env bats
# The page of a review.

load common
load report
load review

page() { gamereport - "$@" -o report.html; }

@test "a weakness is named with its figure, but only beyond chance" {
  review_rows 12 20 | page
  shows 'Over 12 games (0 won, 0 drawn, 12 lost), you lose 10.5 points'
  shows 'A weakness: in the endgame, you lose 19.9 points of winning chances per move, and peers 5.0 in the same positions (12 games).'
  same "$(grep -c '^<li>' report.html)" 3
  for games_and_loss in '40 5' '3 20'; do
    # shellcheck disable=SC2086
    review_rows $games_and_loss | page
    shows 'No weakness stands out from chance'
    lacks 'A weakness'
    same "$(grep -c '^<li>' report.html)" 3
  done
}

@test "a lesson shows both lines from the player's side, and a position comes once" {
  review_rows 3 20 Wren https://example.org/1 | page
  same "$(grep -c '<h3>3... Nf6, a blunder against Wren' report.html)" 1
  shows '"><span title="h1" class="white">♜'
  shows '>4. Qxf7#<'
  shows '>3... g6<'
  shows '<a href="https://example.org/1"'
  shows 'These games have no clocks.'
}

@test "names stay text, and only web addresses become links" {
  two_move_puzzle > puzzles.csv
  review_rows 1 20 '<i>' 'javascript:alert(1)' | page puzzles.csv
  shows 'against &lt;i&gt;'
  lacks javascript:
  shows 'href="https://example.org/a?b=&lt;c&gt;"'
  same "$(grep -c '<script' report.html)" 1
}

@test "no move and no puzzle still give a page, and a faulty line is named" {
  two_move_puzzle | sed 2d > puzzles.csv
  review_rows 0 0 | page puzzles.csv
  shows 'The review holds no move.'
  shows 'These games gave no puzzle.'
  review_rows 1 20 | sed s/g7g6/g7g4/ > review.tsv
  run -1 gamereport review.tsv
  says "review.tsv:3: 'g7g4' is not a legal move"
}
