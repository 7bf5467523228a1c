#!/usr/bin/env bats
# The download pipeline, always against a server of our own on the loopback address.

load common

# month GAMES: so many games as PGN, with a tag that does not compress.
month() {
  awk -v games="$1" 'BEGIN {
    for (i = 1; i <= games; i++) {
      noise = ""
      for (j = 0; j < 20; j++) noise = noise int(rand() * 1e9)
      printf "[Event \"%s\"]\n[Result \"%s\"]\n\n1. e4 e5 %s\n\n", noise, i % 2 ? "1-0" : "0-1", i % 2 ? "1-0" : "0-1"
    }
  }'
}

# download BYTES VARIABLE=VALUE...: the server hangs up after BYTES of month.zst.
download() {
  no_proxy=127.0.0.1 serve_file month.zst lichess_db_standard_rated_2024-01.pgn.zst "$1" \
    make -f "$ROOT/pipelines/lichess.mk" "BIN=$PLYPIPE_BUILD/bin" 'MIRROR={}' OUT=out MONTH=2024-01 "${@:2}"
}

WHOLE=999999999

games() { zstd -dc out/games.jsonl.zst | wc -l; }

@test "stopping after LIMIT games is no error" {
  month 60000 | zstd -1 > month.zst
  run -0 download $WHOLE LIMIT=7
  [[ $output != *curl:* ]]
  same "$(games)" 7
  same "$(ls out)" games.jsonl.zst
  run -0 download $WHOLE LIMIT=9 'FILTER=--result 0-1'
  same "$(zstd -dc out/games.jsonl.zst | jq -r .result | uniq -c | xargs)" "9 0-1"
}

@test "a month with fewer games is kept whole" {
  month 30 | zstd > month.zst
  run -0 download $WHOLE LIMIT=100
  says "holds only 30 such games"
  same "$(games)" 30
  run -0 download $WHOLE LIMIT=all
  same "$(games)" 30
}

@test "a broken connection is an error unless LIMIT games had arrived" {
  month 30 | zstd > month.zst
  frame=$(stat -c %s month.zst)
  month 30 | zstd >> month.zst
  # At the end of a frame the stream looks whole, and only curl knows better.
  for bytes in 0 "$frame" $((frame + 50)); do
    run -2 download "$bytes" LIMIT=40
    says "curl: (18)"
    same "$(ls out)" ""
  done
  run -0 download "$frame" LIMIT=20
  same "$(games)" 20
}

@test "a download is not done twice, but an empty one is neither published nor taken for done" {
  offline_lichess
  fetch() { make -f "$ROOT/pipelines/lichess.mk" "BIN=$PLYPIPE_BUILD/bin" OUT=out MONTH=2024-01 "$@"; }
  fetch
  fetch -q
  zstd -q < /dev/null > out/games.jsonl.zst
  fetch
  same "$(games)" 60

  : > mirror/lichess_db_standard_rated_2024-02.pgn.zst
  for setting in MONTH=2024-02 MONTH=2024-02 'FILTER=--elo 3500:'; do
    run -2 fetch "$setting"
    says 'nothing was kept'
  done
  same "$(games)" 60
}

@test "a missing month and bad settings are errors" {
  month 3 | zstd > month.zst
  run -2 download $WHOLE MONTH=2024-02
  says 404
  run -2 download $WHOLE FILTER=--no-such-option
  says no-such-option
  same "$(ls out)" ""
  run -2 download $WHOLE MONTH=2024-13
  says "MONTH is '2024-13'"
  run -2 download $WHOLE LIMIT=0
  says "LIMIT must be a whole number from 1"
}
