#!/usr/bin/env bats
# knnfit, knnpredict and pipelines/knn.mk.

load common

# game WHITE_ELO BLACK_ELO [MOVE [RESULT]]; a rating of - is unknown.
game() {
  printf '{"white_elo":%s,"black_elo":%s,"moves":"%s","result":"%s"}\n' "$1" "$2" "${3:-e2e4}" "${4:-1-0}" |
    sed 's/"[a-z]*_elo":-,//g'
}

# Asked about an opponent of 1500, three are nearer than the four that tie for the last two places.
training() {
  game 1000 1500
  game 1200 1501
  game 1400 1499
  game 1600 1503
  game 1600 1503
  game 2000 1497
  game 2800 1497
  game 900 1600
  game 3000 1500 d2d4
  game 100 1500 e2e4 0-1
}

many_games() {
  awk 'BEGIN { for (i = 1; i <= 3000; i++)
    printf "{\"id\":\"g%d\",\"white_elo\":%d,\"black_elo\":%d,\"moves\":\"e2e4\",\"result\":\"1-0\"}\n",
      i, 1000 + i % 900 + i * i % 97, 1000 + i % 900 }'
}

last_row() { tail -n 1 | tr '\t' '|'; }

# figures PREDICTOR: its mean, median and root mean square error in a table of predstats.
figures() { awk -v who="$1" '$4 == who && $3 !~ /within/ { print $5 }' | xargs; }

@test "neighbours are weighted by distance, and ties share the last places" {
  training | knnfit > model
  run -0 knnpredict --model model <(game 1234 1500)
  same "$output" $'id\tside\topponent\tactual\tpredicted\n1\twhite\t1500\t1234\t1320.00'
  same "$(game 1234 1500 | knnpredict --model model --explain | cut -f 6- | last_row)" \
    "e2e4|1-0|move+result|1500:1000*1 1499:1400*1 1501:1200*1 1497:2000*0.5 1497:2800*0.5 1503:1600*1"
}

@test "with too few such games it matches on the result, then on nothing" {
  training | knnfit -o model
  { game 1 1500 d2d4; game 1 1500 e2e4 0-1; game 1 1500 c2c4 '*'; } > games
  same "$(knnpredict --model model --explain games | cut -f 8 | xargs)" "matched result nothing nothing"
}

@test "a game without ratings still gets a prediction" {
  run -0 knnfit -o model <(training; game - 1500)
  says "games left out for lack of a rating: 1"
  same "$(game - 1500 | knnpredict --model model | last_row)" "1|white|1500||1320.00"
  same "$(game - - | knnpredict --model model | last_row)" "1|white|||1562.50"
}

@test "--side works when fitting and when predicting" {
  training | knnfit -k 1 -o white
  training | knnfit --k 1 --side black -o black
  game 900 1 > games
  same "$(knnpredict --model black games | last_row)" "1|black|900|1|1600.00"
  same "$(knnpredict --model white --side black games | last_row)" "1|black|900|1|1600.00"
  same "$(knnpredict --model black --side both games | cut -f 2 | xargs)" "side white black"
}

@test "neither the order of games nor the threads change a byte" {
  many_games > games
  knnfit --tune --threads 1 games -o one
  tac games | knnfit --tune --threads 3 -o other
  cmp one other
  knnpredict --model one --threads 1 games > one.tsv
  knnpredict --model one --threads 3 games | cmp - one.tsv
}

@test "--tune says what it chose, and keeps what is given" {
  run -0 knnfit --tune --k 30 -o model <(many_games)
  says "chose --k 30 --estimator me"
}

@test "a model of format version 1 opens, and is what knnfit still writes" {
  same "$(game - 1500 | knnpredict --model "$TESTDATA/knn-v1.safetensors" | last_row)" "1|white|1500||1320.00"
  training | knnfit | cmp - "$TESTDATA/knn-v1.safetensors"
}

@test "empty and bad input" {
  run -1 knnfit -o model < /dev/null
  says "no game has both players' ratings"
  run -1 knnfit -o model <(training | zstd | head -c -4)
  run -1 knnfit -o model --strict <(training; game 1 1 e2e5)
  run -2 knnfit -o model --k 0 <(training)
  [[ ! -e model ]]

  training | knnfit -o model
  same "$(knnpredict --model model < /dev/null | wc -l)" 1
  run -2 knnpredict < /dev/null
  says "--model is needed"
  head -c -1 model > cut-off
  training > games
  for bad in cut-off games missing; do
    run -1 knnpredict --model $bad games
    says "knnpredict: $bad: "
  done
}

@test "the pipeline splits, fits, predicts and scores, and redoes no more than it must" {
  many_games > games
  steps() {
    make -j4 -f "$ROOT/pipelines/knn.mk" "BIN=$PLYPIPE_BUILD/bin" GAMES=games OUT=out SPLIT_BY=id V=1 "$@" | grep -o '^[a-z]* ' | xargs
  }
  same "$(steps)" "gamefilter gamefilter knnfit knnpredict predstats"
  same "$(zstd -dc out/{train,test}.jsonl.zst | jq -r .id | sort -u | wc -l)" 3000
  expected=$(zstd -dc out/test.jsonl.zst | wc -l)
  same "$(awk 'NR == 2 { print $8 }' out/scores.tsv)" "$expected"
  same "$(steps TUNE=yes K=20)" "knnfit knnpredict predstats"
  make -q -f "$ROOT/pipelines/knn.mk" GAMES=games OUT=out SPLIT_BY=id TUNE=yes K=20
}

@test "the Kaggle table, with every fifth row held out, gives the known errors" {
  needs_real_data
  zstd -dc "$REAL_DATA/kaggle-games.csv.zst" |
    awk 'NR == 1 || (NR - 1) % 5 { print > "train.csv" } (NR - 1) % 5 == 0 { print > "test.csv" }'
  knnfit train.csv | knnpredict --model - test.csv | predstats > scores.tsv
  same "$(figures model < scores.tsv)" "164.1 122.8 223.8"
  same "$(figures opponent < scores.tsv)" "172.4 114.0 251.4"

  knnfit --tune train.csv | knnpredict --model - test.csv | predstats | figures model | awk '{ exit !($1 > 0 && $1 <= 156) }'
}
