#!/usr/bin/env bats
# The demo, without the steps that train networks: their own pipelines are tested elsewhere.

load common

demo() {
  make -j2 -f "$ROOT/pipelines/demo.mk" "BIN=$PLYPIPE_BUILD/bin" 'DEMO_STEPS=datasets knn' "$@"
}

@test "without games it has Stockfish play some, and names its results" {
  run -0 demo DEMO_SIZE=25
  says "The results are in runs/demo:"
  for result in games.jsonl.zst tokens.txt tensors.bin.zst knn/scores.tsv; do
    says "  runs/demo/$result"
    [[ -s runs/demo/$result ]]
  done
  same "$(wc -l < runs/demo/tokens.txt)" 25
  same "${lines[-1]}" "Open the report in a browser: runs/demo/report.html"
  grep -q 'in 25 finished games' runs/demo/report.html
  grep -q 'id="rating-errors"' runs/demo/report.html

  run -0 demo DEMO_SIZE=25
  [[ $output != *" -o "* ]]
}

@test "it takes the user's games, and does without ratings" {
  for moves in {a..h}3\ {a..h}6; do
    printf '[WhiteElo "1400"]\n[BlackElo "1500"]\n\n1. %s 1-0\n\n' "$moves"
  done > rated.pgn
  run -0 demo GAMES=rated.pgn OUT=out
  says "  out/knn/scores.tsv"

  echo '1. e4 e5 *' > unrated.pgn
  run -0 demo GAMES=unrated.pgn OUT=out
  says "the rating model is left out"
  [[ $output != *scores.tsv* ]]
  same "$(cat out/tokens.txt)" "e2e4 e7e5"
}

@test "input that holds no games stops it" {
  echo 'not chess' > notes.txt
  run -2 demo GAMES=notes.txt OUT=out
  same "$(ls out)" ""
}
