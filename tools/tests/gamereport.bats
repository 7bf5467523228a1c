#!/usr/bin/env bats
load common
load report

STATS=$TESTDATA/report/stats-1.tsv

# table FILE ROW...: writes a table whose fields are given with spaces, and _ for an empty one.
table() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" | sed -E 's/ _/ /g' | tr ' ' '\t' > "$1"
}

# Writes each picture of the page to a file.
unpack_pictures() {
  local n=0 picture
  while read -r picture; do
    n=$((n + 1))
    base64 -d <<< "${picture#*,}" > "picture-$n.svg"
  done < <(grep -o 'base64,[^"]*' report.html)
}

@test "each plot has its sentence, and is saved as SVG, PNG and CSV" {
  run -0 gamereport --plots plots --title 'Five & no more' -o report.html "$STATS"
  same "$output" ""
  shows "<title>Five &amp; no more</title>"
  shows "The median rating is in 1500-1549, and at least nine in ten lie from 1400 to 2149. A rating is missing in 2 games."
  shows "Of 3 finished games with both ratings, 2 had a gap of 25 or more. In those the higher-rated player scores 100.0%, where Elo's formula expects 64.0%."
  shows "White scores 50.0% in 4 finished games, of which 50.0% are drawn."
  shows "The commonest is King's Pawn Game, with 66.7% of 3 games. White scores 50.0% with it."
  shows "1. d4 has a share of 33.3% at ratings of 1400-1599, and 100.0% at ratings of 2000-2199."
  shows "The mean length in plies is 4.5 in blitz (2 games), 11.0 in rapid (1 game)."
  shows "The games run from 2021 to 2022; 2022 has the most, 2."
  shows "Heron plays most often, in 3 games (75.0%), and scores 83.3%."
  lacks approximate
  same "$(grep -oE '(src|href)="[^"#]{5}' report.html | sort -u)" 'src="data:'

  same "$(tail -n +2 plots/index.tsv | wc -l) $(grep -c '<img' report.html)" "14 14"
  while IFS=$'\t' read -r name title _; do
    xmllint --noout "plots/$name.svg"
    grep -qF ">$title<" "plots/$name.svg"
    grep -qF '(%)' "plots/$name.svg"
    same "$(head -c 4 "plots/$name.png" | tail -c 3)$(tail -c 8 "plots/$name.png" | head -c 4)" PNGIEND
  done < <(tail -n +2 plots/index.tsv)
  grep -q ',games of the year,,2022,66.6667,,$' plots/years.csv
}

@test "datasets stand side by side on shared axes, and say what they lack" {
  gamestats -o bare.tsv <<< '1. e4 *'
  gamestats -o none.tsv.zst < /dev/null
  gamefilter --elo 2000: "$FIVE_GAMES" | gamestats | gamereport "five=$STATS" strong=- bare.tsv none.tsv.zst -o report.html
  same "$(grep -o '<h4>[^<]*' report.html | head -n 2 | cut -c 5- | xargs)" "five strong"
  shows '<p class="note">bare: These games have no ratings.</p>'
  for lacking in ratings "time controls" dates results "Opening or ECO tags"; do shows "These games have no $lacking."; done
  shows "These games name no players."
  shows "There are no games."
  lacks "nan%"
  unpack_pictures
  xmllint --noout picture-*.svg
  diff <(grep '<text' picture-1.svg) <(grep '<text' picture-2.svg)
  grep -q '>1400<' picture-2.svg
}

@test "names and tags stay text" {
  hostile_games | gamestats -o stats.tsv
  # shellcheck disable=SC2016
  gamereport --plots plots --title '</title><script>' '<b>`touch ran`=stats.tsv' "=$STATS" -o report.html
  [[ ! -e ran && ! -e plots/ran ]]
  lacks '<script'
  lacks '<b>'
  unpack_pictures
  xmllint --noout picture-*.svg plots/*.svg
  xmllint --xpath '//*[local-name() = "text"]//text()' plots/players.svg | sed 's/\xe2\x81\xa0//g' > words
  # shellcheck disable=SC2016
  for name in '&lt;script&gt;alert(1)' '"; system("touch ran"); "' "'; system('touch ran'); '" \
    '`touch ran` @x $(touch ran)' 'x_1^2 {/Symbol a} %s%n \U+41 \n' '&amp;#x0; ]]&gt; &amp;amp; &lt;!--'; do
    grep -F -- "$name" words
  done
  grep -qF ",\"'=cmd|\"\" /c calc\"\"!A0\"," plots/players.csv
}

@test "maps are coloured by piece and by opening" {
  table set/moves.tsv 'move x y' 'e4 0 0' 'exd5 0 1' 'Nf3 5 5' 'Nc6 5 6' 'O-O 9 9' '<elo> 3 3'
  table set/games.tsv 'game x y plies opening' '1 0 0 2 e4' '2 _ _ 0 _' '3 1 0 2 d4' '4 3 0 2 e4'
  cp "$STATS" set/stats.tsv
  gamereport set -o report.html
  shows "the nearest neighbour moves the same piece in 80.0% of cases; chance would give 20.0%."
  shows "A sample of 3 games. Among the coloured points, the nearest neighbour begins with the same two moves in 0.0%"
}

@test "thin bins of the rating gap are joined, and the map of random openings goes by the first move" {
  for gap in {1..18}; do
    echo "{\"white_elo\":$((1000 + 50 * gap)),\"black_elo\":1000,\"result\":\"$((gap > 1))-$((gap == 1))\",\"moves\":\"\"}"
  done | gamestats -o stats.tsv
  table games.tsv 'game x y plies opening' '1 '{1..3}' '{1..9}' 2 e4'
  awk -v OFS='\t' 'NR > 1 { $5 = $5 " " NR } 1' games.tsv | gamereport --plots plots a=stats.tsv a=- -o report.html
  same "$(grep 'as White' plots/gaps.csv | cut -d , -f 4,5 | head -n 2 | xargs)" "75,50 175,100"
  shows "begins with the same move in 100.0%"
}

@test "results are found by their first line, in sub-folders too" {
  table runs/a/deep/any.tsv 'step train_loss test_loss' '1 5 4' '2 3 _' '3 2 2.5' '4 1 2.75' '5 nan -nan'
  table runs/b/scores.tsv 'by group metric predictor value low high n' 'all all top1 model 0.4 0.3 0.5 200' \
    'all all top1 random 0.05 _ _ 200' 'rating 1400-1599 top1 model 0.35 0.3 0.4 199' 'rating 2400-2599 top1 model 1 _ _ 1'
  table runs/b/matches.tsv 'match games wins draws losses score elo elo_low elo_high' 'random 9 9 0 0 1 _ 90 _' \
    'greedy 9 4 1 4 0.5 0 -200 200' 'stockfish 9 0 0 9 0 _ _ -90'
  table runs/c/labels.tsv 'label wins draws losses score elo low high' 'mate 1 0 3 0.25 -190.85 -400 -10'
  table runs/c/rounds.tsv 'round games wins draws losses score elo elo_low elo_high promoted' '1 2 1 0 1 0.5 0 _ _ no'
  table runs/c/errors.tsv 'by group metric predictor value low high n' 'all all mae model 120 110 130 7' 'all all mae material 200 _ _ 7'
  table runs/c/puzzles.tsv 'by group metric predictor value low high n' 'all all solved model 0.5 0.4 0.6 80' \
    'all all solved difference -0.1 -0.2 0 80'
  table runs/c/other.tsv 'id actual predicted' 'a 1 2'
  cp "$TESTDATA/matchstats-report.txt" runs/glaurung.txt
  matchstats -o runs/sweep.txt <<< $'[White "a: 1"]\n[Black "b"]\n\n1. e4 1-0'
  gamestats "$FIVE_GAMES" -o runs/c/five.tsv
  knnfit -q "$FIVE_GAMES" | knnpredict -q --model - "$FIVE_GAMES" | predstats -q -o runs/scores.tsv
  touch runs/knn.safetensors runs/c/value.safetensors

  run -0 gamereport --results runs --plots plots -o report.html < /dev/null
  same "$output" ""
  same "$(tail -n +2 plots/index.tsv | cut -f 1,3 | xargs)" "losses a/deep/any accuracy b rating-errors The KNN \
value-errors The value network in c/ matches b matches c/labels matches c/rounds matches glaurung.txt matches sweep.txt"
  shows "The held-out loss is 2.75 at step 4, from 4 at step 1; its lowest was 2.5, at step 3. The last row of the log has no"
  shows "On 200 moves, the share right is 40.0% (30.0% to 50.0%) for the model, 5.0% for a random legal move."
  shows "On 80 puzzles, the share right is 50.0% (40.0% to 60.0%) for the model. There are no ratings to plot it by."
  shows "On 7 positions, the mean error is 120.0 (110.0 to 130.0) for the model, 200.0 for counting material."
  shows "from 0.0% against stockfish to 100.0% against random. Of 3 matches, 1 is clearly won, 1 clearly lost and 1 too close to tell."
  shows "The model scores 25.0% (9.1% to 48.6%) in 4 games: clearly the weaker side."
  shows "a: 1 scores 100.0% (2.5% to 100.0%) in 1 game: too close to tell"
  grep -qF ',round 1,50,,0,100' plots/matches.csv
  same "$(tail -n +2 plots/accuracy.csv)" "b,the model,1400-1599,1500,35,30,40"

  touch plots/mine.svg
  gamereport --plots plots -o report.html runs/b/scores.tsv
  same "$(cd plots && echo *)" "accuracy.csv accuracy.png accuracy.svg index.tsv mine.svg"
}

@test "a faulty file is an error if it is named, and a warning if it is found" {
  table runs/loss.tsv 'step train_loss test_loss' '1 5 4' '2 3'
  head -n 4 "$TESTDATA/matchstats-report.txt" > runs/match.txt
  run -1 gamereport runs/loss.tsv
  says "runs/loss.tsv:3: the header has 3 fields, and this row 2"
  gamestats < /dev/null > none.tsv
  run -0 gamereport none.tsv --results runs -o report.html
  says "runs/match.txt:4: the match's report ends before its Elo; left out"
  shows "Left out: runs/loss.tsv:3: the header"
  shows "There are no games and no results to show."
}

@test "the wrong input is refused by name, and leaves no page" {
  refused() {
    run -1 gamereport -o report.html "${@:2}"
    says "$1"
  }
  refused "pipe games through gamestats first" "$FIVE_GAMES"
  refused "stdin: is empty" < /dev/null
  gamestats --table years "$FIVE_GAMES" -o years
  refused "run gamestats without --table" years
  refused "a second set of tables begins" <(cat "$STATS" "$STATS")
  refused "'a' has such a table already" "a=$STATS" "a=$STATS"
  refused "item is 'x1400'" <(sed 's/\t1400\t/\tx1400\t/' "$STATS")
  refused "a map follows the tables of its games" <(printf 'move\tx\ty\n')
  refused "holds no table of gamestats" .
  refused "nowhere: cannot list" --results nowhere "$STATS"
  refused "absent.tsv: cannot open" absent.tsv
  [[ ! -e report.html ]]
}

@test "a missing or failing gnuplot is named" {
  run -1 env PATH=/nowhere "$(command -v gamereport)" "$STATS"
  says "gnuplot is not on PATH"
  mkdir bin
  printf '#!/bin/sh\necho no terminal >&2\nexit 1\n' > bin/gnuplot
  chmod +x bin/gnuplot
  run -1 env PATH="$PWD/bin:$PATH" gamereport "$STATS"
  says "gnuplot failed: 'no terminal'"
}

@test "the best-known moves are labelled on the map, unless they would cover each other" {
  table set/moves.tsv 'move x y' 'd4 0 0' 'e4 0 0.01' 'Nf3 5 5' 'Rab1 9 9'
  cp "$STATS" set/stats.tsv
  gamereport set --plots plots -o report.html
  same "$(grep -oE '>(d4|e4|Nf3|Rab1)<' plots/move-map.svg | uniq | xargs)" '>e4< >Nf3<'
}

@test "length is plotted against the time control itself" {
  printf '{"time_control":"%s","moves":"%s"}\n' 600+5 'e2e4 e7e5 g1f3' 600+5 e2e4 30+0 d2d4 '?' c2c4 |
    gamestats --table totals,time-controls -o stats.tsv
  same "$(grep ^time stats.tsv | cut -f 3,4,11 | xargs)" '600+5 2 2.00 30+0 1 1.00'
  gamereport stats.tsv -o report.html
  shows 'A game lasts 1.0 plies on average at 0.5+0, the fastest of these, and 2.0 at 10+5, the slowest.'
}

@test "the first game of a table of moves is shown on a board" {
  printf '[White "<b>"]\n[Black "Wren"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n1. d4 *\n' |
    gamemoves --columns fen,san,player,opponent,result -o game.tsv
  gamereport game.tsv -o report.html
  shows '<h3>&lt;b&gt; against Wren, 0-1</h3>'
  same "$(sed -n '/class="line"/ s/<[^>]*>//gp' report.html)" ' 1. f3 e5 2. g4 Qh4#'
  shows '<span title="h4" class=" marked">♛'
  run -1 gamereport <(sed s/g4/g5/ game.tsv)
  says "'g5' is not a legal move"
}
