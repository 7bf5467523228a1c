#!/usr/bin/env bats
# The demo, without the steps that train networks: their own pipelines are tested elsewhere.

load common

demo() {
  make -j2 -f "$ROOT/pipelines/demo.mk" "BIN=$PLYPIPE_BUILD/bin" 'DEMO_STEPS=datasets knn' "$@"
}

@test "without games the shipped models play some, and it is short and shows no figure about their ratings" {
  needs stockfish
  steps='DEMO_STEPS=datasets shipped-gpt'
  run -0 demo DEMO_SIZE=25 "$steps"
  same "$(head -n -5 <<< "$output" | sed 's|^making runs/demo/||' | sort | xargs)" \
    'games.jsonl.zst report.html shipped-gpt/game.tsv stockfish.jsonl.zst tensors.bin.zst tokens.txt'
  same "$(wc -l < runs/demo/tokens.txt)" 25
  same "${lines[-1]}" "Open the report in a browser: runs/demo/report.html"
  for part in 'in 25 finished games' '<h4>Model-played' '<h4>Stockfish' 'id="lengths-by-time-control"' \
    'The shipped GPT-2 against Stockfish'; do
    grep -qF "$part" runs/demo/report.html
  done
  run -1 grep -E 'Guessing a rating|Predicting moves' runs/demo/report.html
  for next in "${lines[@]: -4:2}"; do bash -o pipefail -c "$next"; done

  run -0 demo DEMO_SIZE=25 "$steps"
  same "$(grep making <<< "$output")" 'making runs/demo/report.html'
}

@test "it takes the user's games, and does without ratings" {
  needs stockfish
  for moves in {a..h}3\ {a..h}6; do
    printf '[WhiteElo "1400"]\n[BlackElo "1500"]\n\n1. %s 1-0\n\n' "$moves"
  done > rated.pgn
  run -0 demo GAMES=rated.pgn OUT=out 'DEMO_STEPS=eloguess knn shipped-gpt'
  [[ $output =~ eloguess:\ On\ [^$'\n']*mean\ error && $output =~ KNN\ in\ knn/:\ On && $output =~ shipped-gpt:\ On ]]

  echo '1. e4 e5 *' > unrated.pgn
  run -0 demo GAMES=unrated.pgn OUT=out
  says "the rating model is left out"
  [[ $output != *'The KNN'* && ! -e out/knn/scores.tsv ]]
  same "$(cat out/tokens.txt)" "e2e4 e7e5"
}

@test "PLAYER adds a review with a board" {
  name="Ann \$x"
  printf '[White "%s"] [Black "Bo"] [WhiteElo "1500"] 1. f3 e5 2. g4 Qh4# 0-1\n' "$name" > games.pgn
  run -0 demo GAMES=games.pgn OUT=out DEMO_STEPS=review PLAYER="$name"
  same "$(grep -c making <<< "$output")" 3
  grep -F "A review for $name" out/report.html
  grep -F 'id="lessons"' out/report.html
  run -2 demo PLAYER=Ann
  says 'PLAYER needs GAMES'
}

@test "input that holds no games stops it" {
  echo 'not chess' > notes.txt
  run -2 demo GAMES=notes.txt OUT=out
  same "$(find out -type f -not -path '*/.*')" ""
}
