#!/usr/bin/env bats
# The pipelines under cron: they keep their inputs, notice changes, and publish nothing that is not whole.

load common

games() {
  selfplay -q --engine greedy --opponent random --max-plies 40 --games "$@"
}

pipeline() {
  make -s -f "$ROOT/pipelines/$1.mk" BIN="$PLYPIPE_BUILD/bin" "${@:2}"
}

@test "an input that the pipeline would overwrite is refused" {
  mkdir out && games 4 -o original
  for pair in persona:games.jsonl.zst knn:train.jsonl.zst convert:shard-0001.jsonl.zst gpt:test.jsonl.zst \
    human:more.jsonl.zst value:selfplay-1.jsonl.zst reinforce:start.jsonl.zst demo:games.jsonl.zst report:report.html; do
    ln -s ../original "out/${pair#*:}"
    run -2 pipeline "${pair%:*}" GAMES=original OUT=out PLAYER=me
    says 'would overwrite its input'
    rm "out/${pair#*:}"
  done
  cp original out/mine.jsonl
  pipeline convert GAMES=out/mine.jsonl OUT=out SHARDS=1
}

@test "no recipe redirects or copies straight into its target" {
  run -1 grep -rnE --include='*.mk' --exclude=common.mk --exclude-dir=setup '(> |tee |cp [^;]* )\$@($|[^.])' "$ROOT/pipelines"
}

@test "an input that is replaced by an older file outdates its results" {
  games 3 -o older && touch -d yesterday older && games 8 -o g.jsonl
  both() {
    pipeline convert GAMES=g.jsonl OUT=shards SHARDS=2
    pipeline report GAMES=g.jsonl OUT=report KNN=no MAPS=no report/sets/g/stats.tsv
  }
  both
  pipeline convert GAMES=g.jsonl OUT=shards SHARDS=2 --question
  mv older g.jsonl
  both
  same "$(gamecat shards/shard-* | wc -l)" 3
  same "$(awk '$1 == "totals" && $3 == "games" { print $4 }' report/sets/g/stats.tsv)" 3
}

@test "results from before the ledger stay done" {
  games 8 -o g.jsonl
  pipeline knn GAMES=g.jsonl OUT=k k/train.jsonl.zst
  rm -r k/.settings
  pipeline knn GAMES=g.jsonl OUT=k k/train.jsonl.zst --question
}

@test "every training and every match into a file goes on where it was stopped" {
  games 4 -o g.jsonl
  for settings in demo gpt human 'persona BASE=human' 'persona BASE=gpt' reinforce 'value GENERATIONS=1' 'strength all ladder'; do
    # shellcheck disable=SC2086
    pipeline $settings -n GAMES=g.jsonl PLAYER=me DEMO_STEPS=value 2> /dev/null | sed -z 's/\\\n//g' >> commands || [[ $settings == demo ]]
  done
  grep -oE '\b((value|policy|gpt)fit|selfplay) [^|;]* -o [^|;]*' commands > long
  same "$(cut -d ' ' -f 1 long | sort -u | xargs)" 'gptfit policyfit selfplay valuefit'
  run -1 grep -v -e --resume-if-same long
}

@test "a count that is far too large is refused at once" {
  for setting in 'reinforce ROUNDS' 'value GENERATIONS' 'value PARTS' 'human PASSES'; do
    run -2 pipeline "${setting% *}" GAMES="$TESTDATA/sample.pgn" "${setting#* }=1000000000"
    says "${setting#* } must be a whole number from"
  done
}

