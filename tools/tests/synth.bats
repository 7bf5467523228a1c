#!/usr/bin/env bats
load common
load engines

# As cron runs it: with next to no environment.
synth() {
  env -i PATH=/usr/bin:/bin make -f "$ROOT/pipelines/synth.mk" BIN="$PLYPIPE_BUILD/bin" OUT=sets \
    ENGINE="$PLYPIPE_BUILD/fixtures/fake_engine" GAMES=6 SHARDS=2 JOBS=2 OPTIONS='--max-plies 20' "$@"
}

dated_sets() {
  find sets -maxdepth 1 -name '2*Z' | sort
}

# An engine that takes whatever arguments the file `mood` holds when it starts.
moody_engine() {
  # shellcheck disable=SC2016
  printf '#!/bin/sh\nexec %s $(cat mood)\n' "$PLYPIPE_BUILD/fixtures/fake_engine" > moody
  chmod +x moody
  echo "$1" > mood
}

@test "Stockfish makes a set in silence, with a manifest that describes it" {
  needs stockfish
  run -0 synth ENGINE=stockfish NODES=50 GAMES=3 JOBS=1
  same "$output" ''
  same "$(cd sets/latest && echo *)" 'SHA256SUMS manifest.json shard-0001.jsonl.zst shard-0002.jsonl.zst'
  plies=$(pgn2tokens sets/latest/shard-* | wc -w)
  same "$(jq -c '.counts | [.games, .plies, .duplicates]' sets/latest/manifest.json)" "[3,$plies,0]"
  expected="$(sha256sum < "$(command -v stockfish)")"
  same "$(jq -r .engine.sha256 sets/latest/manifest.json)  -" "$expected"
  seed=$(jq -r .seed sets/latest/manifest.json)
  grep -q "starting seed $seed" sets/synth.log
  selfplay --games 3 --nodes 50 --max-plies 20 --seed "$seed" --shard 2/2 | cmp - <(zstd -dc sets/latest/shard-0002*)
}

@test "each run has a fresh seed, and only the last sets are kept" {
  mkdir -p sets/2020-notes
  for _ in 1 2 3; do synth KEEP=2; done
  same "$(dated_sets | wc -l) $(grep -o 'starting seed.*' sets/synth.log | sort -u | wc -l)" '2 3'
  [[ sets/latest -ef $(dated_sets | tail -n 1) && -d sets/2020-notes ]]
}

@test "duplicates are counted" {
  synth OPTIONS='--random-plies 0 --max-plies 9'
  same "$(jq .counts.duplicates sets/latest/manifest.json)" 5
}

@test "verify finds a changed, a missing and an extra shard, and a wrong count" {
  synth
  run -0 synth verify
  same "$output" ''
  for damage in 'echo >> shard-0001.jsonl.zst' 'rm shard-0002.jsonl.zst' 'touch shard-0003.jsonl.zst' \
    'sed -i "s/\"games\": 6/\"games\": 7/" manifest.json' 'sed -i "s/hash\": \"/&0/" manifest.json'; do
    rm -rf copy
    cp -rL sets/latest copy
    (cd copy && eval "$damage")
    run -2 synth verify SET=copy
    says 'differ from the manifest'
  done
  run -2 synth verify SET=nowhere
}

@test "a manifest alone makes the set again, unless the engine is another" {
  moody_engine cp=1
  synth ENGINE=./moody OPTIONS="--max-plies 20 --option 'Style=Very Wild'"
  mkdir lost
  cp sets/latest/manifest.json lost/
  synth remake SET=lost GAMES=1
  diff -r sets/remade sets/latest
  echo cp=2 > mood
  run -2 synth remake
  says 'differs from'
  echo '# changed' >> moody
  run -2 synth remake RETRIES=0
  says 'has another engine'
}

@test "a set without hashes of its games is compared with its shards, whatever their bytes" {
  moody_engine cp=1
  synth ENGINE=./moody SHARDS=1
  mkdir old
  zstd -dc sets/latest/shard-* | zstd -19 --no-check > old/shard-0001.jsonl.zst
  sum=$(sha256sum < old/shard-0001.jsonl.zst)
  jq --arg sum "${sum%% *}" '.files[0] |= {name, sha256: $sum} | .settings[0] = "version=0.0.1"' sets/latest/manifest.json > old/manifest.json
  synth verify remake SET=old
  gameset verify sets/remade
  echo cp=2 > mood
  run -2 synth remake SET=old
  says 'differs from old in the games of shard-0001'
  rm old/shard-*
  run -2 synth remake SET=old
  says 'has neither its shards nor hashes'
}

@test "a run out of budget leaves the last set alone, and the next ends in the unbroken bytes" {
  moody_engine ''
  synth ENGINE=./moody KEEP=1
  good=$(dated_sets)
  echo fault=hang > mood
  run -2 synth ENGINE=./moody KEEP=1 BUDGET=0.5
  says 'the budget of 0.5 ran out'
  eventually no_engine_left
  same "$(dated_sets)" "$good"
  synth verify

  seed=$(jq -r .seed sets/unfinished/manifest.json)
  run -2 synth ENGINE=./moody OPTIONS=--typo
  echo > mood
  synth ENGINE=./moody KEEP=1
  grep -q "resuming seed $seed" sets/synth.log
  synth ENGINE=./moody OUT=unbroken SEED="$seed"
  cmp sets/latest/SHA256SUMS unbroken/latest/SHA256SUMS
  [[ ! -e $good && ! -e sets/unfinished ]]
}

@test "a second run is locked out, and a killed shard is tried again" {
  moody_engine 'fault=hang log=log'
  synth ENGINE=./moody 3>&- &
  eventually grep -qs ^go log
  run -2 synth
  says 'another run is at work'
  echo > mood
  kill -KILL "$(processes_here -x selfplay)"
  wait $!
  grep -q 'trying again: 1 2' sets/synth.log
  synth verify
}

@test "a broken engine fails loudly, and other settings start afresh beside what was played" {
  moody_engine fault=exit
  run -2 synth ENGINE=./moody RETRIES=0
  says 'exited with status 3'
  same "$(dated_sets)" ''
  echo 'a shard that was played' > sets/unfinished/shard-0002.jsonl.zst
  synth
  grep -q 'so the unfinished set is now sets/abandoned-' sets/synth.log
  grep -q played sets/abandoned-*/shard-0002.jsonl.zst
}

@test "GNU parallel gives the same bytes, and passes on what a failing worker said" {
  synth SEED=4 OUT=plain
  synth SEED=4 HOSTS=:
  cmp plain/latest/SHA256SUMS sets/latest/SHA256SUMS
  run -2 synth HOSTS=: ENGINE=false SHARDS=1 RETRIES=0
  says 'false: exited with status 1'
}

@test "bad settings are refused by name" {
  for setting in KEEP=0 GAMES=many SHARDS=0 BUDGET=soon RETRIES=x SLURM=maybe; do
    run -2 synth "$setting"
    says "${setting%=*} must be"
  done
}

@test "the crontab example runs" {
  export SYNTH=$ROOT/pipelines/synth.mk SETS=sets BIN=$PLYPIPE_BUILD/bin
  while read -r _ _ _ _ _ command; do
    sh -c "$command GAMES=2 SHARDS=1 ENGINE=random"
  done < <(grep '^[0-9]' "$ROOT/pipelines/synth/crontab.example")
  [[ -f sets/latest/manifest.json ]]
}
