#!/usr/bin/env bats
load common

gist() { jq -r '[.moves, .result, .white_elo, .black_elo] | @tsv'; }

# many_games COPIES: enough text for several chunks, with bad games in it.
many_games() {
  cat "$TESTDATA"/cases/{04,13,19,28,32,36}-*.pgn > seed.pgn
  for _ in $(seq "$1"); do echo seed.pgn; done | xargs cat
}

@test "every awkward case gives the games it should, from a file and from a pipe" {
  count=0
  for want in "$TESTDATA"/cases/*.want; do
    input=$(find "$TESTDATA/cases" -name "$(basename "$want" .want).*" ! -name '*.want*')
    gamecat --allow-truncated "$input" | gist | diff - "$want"
    gamecat --allow-truncated < <(cat "$input") | gist | diff - "$want"
    for list in evals clocks; do
      [[ ! -e $want-$list ]] || gamecat "$input" | jq -c ".$list" | diff - "$want-$list"
    done
    count=$((count + 1))
  done
  same "$count" 61
}

@test "bare CR line ends and multi-stream bzip2" {
  tr -d '\n' < "$TESTDATA/cases/04-crlf.pgn" | gamecat | gist | diff - "$TESTDATA/cases/04-crlf.want"
  tr '\n' '\r' < "$TESTDATA/cases/40-pandas-index.csv" | gamecat | gist | diff - "$TESTDATA/cases/40-pandas-index.want"
  same "$({ echo 'e4 e5' | bzip2; echo 'd4' | bzip2; } | gamecat | jq -r .moves | xargs)" 'e2e4 e7e5 d2d4'
}

@test "records of the first release come through unchanged, as do unknown keys" {
  gamecat "$TESTDATA/games/v1.jsonl" | cmp - "$TESTDATA/games/v1.jsonl"
  gamecat --drop keys --to csv "$TESTDATA/games/v1.jsonl" | sed -E 's/,(ply_notes)?,(user_keys)?$//' | cmp - "$TESTDATA/games/v1.csv"
  gamecat "$TESTDATA/games/v1.csv" | cmp - <(jq -c 'del(.note)' "$TESTDATA/games/v1.jsonl")
}

@test "PGN comes back from pgn-extract unchanged" {
  needs pgn-extract
  gamecat -q --allow-truncated "$TESTDATA"/cases/{03,13,14,15,30,32,36}-*.pgn "$TESTDATA"/cases/4[12]-*json > games.jsonl
  gamecat --to pgn games.jsonl > games.pgn
  pgn-extract -s --quiet games.pgn 2> complaints | gamecat | jq -cS . | sed 's/\\n/ /g' | diff - <(jq -cS . games.jsonl)
  same "$(cat complaints)" ''
}

@test "output, warnings and rejects are the same for any number of threads" {
  many_games 300 > games.pgn
  gamecat --threads 1 --rejects 1.bad games.pgn > 1.out 2> 1.err
  for threads in 2 7; do
    gamecat --threads "$threads" --rejects n.bad games.pgn > n.out 2> n.err
    cmp 1.out n.out
    cmp 1.err n.err
    cmp 1.bad n.bad
  done
  same "$(wc -l < 1.err)" 21
  same "$(tail -n 1 1.err)" 'gamecat: skipped 600 games in all: 600 illegal move'
  same "$(grep -c '^\[Event' 1.bad)" 600
}

@test "a bad game is named by file, line and number, also far into a file" {
  { yes '1. e4 e5 1-0' || true; } | head -n 50000 > games.txt
  echo '1. e4 e4 0-1' >> games.txt
  run -0 --separate-stderr gamecat games.txt -o games.jsonl
  says "gamecat: games.txt:50001: game 50001: illegal move 'e4' at Black's move 1; skipped"
  run -0 gamecat --quiet games.txt -o games.jsonl
  same "$output" ''
}

@test "--strict stops after the games before the bad one, and keeps an old output file" {
  printf 'e4\nKe2\nd4\n' > games.txt
  run -1 --separate-stderr gamecat --strict --rejects bad.txt games.txt
  drop_mark
  same "$output" '{"result":"*","moves":"e2e4"}'
  says 'games.txt:2: game 2: illegal move'
  [[ ! -e bad.txt ]]
  echo old > out.jsonl
  run -1 gamecat --strict games.txt -o out.jsonl
  same "$(cat out.jsonl*)" old
}

@test "rejected rows keep their header, so that they can be mended and read" {
  gamecat -q --rejects bad.csv "$TESTDATA/cases/38-kaggle-games.csv" > /dev/null
  same "$(sed 's/ Bg5 a6//' bad.csv | gamecat | jq -r .id)" zq3Lm0Xa
}

@test "a cut-off stream gives its whole games, then fails unless allowed" {
  many_games 100 > games.pgn
  gamecat -q games.pgn > all.jsonl
  for packer in zstd gzip 'bzip2 -1'; do
    $packer < games.pgn | head -c -20 > short
    run -1 --separate-stderr gamecat -q short
    says 'stream is cut off'
    drop_mark
    ((${#lines[@]} > 100))
    same "$output" "$(head -n "${#lines[@]}" all.jsonl)"
    run -0 gamecat -q --allow-truncated short
  done
}

@test "damaged compressed data is an error even with --allow-truncated" {
  { echo e4 | gzip; echo rubbish; } > bad.gz
  run -1 gamecat --allow-truncated bad.gz
  says 'bad.gz: damaged gzip data'
}

@test "empty input is fine; input without a game is not" {
  run -0 gamecat < /dev/null
  same "$output" ''
  run -1 gamecat <<< 'Dear diary'
  says 'stdin: holds no readable game'
  run -1 gamecat missing.pgn
  says 'missing.pgn: cannot open: No such file or directory'
  run -1 gamecat .
  says 'Is a directory'
}

@test "the wrong kind of stream names the tool that made it" {
  echo e4 | pos2tensor > tensors
  run -1 gamecat tensors
  says 'leave pos2tensor out of the pipe'
}

@test "a closed pipe is success and a full disk is failure" {
  many_games 300 > games.pgn
  gamecat -q games.pgn 2> err | head -n 1 > /dev/null
  same "$(cat err)" ''
  run -1 gamecat -q games.pgn -o /dev/full
  says 'No space left on device'
  run -1 bash -c 'ulimit -f 8; gamecat -q games.pgn -o out.jsonl'
  same "$(find . -name 'out.*')" ''
}

@test "-o compresses by name, may be the input, and leaves nothing when interrupted" {
  echo e4 > games.zst
  gamecat games.zst -o games.zst
  same "$(zstd -dc games.zst)" '{"result":"*","moves":"e2e4"}'
  mkfifo slow
  gamecat slow -o out.jsonl 3>&- &
  exec 4> slow
  kill -TERM $!
  wait $! || true
  same "$(find . -name 'out.*')" ''
}

@test "bad usage is exit 2" {
  for arguments in '--threads -1' '--threads 0' '--thr 1' '--to xml' '--to pgn --to csv' '-o'; do
    read -ra words <<< "$arguments"
    run -2 gamecat "${words[@]}" < /dev/null
    says 'see gamecat --help'
  done
}

@test "real files read to their known counts" {
  needs_real_data
  while read -r file games; do
    count=$(gamecat -q "$REAL_DATA/$file" | wc -l)
    same "$file $count" "$file $games"
  done <<'COUNTS'
lichess-train.pgn.zst 76437
lichess-valid.pgn.zst 2519
kaggle-games.csv.zst 20058
one-player.pgn.zst 37088
chess960.pgn.zst 3010
rating-bands-uci.pgn.zst 10000
lichess-api.ndjson.zst 3201
chesscom-archive.json 17
COUNTS
  same "$(pgn2tokens -q "$REAL_DATA/masters.pgn.zst" | wc -lw | xargs)" '381361 31730234'
}

@test "--drop and --set change fields and tags, in their order" {
  game='{"white":"a","black":"b","date":"2020.01.02","moves":"e2e4","evals":[3],"tags":{"Site":"x","Round":"1"}}'
  same "$(gamecat --drop white,date,evals,tags.Site --set black_elo=2800 --set 'tags.Event=A, B' <<< "$game")" \
    '{"black":"b","black_elo":2800,"result":"*","moves":"e2e4","tags":{"Round":"1","Event":"A, B"}}'
  run -2 gamecat --drop moves
  says "'moves' is not one of id, white"
  run -2 gamecat --set white_elo=high
  says "white_elo cannot be set to 'high'"
}