@test "gpt.mk and value.mk do not test on a game that they learn from" {
  games 12 | gamescore -q --model value --nodes 1 -o all.jsonl
  gamefilter --limit 8 all.jsonl | gamecat --drop id -o learned.jsonl
  pipeline gpt GAMES=learned.jsonl TEST_GAMES=all.jsonl OUT=g g/test.jsonl.zst
  tail -n 4 all.jsonl > unseen.jsonl
  gamecat g/test.jsonl.zst | cmp - unseen.jsonl
  run -2 pipeline gpt GAMES=all.jsonl TEST_GAMES=learned.jsonl OUT=g
  says 'No game is left to test on'

  value=(value GAMES=learned.jsonl OUT=v PARTS=0 DROP= FIT='--hidden 32 --steps 1 --test-share 0' network)
  pipeline "${value[@]}" TEST_GAMES=all.jsonl
  plies=$(pgn2tokens unseen.jsonl | wc -w)
  tested=$(awk '$1 == "all" && $3 == "mae" && $4 == "model" { print $8 }' v/errors.tsv)
  ((tested > 0 && tested <= plies))
  run -0 pipeline "${value[@]}" TEST_GAMES=learned.jsonl
  says 'There is no errors.tsv'
  [[ ! -e v/errors.tsv ]]
}

@test "a name stays text, and make -B keeps the token in a private config" {
  # shellcheck disable=SC2016
  name='$(shell touch ran) $100'
  games 4 | jq -c --arg name "$name" '.white = $name' > g.jsonl
  persona=(persona GAMES=g.jsonl PLAYER="$name" OUT=p FIT_OPTIONS='--steps 1 --batch 1')
  pipeline "${persona[@]}"
  sed -i s/TOKEN\"/secret\"/ p/config.yml
  pipeline "${persona[@]}" -B
  grep -q secret p/config.yml
  same "$(stat -c %a p/config.yml)" 600
  pipeline report GAMES=g.jsonl OUT=r KNN=no MAPS=no TITLE="$name"
  grep -qF "<title>$name" r/report.html
  [[ ! -e ran ]]
}

@test "a variable that is nearly one of ours gets a warning" {
  games 2 -o g.jsonl
  run -0 pipeline knn -n GAMES=g.jsonl SPLITBY=player seed=2 TSET_SHARE=0.1 MY_OWN=1 MINUTES=1
  says 'SPLITBY is not one of our variables; did you mean SPLIT_BY?'
  same "$(grep -c 'did you mean' <<< "$output")" 3
}

@test "pipelines take 5,000 files and an empty environment" {
  mkdir f
  selfplay -q --engine random --games 5000 --max-plies 12 | split -l 1 -a 5 -d - f/one-game-in-a-file-with-a-long-name-
  bare=(env -i "$(command -v make)" -s BIN="$PLYPIPE_BUILD/bin" 'GAMES=f/*' -f)
  "${bare[@]}" "$ROOT/pipelines/convert.mk" OUT=shards SHARDS=1
  same "$(gamecat shards/shard-* | wc -l)" 5000
  "${bare[@]}" "$ROOT/pipelines/report.mk" OUT=r r/sets/games/stats.tsv
  same "$(awk '$1 == "totals" && $3 == "games" { print $4 }' r/sets/games/stats.tsv)" 5000
  "${bare[@]}" "$ROOT/pipelines/knn.mk" OUT=k k/train.jsonl.zst
}

@test "synth.mk does not publish a set of forfeits" {
  # shellcheck disable=SC2016
  printf '%s\n' '#!/bin/sh' 'while read -r word _; do' \
    'case $word in uci) echo uciok;; isready) echo readyok;; go) echo bestmove 0000;; esac; done' > mute
  chmod +x mute
  pipeline synth OUT=sets GAMES=2 SHARDS=1 KEEP=1 ENGINE=greedy
  good=$(readlink sets/latest)
  run -2 pipeline synth OUT=sets GAMES=4 SHARDS=1 KEEP=1 ENGINE=./mute
  says 'are forfeits'
  [[ $(readlink sets/latest) == "$good" && -d sets/$good ]]
}

@test "value.mk stops when none of the games has evals" {
  games 4 -o g.jsonl
  run -2 pipeline value network GAMES=g.jsonl OUT=v
  says 'gamescore adds them'
}
