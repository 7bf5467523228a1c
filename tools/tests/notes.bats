#!/usr/bin/env bats
# What stands beside the moves passes through every tool that writes games.
# shellcheck disable=SC2016

load common

MOVES='{ by ann } 1. e4 $1 { own [%cal Ge2e4] } (1. d4 { ann } 1... d5) (1. Ke2 { ann })'

lesson() { printf '[White "ann"]\n[Termination "Ann won on time"]\n[Result "1-0"]\n\n%s\n1... e5 { [%%clk 0:00:09] } 1-0\n' "$MOVES"; }
movetext() { gamecat --to pgn "$@" | sed '1,/^$/d' | xargs; }

@test "notes come through each format and each tool" {
  lesson > in.pgn
  for format in pgn jsonl csv; do
    gamecat --to "$format" in.pgn | gamefilter --to "$format" --shuffle --dedupe > out
    same "$(movetext out)" "$MOVES 1... e5 { [%clk 0:00:09] } 1-0"
  done
}

@test "each kind of note can be dropped, in variations too" {
  lesson > in.pgn
  same "$(movetext --drop comments in.pgn)" '1. e4 $1 (1. d4 d5) (1. Ke2) 1... e5 { [%clk 0:00:09] } 1-0'
  same "$(movetext --drop variations,signs,clocks in.pgn)" '{ by ann } 1. e4 { own [%cal Ge2e4] } 1... e5 1-0'
  same "$(movetext --drop evals <<< '1. e4 { [%eval 0.30,20] good } *')" '1. e4 { good } *'
}

@test "the recipe for anonymous games leaves no name" {
  lesson | gamecat | jq -c '.coach = "ann"' > in
  gamecat --drop id,white,black,tags,keys,comments,variations in > out
  same "$(jq -r .termination out)" 'White won on time'
  run -1 grep -i ann out
}

@test "a user's keys survive into CSV and PGN, under names that mean nothing else" {
  echo '{"result":"*","moves":"e2e4","tags":{"a b":"1","a_b":"2"},"weight":0.375,"notes":["x"],"SetUp":"mine"}' > in
  gamecat --to csv in | gamecat | cmp - in
  same "$(gamecat --to pgn in | gamecat | jq -c .tags)" \
    '{"a_b":"1","a_b_":"2","weight":"0.375","notes":"[\"x\"]","SetUp_":"mine"}'
}
