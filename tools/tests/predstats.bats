#!/usr/bin/env bats

load common

# table ROW...: a table whose fields are given with commas.
table() { printf '%s\n' "$@" | tr , '\t'; }

# figure GROUP METRIC PREDICTOR: the value and n of that row of scores.tsv.
figure() {
  awk -F '\t' -v key="$*" '$2 " " $3 " " $4 == key { print $5, $8 }' scores.tsv
}

ratings() {
  table id,side,opponent,actual,predicted a,white,1500,1500,1550 b,white,1400,1700,1600 \
    c,white,,1000,1300 d,white,1500,,1500
}

MOVES=id,ply,rating,clock,legal,played,choice,rank,ranked,probability,unmasked,unmasked_legal

moves() {
  table $MOVES a,1,1510,,20,e2e4,e2e4,1,20,0.5,e2e4,1 a,11,1510,29.9,10,a2a3,h2h3,3,10,0.25,a1a8,0 \
    b,11,1900,30,2,a2a3,h2h3,2,2,0.125,h2h3,1 b,101,,,5,a2a3,h2h3,4,5,0.125,h2h3,1
}

@test "intervals of ratings are scored by how many they cover" {
  table actual,predicted,low,high 1500,1400,1300,1500 1501,1400,1300,1500 1299,1400,1300,1500 1,2,, |
    predstats -o scores.tsv
  same "$(figure all coverage model)" "0.3333 3"
}

@test "ratings are scored beside the opponent's rating and the best constant" {
  run -0 --separate-stderr predstats -o scores.tsv <(ratings)
  says "rows left out for lack of a prediction or a true value: 1"
  expected=$(table by,group,metric,predictor,value,low,high,n)
  same "$(head -n 1 scores.tsv)" "$expected"
  same "$(figure all mae model)" "150.0 3"
  same "$(figure all median model)" "100.0 3"
  same "$(figure all rmse model)" "184.8 3"
  same "$(figure all within_50 model)" "0.3333 3"
  same "$(figure all within_100 model)" "0.6667 3"
  same "$(figure all within_200 opponent)" "0.5000 2"
  same "$(figure all mae constant)" "233.3 3"
}

@test "the two sides of a game count as one observation" {
  table id,side,actual,predicted a,white,0,10 a,black,0,10 b,white,0,12 b,black,0,12 | predstats > scores.tsv
  expected=$(table all,all,mae,model,11.0,0.0,23.7,4)
  same "$(sed -n 2p scores.tsv)" "$expected"
}

@test "values are scored beside the material count" {
  table id,ply,actual,predicted,material a,1,0.5,0.25,0 a,2,-1,-0.25,1 | predstats > scores.tsv
  same "$(figure all mae model)" "0.5000 2"
  same "$(figure all rmse model)" "0.5590 2"
  same "$(figure all mae material)" "1.2500 2"
}

@test "moves are scored in all, by rating and by ply, beside a random move" {
  moves | predstats > scores.tsv
  same "$(figure all top1 model)" "0.2500 4"
  same "$(figure all top3 model)" "0.7500 4"
  same "$(figure all log_loss model)" "1.5596 4"
  same "$(figure all legal_rate model)" "0.7500 4"
  same "$(figure all top1 random)" "0.2125 4"
  same "$(figure all top3 random)" "0.5125 4"
  same "$(figure all log_loss random)" "1.9002 4"
  same "$(figure 1400-1599 top1 model)" "0.5000 2"
  same "$(figure 11-20 top3 model)" "1.0000 2"
  same "$(figure 101+ top3 model)" "0.0000 1"
  moves | predstats --rating-band 100 > scores.tsv
  same "$(figure 1500-1599 top1 model)" "0.5000 2"
}

@test "--from-ply and --min-clock leave moves out, but not those without a clock" {
  moves | predstats --from-ply 11 --min-clock 30 > scores.tsv
  same "$(figure all top3 model)" "0.5000 2"
  run -2 predstats --from-ply 11 <(ratings)
  says "are for moves predicted in games"
}

@test "an engine that names one move has no top three and no log loss" {
  table $MOVES a,1,,,20,e2e4,e2e4,1,1,,, a,2,,,20,e7e5,c7c5,,1,,, a,3,,,1,e1e2,e1e2,1,1,,, |
    predstats > scores.tsv
  same "$(cut -f 3 scores.tsv | uniq | xargs)" "metric top1"
  same "$(figure all top1 model)" "0.6667 3"
}

@test "a puzzle is solved only if its whole line is" {
  table $MOVES,accepted a,2,900,,10,x,x,1,1,,,,1 a,4,900,,10,x,y,1,1,,,,2 \
    b,2,2100,,10,x,y,,1,,,,1 b,4,2100,,10,x,x,1,1,,,,1 | predstats > scores.tsv
  same "$(figure all solved model)" "0.5000 2"
  same "$(figure all solved random)" "0.0150 2"
  same "$(figure 800-999 solved model)" "1.0000 1"
  same "$(figure all top1 model)" "0.7500 4"
}

@test "two models are compared pair by pair" {
  table id,actual,predicted a,0,100 b,0,500 c,0,900 > ours.tsv
  table id,actual,predicted a,0,110 b,0,511 c,0,912 > theirs.tsv
  predstats ours.tsv --against theirs.tsv > scores.tsv
  same "$(figure all mae other)" "511.0 3"
  grep -qx "$(table all,all,mae,difference,-11.0,-13.5,-8.5,3)" scores.tsv

  run -1 predstats ours.tsv --against <(sed 2d theirs.tsv)
  says "has no row to pair with ours.tsv:2"
  run -1 predstats ours.tsv --against <(sed 2s/0/1/ theirs.tsv)
  says "actual is not as at ours.tsv:2"
  run -1 predstats ours.tsv --against <(sed 4d theirs.tsv)
  says "has no row to pair with ours.tsv:4"
  run -1 predstats <(sed 4d ours.tsv) --against theirs.tsv
  says "theirs.tsv:4: this row has none to pair with"
}

