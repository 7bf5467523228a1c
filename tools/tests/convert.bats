#!/usr/bin/env bats
load common

convert() {
  [[ -f dump.pgn.zst ]] || selfplay --engine greedy --games 30 --to pgn -o dump.pgn.zst
  make -f "$ROOT/pipelines/convert.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out GAMES=dump.pgn.zst SHARDS=3 "$@"
}

@test "the shards together hold every game once" {
  run -0 convert
  same "$output" 'making out/SHA256SUMS'
  expected=$(gamecat dump.pgn.zst | sort)
  same "$(gamecat out/shard-* | sort)" "$expected"
  (cd out && sha256sum --check --quiet SHA256SUMS)
}

@test "any filter and converter may be named, and other settings replace the shards" {
  convert
  convert SHARDS=2 FILTER='--result 1/2-1/2' CONVERT='pgn2tokens --notation san' SUFFIX=txt
  same "$(cd out && echo shard*)" 'shard-0001.txt shard-0002.txt'
  expected=$(gamefilter --result 1/2-1/2 dump.pgn.zst | pgn2tokens --notation san | sort)
  same "$(sort out/shard*)" "$expected"
}

@test "only a missing shard is made again, and all of them for a new input" {
  convert
  touch -d 2020-01-01 out/shard-*
  rm out/shard-0002.jsonl.zst
  convert
  same "$(find out -name 'shard-*' -newermt 2021-01-01)" out/shard-0002.jsonl.zst
  selfplay --engine greedy --games 4 -o dump.pgn.zst
  convert
  same "$(gamecat out/shard-* | wc -l)" 4
}

@test "what needs all games in one pipe gives that result, or is refused" {
  selfplay --engine greedy --games 20 -o once.jsonl
  jq -c '.id = "x" + .id' once.jsonl | cat once.jsonl - > twice.jsonl
  convert GAMES=twice.jsonl FILTER=--dedupe-moves
  expected=$(jq -r .id once.jsonl | sort)
  same "$(gamecat out/shard-* | jq -r .id | sort)" "$expected"

  for setting in 'CONVERT=gamefilter --limit=5' 'CONVERT=pos2tensor --dedupe' 'CONVERT=gamecat|gamestats'; do
    run -2 convert "$setting"
    says 'needs all the games in one pipe'
  done
  convert GAMES=twice.jsonl FILTER='--shuffle --limit 5'
  expected=$(gamefilter --shuffle --limit 5 twice.jsonl | jq -r .id | sort)
  same "$(gamecat out/shard-* | jq -r .id | sort)" "$expected"
  convert CONVERT=gamestats SUFFIX=tsv SHARDS=1

  convert GAMES=once.jsonl CONVERT=gamemoves SUFFIX=tsv
  gamecat --drop id once.jsonl -o unnamed.jsonl
  run -2 convert GAMES=unnamed.jsonl CONVERT=gamemoves SUFFIX=tsv RETRIES=0
  says 'Some games have no id'
}

@test "a cut-off dump yields no shard that could pass for whole" {
  selfplay --engine greedy --games 30 | gzip | head -c -100 > dump.pgn.zst
  run -2 convert RETRIES=0
  says 'still missing'
  same "$(ls out)" ''
}

@test "shards that it did not make are left alone" {
  mkdir out
  touch out/shard-mine
  run -2 convert
  says 'did not make'
  [[ -e out/shard-mine ]]
}
