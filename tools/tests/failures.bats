#!/usr/bin/env bats
# A failure travels down the pipe, and a cut is never taken for an end.

load common

games() {
  selfplay -q --engine greedy --opponent random --max-plies 60 --games "$@"
}

@test "a tool that fails makes the next one fail and keep its old output" {
  games 20 -o g.jsonl
  for first in 'gamefilter typo.zst' 'gamefilter --no-such-option' 'gamecat g.jsonl typo.zst'; do
    for last in gamecat 'pgn2tokens --format u16' pos2tensor gamestats matchstats knnfit; do
      echo old > out
      run -1 bash -c "$first | $last -o out"
      says 'the tool that wrote it failed'
      same "$(< out)" old
    done
  done
}

@test "no trainer writes a model after a failure further up" {
  games 300 | zstd | head -c -200 > cut.zst
  run -1 bash -c 'gamefilter cut.zst | pos2tensor | valuefit --hidden 32 --steps 1 -o model'
  run -1 bash -c 'gamefilter cut.zst | policyfit --width 32 --layers 0 --steps 1 -o model'
  for format in text u16; do
    run -1 bash -c "pgn2tokens --format $format cut.zst | gptfit --layers 1 --width 32 --steps 1 -o model"
    run -1 bash -c "pgn2tokens --format $format typo | movevec -o model"
    says 'cut off'
  done
  [[ ! -e model ]]
}

@test "other readers pass over the mark, and it survives cat and compression" {
  games 5 | gamecat -o g.jsonl
  gamecat g.jsonl typo | cat > marked || true
  jq -c . marked | cmp - g.jsonl
  same "$(wc -l < marked)" 5
  zstd -q marked
  run -1 gamecat marked.zst
  run -1 bash -c 'cat marked g.jsonl | gamecat'
  gamecat -q --allow-truncated marked | cmp - g.jsonl
}

@test "a tool that is killed leaves the mark too" {
  mkfifo in between
  gamecat in > between &
  killed=$!
  gamecat between -o out &
  last=$!
  exec 5> in
  games 5 >&5
  kill -KILL "$killed"
  exec 5>&-
  status=0 && wait "$last" || status=$?
  same "$status" 1
  [[ ! -e out ]]
}

@test "the mark reaches named pipes and descriptors, of side outputs too" {
  games 5 -o g.jsonl
  mkfifo pipe
  for writer in 'gamecat g.jsonl typo -o pipe' 'gamecat --no-such-option --output=pipe' 'valuefit typo -o pipe' \
    'gamecat g.jsonl typo -o /dev/fd/7 7> pipe' 'gamecat g.jsonl typo --rejects pipe' \
    'gamecat g.jsonl typo -o other --rejects - > pipe' 'gamefilter g.jsonl typo --split test,train -o {}'; do
    ln -sf pipe train
    echo old > out
    bash -c "$writer" > /dev/null 2>&1 3>&- &
    run -1 timeout 60 gamecat pipe -o out
    says 'the tool that wrote it failed'
    same "$(< out)" old
    wait $! || true
  done
  gamecat g.jsonl -o pipe 3>&- &
  cat pipe > whole
  gamecat g.jsonl | cmp - whole
  pgn2tokens --format u16 typo -o pipe 2> /dev/null 3>&- &
  same "$(wc -c < pipe)" 1
}

@test "half a record at the end is a cut in every format" {
  for format in jsonl pgn csv; do
    games 5 --to "$format" | head -c -60 > short
    run -1 gamecat short -o out
    says 'cut off in its last game'
    same "$(gamecat -q --allow-truncated short | wc -l)" 4
  done
  games 5 | pgn2tokens | head -c -2 > short
  run -1 movevec short
  says 'middle of a token'
  games 5 | pgn2tokens --format u16 > ids
  run -1 bash -c '{ head -c 50 ids; cat ids; } | movevec'
  says 'another game begins'
}

@test "a PGN game without a result is cut off only if the others have one" {
  ended=$'[White "a"]\n\n1. e4 e5 1-0\n\n' unended=$'[White "b"]\n\n1. d4 d5\n\n'
  run -1 gamecat <<< "$ended$unended"
  same "$(gamecat <<< "$ended$unended$unended" | wc -l)" 3
  same "$(gamecat <<< "$unended" | wc -l)" 1
  same "$(gamecat <<< "$ended"$'[White "c"]\n1. f3 e5 2. g4 Qh4#' | wc -l)" 2
  printf '[Result "1-0"]\n\n1. e4 e5 2. Nf3' > alone
  run -1 gamecat alone
}

@test "an array that is never closed is cut off" {
  { echo '[' && games 30 | sed 's/$/,/'; } > open.json
  run -1 gamecat open.json
  says 'end of its JSON array'
}

@test "one bad element of an array costs one game" {
  games 6 | jq -sc . > good.json
  gamecat good.json -o good.jsonl
  for bad in null 7 '"text"' '[1]' '{"id":"x,"moves":"e4"}' '{"id":"x","moves":"e4"' '{"id":"x","moves":e4}'; do
    for place in 2 6; do
      jq -c --argjson at "$place" '.[:$at] + ["BAD"] + .[$at:]' good.json | sed "s/\"BAD\"/$bad/" > bad.json
      echo "$bad at $place"
      gamecat -q bad.json | cmp - good.jsonl
    done
  done
}

@test "--limit does not hide a cut that came before it" {
  games 20 -o g.jsonl
  head -c -30 g.jsonl > short
  run -1 gamefilter --limit 25 short g.jsonl -o out
  gamefilter --limit 5 short g.jsonl -o out
}

@test "whichever stage of a chain fails, and wherever, the output is the old one or the whole new one" {
  RANDOM=13
  games 60 -o g.jsonl
  middles=(gamecat 'gamecat --to pgn' 'gamecat --to csv' 'gamefilter --plies 10:' 'gamefilter --dedupe --to pgn')
  ends=(gamecat gamestats gamemoves 'pgn2tokens --format u16' pos2tensor 'pgn2tokens | movevec --threads 1'
    'pgn2tokens --format u16 | movevec --threads 1' 'pos2tensor | valuepredict --model value')
  kept=0
  mkfifo started # Opening it waits for the victim, however long that takes to load.
  for _ in {1..40}; do
    stages=()
    for _ in $(seq $((RANDOM % 3 + 1))); do stages+=("${middles[RANDOM % ${#middles[@]}]}"); done
    end=${ends[RANDOM % ${#ends[@]}]} victim=$((RANDOM % ${#stages[@]})) before='cat g.jsonl' after=''
    for i in "${!stages[@]}"; do
      if ((i < victim)); then before+=" | ${stages[i]}"; elif ((i > victim)); then after+="${stages[i]} | "; fi
    done
    bash -c "$before | ${stages[victim]} | $after $end -o whole" 2> /dev/null
    bash -c "$before" > fed
    byte=$(((RANDOM * 32768 + RANDOM) % $(wc -c < fed)))
    # The victim meets a missing file, or is killed while it waits for more, after so many bytes.
    if ((RANDOM % 2)); then
      failing="head -c $byte fed | ${stages[victim]} - typo"
    else
      failing="{ : > started; head -c $byte fed; sleep 0.1; kill -KILL \$(< pid); }"
      failing+=" | { echo \$BASHPID > pid; exec ${stages[victim]} started -; }"
    fi
    echo old > out
    echo "$failing | $after $end -o out"
    bash -c "$failing | $after $end -o out" 2> /dev/null || true
    if [[ $(head -c 3 out | tr -d '\0') == old ]]; then kept=$((kept + 1)); else cmp out whole; fi
  done
  ((kept > 0))
}
