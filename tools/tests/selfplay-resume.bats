#!/usr/bin/env bats
load common
load engines

PLAY=(selfplay --engine fake_engine --games 40 --max-plies 30 --seed 3)

# A limit on the size of files stands in for a full disk.
fill_disk() {
  (ulimit -f 8 && exec "${PLAY[@]}" "$@")
}

@test "with nothing to resume it starts" {
  "${PLAY[@]}" --resume -o games
  "${PLAY[@]}" | cmp - games
  [[ ! -e games.journal ]]
}

@test "after a full disk it ends in the same file, compressed or not" {
  for name in games.jsonl games.zst; do
    "${PLAY[@]}" -o "unbroken.$name"
    run -1 fill_disk -o "$name"
    says "$name.journal: cannot write"
    [[ ! -e $name ]]
    run -0 "${PLAY[@]}" --jobs 3 -o "$name"
    says 'resuming after'
    cmp "$name" "unbroken.$name"
  done
}

@test "a damaged journal is trusted up to the damage" {
  run -1 fill_disk -o games
  sed -i '5s/moves":"./moves":"z/' games.journal
  run -0 "${PLAY[@]}" --resume -o games
  says 'resuming after 3 games'
  "${PLAY[@]}" | cmp - games
}

@test "a journal of format 1 is resumed" {
  cp "$TESTDATA/selfplay-1.journal" games.journal
  run -0 selfplay --engine greedy --opponent random --games 2 --seed 5 --max-plies 30 --resume -o games
  says 'resuming after 1 games'
  gamecat games | cmp - "$TESTDATA/selfplay-seed5.jsonl"
}

@test "other settings are refused, and the journal is kept" {
  run -1 fill_disk -o games
  cp games.journal before
  run -2 "${PLAY[@]}" --nodes 5 -o games
  says 'other settings (engine nodes=1000, now engine nodes=5); to start afresh, delete it'
  for options in '--to pgn' '--shard 1/2' '--option Hash=2' --chess960 --paired '--resign-score 9'; do
    # shellcheck disable=SC2086
    run -2 "${PLAY[@]}" $options --resume -o games
  done
  cmp games.journal before
}

@test "a changed model file is another setting" {
  echo 1 > model
  run -1 fill_disk --opponent 'fake_engine model' -o games
  echo 2 > model
  run -2 "${PLAY[@]}" --opponent 'fake_engine model' --resume -o games
  says 'opponent files='
}

@test "two runs cannot write one file" {
  selfplay --engine 'fake_engine fault=hang' -o games 3>&- &
  eventually has_lines 1 games.journal
  run -1 "${PLAY[@]}" -o games
  kill $!
  says 'another run is writing it'
}

@test "50 kills of the driver and its engines end in the bytes of an unbroken run" {
  # Each life is cut short within a few games, so these outlast all 50.
  local play=(selfplay --games 2000 --max-plies 20 --jobs 2 --quiet) driver signals=(KILL TERM) lines engine
  RANDOM=1
  "${play[@]}" --engine fake_engine -o unbroken.zst
  # The wrapper slows the engine down for as long as the killing lasts.
  # shellcheck disable=SC2016
  printf '#!/bin/sh\nexec fake_engine delay=$(cat delay)\n' > wrapper
  chmod +x wrapper
  echo 1 > delay
  for ((life = 0; life < 50; life++)); do
    lines=$(wc -l 2> /dev/null < games.zst.journal || echo 0)
    "${play[@]}" --engine ./wrapper --resume -o games.zst 3>&- &
    driver=$!
    if ((life % 5 != 0)); then eventually has_lines $((lines + 1)) games.zst.journal; fi
    sleep "0.0$((RANDOM % 3))$((RANDOM % 10))"
    if engine=$(pgrep -n -P "$driver" -x fake_engine); then kill -KILL "$engine"; fi
    sleep "0.0$((RANDOM % 4))$((RANDOM % 10))"
    kill -s "${signals[RANDOM % 2]}" "$driver"
    wait "$driver" || true
    [[ ! -e games.zst ]]
  done
  eventually no_engine_left
  has_lines 30 games.zst.journal
  echo 0 > delay
  touch games.zst.123-0.tmp # As a kill during the final compression leaves it.
  "${play[@]}" --engine ./wrapper --resume -o games.zst
  cmp games.zst unbroken.zst
  same "$(echo games*)" games.zst
}

@test "--resume-if-same goes on from a journal of the same settings, and replaces any other" {
  play=(selfplay --engine greedy --opponent random --games 2 --max-plies 30 --resume-if-same -o games)
  cp "$TESTDATA/selfplay-1.journal" games.journal
  run -0 "${play[@]}" --seed 5
  says 'resuming after 1'
  cp "$TESTDATA/selfplay-1.journal" games.journal
  "${play[@]}" --seed 6
  same "$(jq -r .id games | xargs)" '6-1 6-2'
}
