#!/usr/bin/env bats
# The steps by themselves; synth.bats tests them in their pipeline.

load common

@test "a set is planned, played, published and verified" {
  same "$(gameset begin --engine greedy --games 3 --shards 2 --seed 5 sets -- --max-plies 10)" 2
  run -1 gameset verify sets/unfinished
  says 'is not a finished set'
  play() { gameset play --shard "$1" sets/unfinished/manifest.json -- -o "sets/unfinished/shard-000$1.jsonl.zst"; }
  play 1
  run -1 gameset publish sets
  says 'holds 2 games, which is not as planned'
  play 2
  gameset publish sets
  gameset verify sets/latest
  (cd sets/latest && sha256sum --check --quiet SHA256SUMS)
  same "$(jq -c '.counts | [.games, .plies, .players.greedy]' sets/latest/manifest.json)" '[3,30,6]'
}

@test "the hash of a set's games never changes" {
  cp -r "$TESTDATA/release-1/set" old
  gameset begin-remake --store sets old
  cp old/shard-* sets/remade/
  gameset finish-remake --store sets old
  same "$(jq -r '.files[].games_hash' sets/remade/manifest.json | xargs)" '37cbcf2c966cd073 fcb82eebfdd18502'
}

@test "a damaged manifest and bad usage are named" {
  mkdir set
  for text in '' '{"kind":"plypipe set","version":1}' '{"kind":"plypipe set","version":2}' '[1]'; do
    echo "$text" > set/manifest.json
    run -1 gameset verify set
    says 'set/manifest.json: is not the manifest of a set'
  done
  run -2 gameset verify
  run -2 gameset verify set other
  run -2 gameset mend set
}
