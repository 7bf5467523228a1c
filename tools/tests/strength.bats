#!/usr/bin/env bats

load common

strength() {
  make -s -f "$ROOT/pipelines/strength.mk" BIN="$PLYPIPE_BUILD/bin" JOBS=1 MOVETIME=1 MATCH_GAMES=2 CLOCK_GAMES=2 \
    CLOCK=0.2+0.01 CLOCK_OPPONENT_NODES=100 BOOK=book.epd "$@"
}

@test "strength.mk plays its three matches and scores the puzzles, once" {
  needs stockfish glaurung
  echo '4r2k/6pp/7N/3Q4/8/8/6PP/6K1 w - -' > book.epd
  echo 'mate1,6k1/p4ppp/8/8/8/8/8/1R4K1 b - - 0 1,a7a6 b1b8,600,80,90,100,mateIn1,,' > puzzles.csv
  run -0 strength PUZZLES=puzzles.csv
  says 'against Glaurung'
  same "$(grep -c ': 2 games' <<< "$output")" 3
  same "$(awk '$1 == "all" && $3 == "solved" && $4 == "model" { print $5 + 0 }' runs/strength/puzzles.tsv)" 1
  run -0 strength PUZZLES=puzzles.csv -n
  [[ $output != *selfplay* && $output != *movepredict* ]]
}

@test "strength.mk names the input that it lacks" {
  run -2 strength
  says "BOOK: there is no file 'book.epd'"
  run -2 strength BOOK= puzzles
  says 'PUZZLES is not set'
}

@test "the ladder sets a policy against Stockfish at each rating" {
  needs stockfish
  run -0 make -f "$ROOT/pipelines/strength.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out MODEL=human LADDER='1350 1500' LADDER_GAMES=2 ladder
  same "$(cut -f 1,2 out/ladder.tsv | xargs)" 'match games ladder-1350 2 ladder-1500 2'
  same "$(gamecat out/ladder-1500.jsonl.zst | jq '.white_elo // .black_elo' | xargs)" '1500 1500'
}

@test "pipelines play and score an outside model, again when its script changes, and do not train it" {
  needs stockfish
  export PYTHONPATH=$ROOT/pipelines/python PYTHONDONTWRITEBYTECODE=1
  echo 'import numpy, plypipe; plypipe.serve(lambda batch: numpy.zeros((len(batch["board"]), 2112)))' > mine.py
  model="exec:$PYTHON3 mine.py \"it's\" 'two words'"
  strength BOOK= MODEL="$model" LADDER=1350 LADDER_GAMES=2 ladder stockfish
  same "$(cut -f 2 runs/strength/ladder.tsv | xargs)" 'games 2'
  grep ': 2 games' runs/strength/stockfish.txt

  gamefilter --limit 3 "$TESTDATA/sample.pgn" -o test.jsonl
  gpt=(make -s -f "$ROOT/pipelines/gpt.mk" BIN="$PLYPIPE_BUILD/bin" MODEL="$model" TEST_GAMES=test.jsonl MATCH_GAMES=2)
  run -0 "${gpt[@]}" -n
  [[ $output == *stockfish-0* && $output != *LegalMask* ]]
  "${gpt[@]}" OPPONENTS=random
  grep -q top1 runs/gpt/scores.tsv
  "${gpt[@]}" OPPONENTS=random --question
  echo '# changed' >> mine.py
  run -1 "${gpt[@]}" OPPONENTS=random --question

  run -2 make -f "$ROOT/pipelines/reinforce.mk" BIN="$PLYPIPE_BUILD/bin" MODEL="$model"
  says "MODEL is a model of the kind 'outside', and this pipeline takes: policy gpt"
}
