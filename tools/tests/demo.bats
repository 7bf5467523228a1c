#!/usr/bin/env bats
# The demo, without the steps that train networks: their own pipelines are tested elsewhere.

load common

demo() {
  make -j2 -f "$ROOT/pipelines/demo.mk" "BIN=$PLYPIPE_BUILD/bin" 'DEMO_STEPS=datasets knn' "$@"
}

@test "without games the shipped models play some, and it names its results" {
  steps='DEMO_STEPS=datasets eloguess knn shipped-gpt'
  run -0 demo DEMO_SIZE=25 "$steps"
  says "The results are in runs/demo: games.jsonl.zst stockfish.jsonl.zst tokens.txt tensors.bin.zst eloguess knn shipped-gpt"
  [[ $output =~ eloguess\ misses\ a\ rating\ by\ [1-9] && $output =~ shipped\ GPT-2\ predicts\ [3-6][0-9]% ]]
  same "$(wc -l < runs/demo/tokens.txt)" 25
  same "${lines[-1]}" "Open the report in a browser: runs/demo/report.html"
  for part in 'in 25 finished games' '<h4>Model-played' '<h4>Stockfish' 'id="rating-errors"' \
    'id="lengths-by-time-control"' 'Boards of The shipped GPT-2 against Stockfish'; do
    grep -qF "$part" runs/demo/report.html
  done
  for next in "${lines[@]: -4:2}"; do bash -o pipefail -c "$next"; done

  run -0 demo DEMO_SIZE=25 "$steps"
  [[ $output != *" -o "* ]]
}

@test "it takes the user's games, and does without ratings" {
  for moves in {a..h}3\ {a..h}6; do
    printf '[WhiteElo "1400"]\n[BlackElo "1500"]\n\n1. %s 1-0\n\n' "$moves"
  done > rated.pgn
  run -0 demo GAMES=rated.pgn OUT=out
  says "tensors.bin.zst knn"
  says "the KNN misses a rating"

  echo '1. e4 e5 *' > unrated.pgn
  run -0 demo GAMES=unrated.pgn OUT=out
  says "the rating model is left out"
  [[ $output != *"the KNN misses"* && ! -e out/knn/scores.tsv ]]
  same "$(cat out/tokens.txt)" "e2e4 e7e5"
}

@test "input that holds no games stops it" {
  echo 'not chess' > notes.txt
  run -2 demo GAMES=notes.txt OUT=out
  same "$(ls out)" ""
}
