#!/usr/bin/env bats
load common
load report

export PAGE=out/report.html

report() { make -j2 -f "$ROOT/pipelines/report.mk" "BIN=$PLYPIPE_BUILD/bin" OUT=out "$@"; }
datasets() { grep -o 'scope="col">[^<]*' $PAGE | cut -d '>' -f 2 | xargs; }

@test "it fits the models that each dataset can feed, and redoes only what is outdated" {
  endings=({a,b,g,h}3\ {a,b,g,h}6)
  for i in {1..150}; do
    printf '{"id":"%d","white_elo":%d,"black_elo":%d,"result":"1-0","moves":"%s"}\n' "$i" $((1000 + 9 * i)) $((1020 + 9 * i)) \
      "$( ((i % 2)) && echo 'e4 e5 Nf3 Nc6' || echo 'd4 d5 Bf4 Qd6') ${endings[i / 2 % 16]}"
  done | zstd > online.jsonl.zst
  echo '1. e4 e5 *' > old.pgn
  : > empty.pgn
  run -0 report 'GAMES=online.jsonl.zst old.pgn empty.pgn' "TITLE=It's <mine>"
  same "$(datasets)" "online old empty"
  shows "It's &lt;mine&gt;"
  shows "20.0 for the opponent's rating"
  shows "A sample of 150 games."
  shows "The 16 commonest moves."
  shows "These games have no ratings."
  shows "There is no map"
  ls out/plots/{knn,move-map,game-map}.{svg,png}
  report -q 'GAMES=online.jsonl.zst old.pgn empty.pgn' "TITLE=It's <mine>"

  mkdir 'out/my run'
  printf 'step\ttrain_loss\ttest_loss\n1\t2\t3\n' > 'out/my run/loss.tsv'
  run -0 report GAMES=online.jsonl.zst SAMPLE=30 KNN=no V=1
  [[ $output != *gamestats* && ! -e out/plots/knn.svg && ! -e out/plots/game-map.svg ]]
  shows "<h4>my run</h4>"
  lacks "mean error"
  same "$(gamecat out/sets/online/sample.jsonl.zst | wc -l)" 30
}

@test "ten rated games to learn from are enough for the rating model, and nine are not" {
  gamecat "$TESTDATA/sample.pgn" > all.jsonl
  gamefilter --split test --limit 1 all.jsonl | tee nine.jsonl > ten.jsonl
  gamefilter --split train --limit 9 all.jsonl >> nine.jsonl
  gamefilter --split train --limit 10 all.jsonl >> ten.jsonl
  report -s 'GAMES=nine.jsonl ten.jsonl' out/sets/{nine,ten}/knn.tsv
  same "$(grep -c $'mae\tmodel' out/sets/{nine,ten}/knn.tsv | cut -d : -f 2 | xargs)" "0 1"
}

@test "files are named, joined by name, and told apart by their folders" {
  mkdir a b
  touch a/games.pgn b/games.pgn 'x{1,2}!.pgn' ./-dash.pgn
  echo '1. e4 *' | tee one.txt > two.txt
  report -s KNN=no MAPS=no 'GAMES=*/games.pgn both=*.txt x*.pgn both=one.txt ./-dash.pgn'
  same "$(datasets)" "a/games.pgn b/games.pgn both x{1,2}! -dash"
  shows '<td>0</td><td>0</td><td>2</td><td>0</td><td>0</td>'
  report -s KNN=no MAPS=no GAMES=both=one.txt
  shows '<th scope="row">Games</th><td>1</td>'
}

@test "bad settings and input stop it, with no page" {
  refused() {
    run -2 report "${@:2}"
    says "$1"
  }
  echo 'not chess' | tee notes.txt 'my games.pgn' > 'a;b.pgn'
  refused "GAMES is not set"
  refused "there is no file 'absent.pgn'" GAMES=name=absent.pgn
  refused "make cannot handle a path with ;" 'GAMES=a*.pgn'
  refused "make cannot handle a path with \`" "GAMES=\`touch\`=notes.txt"
  refused "cannot handle a path with spaces" 'GAMES=my*.pgn'
  refused "differ only in punctuation" 'GAMES=a.b=notes.txt a,b=notes.txt'
  refused "KNN must be one of: yes no; not 'maybe'" GAMES=notes.txt KNN=maybe
  refused "SAMPLE must be a whole number" GAMES=notes.txt SAMPLE=all
  [[ ! -e out ]]
  refused "gamestats: " GAMES=notes.txt
  [[ ! -e $PAGE ]]
}
