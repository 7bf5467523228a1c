#!/usr/bin/env bats
# Frames that are packed and unpacked side by side, and parts of files.

load common

# Several frames' worth of different games.
setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  selfplay -q --engine random --games 400 --max-plies 60 -o seed.jsonl
  for copy in {1..36}; do sed "s/\"id\":\"/&$copy-/" seed.jsonl; done | gamecat -o all.jsonl
  gamecat --to pgn all.jsonl -o all.pgn
}

frames() { zstd -l "$1" | awk 'NR == 2 { print $1 }'; }

@test "frames are the same bytes for any number of threads, and any zstd reads them" {
  gamecat --threads 1 "$BATS_FILE_TMPDIR/all.jsonl" -o one.zst
  gamecat --threads 3 one.zst -o three.zst
  cmp one.zst three.zst
  (($(frames one.zst) > 2))
  zstd -dc one.zst | cmp - "$BATS_FILE_TMPDIR/all.jsonl"
}

@test "pzstd's frames give the same games from a file or a pipe, and the same errors, on any number of threads" {
  pzstd -q -1 -p 2 "$BATS_FILE_TMPDIR/all.pgn" -o dump.zst
  gamecat "$BATS_FILE_TMPDIR/all.pgn" -o want
  gamecat --threads 3 dump.zst | cmp - want
  gamecat --threads 3 <(cat dump.zst) | cmp - want
  size=$(wc -c < dump.zst)
  head -c $((size * 3 / 4)) dump.zst > short.zst
  printf 'damage' | dd of=dump.zst bs=1 seek=$((size / 2)) conv=notrunc status=none
  for bad in short.zst dump.zst; do
    for threads in 1 3; do
      run -1 bash -c "gamecat -q --threads $threads $bad > games-$threads 2> error-$threads"
    done
    cmp games-1 games-3
    cmp error-1 error-3
  done
}

@test "the parts of files that can be entered follow each other" {
  cd "$BATS_FILE_TMPDIR"
  gamecat all.jsonl -o ours.zst
  pzstd -qf -1 -p 2 all.pgn -o dump.zst
  for files in all.pgn all.jsonl ours.zst dump.zst 'seed.jsonl dump.zst seed.jsonl'; do
    read -ra files <<< "$files"
    for part in {1..5}; do gamefilter --strict --part "$part/5" "${files[@]}"; done > "$BATS_TEST_TMPDIR/parts"
    gamecat "${files[@]}" | cmp - "$BATS_TEST_TMPDIR/parts"
  done
}

@test "a part does not read the others" {
  gamecat "$BATS_FILE_TMPDIR/all.jsonl" -o dump.zst
  printf 'damage' | dd of=dump.zst bs=1 seek=$(($(wc -c < dump.zst) - 100)) conv=notrunc status=none
  gamefilter --part 1/3 dump.zst > first
  [[ -s first ]]
  run -1 gamefilter --part 3/3 dump.zst -o last
}

@test "the games of other files are dealt out among the parts" {
  seed=$BATS_FILE_TMPDIR/seed.jsonl
  zstd -q "$seed" -o one-frame.zst && gzip < "$seed" > packed.gz && gamecat "$seed" -o table.csv
  for file in one-frame.zst packed.gz table.csv; do
    for part in 1 2 3; do gamefilter --part "$part/3" "$file" -o "part-$part" && [[ -s part-$part ]]; done
    gamecat "$seed" | sort | cmp - <(sort part-?)
  done
  run -1 gamefilter --part 1/2 < "$seed"
  says '--shard'
}