@test "tables may be joined, compressed or given one by one" {
  moves > a.tsv
  expected=$(predstats a.tsv /dev/null a.tsv)
  same "$(cat a.tsv a.tsv | zstd | predstats)" "$expected"
  run -1 predstats a.tsv <(ratings)
  says "holds another kind of prediction"
}

@test "bad input is named, and leaves no file" {
  run -1 predstats -o scores.tsv < /dev/null
  says "there is no prediction to score"
  run -1 predstats -o scores.tsv <<< '[Event "?"]'
  says "stdin: holds no predictions; pipe games through knnpredict"
  run -1 predstats -o scores.tsv < <(ratings | sed 3s/1700/high/)
  says "stdin:3: actual is"
  run -1 predstats -o scores.tsv < <(ratings | head -c 50)
  says "stdin:2: the header has 5 fields"
  run -1 predstats -o scores.tsv < <(moves | sed 2s/0.5/1.5/)
  says "stdin:2: probability is"
  run -1 predstats -o scores.tsv < <(moves | zstd | head -c -5)
  [[ ! -e scores.tsv ]]
}

@test "a foreign table needs only played and choice, and a missing column is named" {
  run -0 predstats -o scores.tsv <(table played,choice e4,e4 d4,Nf3)
  says "lacks the column id"
  same "$(cut -f 3-7 scores.tsv | tail -n +2 | xargs)" "top1 model 0.5000"
  run -1 predstats <(table id,played,move a,e4,e4)
  says "lacks the column choice"
  table id,ply,played,choice,rank a,1.0,e4,d4,3.0 | predstats > scores.tsv
  same "$(figure all top3 model)" "1.0000 1"
}

@test "a filter is never ignored, nor are two models pooled, in silence" {
  table id,played,choice a,e4,e4 > bare.tsv
  run -1 predstats --from-ply 11 bare.tsv
  says "--from-ply needs the column ply"
  run -1 predstats --min-clock 30 bare.tsv
  says "--min-clock needs the column clock"
  run -0 predstats <(moves) <(moves)
  says "rows that repeat the id and ply of another, and are pooled with it: 4"
  run -1 predstats <(moves) <(moves | sed 2s/0.5/0.4/)
  says "to compare models, give NAME=FILE for each"
  predstats <(table id,actual,predicted 1,1500,1400 2,900,950) <(table id,actual,predicted 1,1500,1700 2,1800,1800) -o scores.tsv
  same "$(figure all mae model)" "87.5 4"
}

@test "named tables are compared pair by pair, with their rows in any order" {
  table id,ply,played,choice g,1,x,x g,2,x,x h,1,x,x h,2,x,y > a.tsv
  table id,ply,played,choice h,2,x,x g,2,x,y h,1,x,y g,1,x,x > b.tsv
  table id,ply,played,choice g,1,x,y h,1,x,y g,2,x,y h,2,x,y > c.tsv
  predstats a=a.tsv b=b.tsv c=c.tsv > scores.tsv
  same "$(grep ^all scores.tsv | cut -f 4,5 | xargs)" \
    "a 0.7500 b 0.5000 c 0.0000 a minus b 0.2500 a minus c 0.7500 b minus c 0.5000"
  cp a.tsv lr=3.tsv
  predstats a.tsv -o scores.tsv
  predstats lr=3.tsv | cmp - scores.tsv
}

@test "the order of the rows changes no interval" {
  gamefilter --limit 6 "$TESTDATA/sample.pgn" | movepredict --engine greedy > moves.tsv
  predstats moves.tsv -o scores.tsv
  { head -n 1 moves.tsv; tail -n +2 moves.tsv | sort -k 2,2n; } | predstats | cmp - scores.tsv
}

@test "an id of ? is none, and the repeats of one id are paired in their order" {
  rows() { table id,ply,played,choice; seq 0 299 | awk -v OFS='\t' -v id="$1" -v n="$2" '{ print id, $1 % 3 + 1, $1, $1 + ($1 % n == 0) }'; }
  rows '' 4 | predstats -o expected.tsv
  rows '?' 4 | predstats | cmp - expected.tsv
  predstats a=<(rows x 4) b=<(rows x 2) -o scores.tsv
  same "$(grep ^all scores.tsv | cut -f 4-8 | xargs)" 'a 0.7500 300 b 0.5000 300 a minus b 0.2500 300'
}

@test "--times gives the correlation of the moves that have both times" {
  table id,ply,spent,predicted_spent a,1,1,2 b,1,2,1 a,2,3,4 c,1,4,3 c,2,,9 d,1,9, > times.tsv
  same "$(predstats --times times.tsv | cut -f 1-3 | xargs)" 'games moves correlation 3 4 0.600'
  same "$(predstats --times < /dev/null | tail -n 1)" $'0\t0\t\t\t'
  run -1 predstats --times <(moves)
  says 'movepredict --send-clocks'
}

@test "two games that happen to agree give no narrow interval" {
  { table id,ply,played,choice; seq 101 | awk -v OFS='\t' '{ print ($1 > 50), $1, 1, $1 % 2 }'; } | predstats > scores.tsv
  awk '$1 == "all" { wide = $7 - $6 > 0.7 } END { exit !wide }' scores.tsv
  table id,actual,predicted a,0,10 b,5,15 | predstats > scores.tsv
  same "$(awk -F '\t' '$3 == "mae" && $4 == "model" { print $5 "," $6 "," $7 }' scores.tsv)" 10.0,,
}
