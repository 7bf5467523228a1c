#!/usr/bin/env bats
# The boards of a report, in headless Chromium. $NPM_PACKAGES must hold playwright-core.

load ../common
load ../review

@test "boards follow mouse, keys and touch, fit a phone, load nothing, and show without script" {
  review_rows 12 20 '<img src=x onerror=alert(1)>' > review.tsv
  two_move_puzzle > puzzles.csv
  gamereport review.tsv puzzles.csv -o report.html
  node "$BATS_TEST_DIRNAME/boards.mjs" report.html "$(command -v chromium)" "$NPM_PACKAGES"
}
