#!/usr/bin/env bats
# Run by `make test-cluster`, whose namespace holds no processes but the daemons' and these tests'.
load ../common
load ../engines

OVER_SSH=("HOSTS=one,two" "SSH=ssh -F $PLYPIPE_CLUSTER/ssh_config")

pipeline() {
  HOME=$PLYPIPE_CLUSTER/home make -f "$ROOT/pipelines/$1.mk" BIN="$PLYPIPE_BUILD/bin" SHARDS=3 "${@:2}"
}

synth() {
  pipeline synth GAMES=6 NODES=100 SEED=11 JOBS=1 ENGINE="$PWD/engine" OPTIONS='--max-plies 40' "$@"
}

# gate PROGRAM: a stand-in that runs the program. But the first to start after `rm -r passed` waits to
# be killed, so a kill always meets a worker at work.
gate() {
  mkdir -p passed
  printf '#!/bin/sh\nif mkdir %s 2> /dev/null; then exec sleep 987; fi\nexec %s "$@"\n' "$PWD/passed" "$1"
}

make_local_set() {
  gate "$(command -v stockfish)" > engine
  chmod +x engine
  synth OUT=local
  rm -r passed
}

waiting() {
  pgrep -xf 'sleep 987'
}

no_worker_left() {
  ! pgrep -x -r D,R,S 'selfplay|stockfish|gamefilter|ssh' && ! waiting
}

kill_waiting_driver() {
  eventually waiting
  kill -KILL "$(ps -o ppid= -p "$(waiting)" | xargs)"
}

same_as_local() {
  cmp local/latest/SHA256SUMS many/latest/SHA256SUMS
  synth OUT=many verify
  eventually no_worker_left
}

@test "ssh: a worker is killed and a host is down, and the bytes are a local run's" {
  make_local_set
  synth OUT=many "${OVER_SSH[@]}" HOSTS='one two down' > printed 2>&1 3>&- &
  kill_waiting_driver
  wait $!
  same_as_local
  same "$(< printed)$(ls "$PLYPIPE_CLUSTER/worker-tmp")" ''
  (($(grep -c 'Accepted publickey' "$PLYPIPE_CLUSTER/sshd.log") > 4))
}

@test "ssh: the end of the budget ends the workers, and what was done is kept" {
  make_local_set
  run -2 synth OUT=many "${OVER_SSH[@]}" BUDGET=15
  says 'ran out'
  eventually no_worker_left
  run -2 synth OUT=many "${OVER_SSH[@]}" HOSTS=down RETRIES=0
  says '1 of 3 are still missing'
  synth OUT=many
  same_as_local
}

@test "Slurm: a worker is killed, and the bytes are a local run's" {
  make_local_set
  synth OUT=many SLURM=yes SLURM_OPTIONS='--time 5 --comment "two words"' > printed 2>&1 3>&- &
  kill_waiting_driver
  wait $!
  same_as_local
  same "$(< printed)" ''
  grep -q 'trying again' many/synth.log
  same "$(squeue --noheader --array --states all --format %T | sort | xargs)" 'COMPLETED COMPLETED COMPLETED FAILED'
}

@test "Slurm: the end of the budget cancels the array" {
  make_local_set
  run -2 synth OUT=many SLURM=yes BUDGET=8
  says 'ran out'
  [[ -d passed ]]
  eventually no_worker_left
  synth OUT=many
  same_as_local
}

@test "a dump converts to the same bytes here, over ssh and under Slurm, with a worker killed" {
  selfplay --engine greedy --games 60 --to pgn -o dump.pgn.zst
  gate pgn2tokens > tokens
  chmod +x tokens
  local convert=(pipeline convert GAMES=dump.pgn.zst CONVERT='./tokens --format u16' SUFFIX=u16)
  "${convert[@]}" OUT=local
  for way in HOSTS=one,two SLURM=yes; do
    rm -rf passed many
    "${convert[@]}" OUT=many "${OVER_SSH[1]}" "$way" 3>&- &
    eventually waiting
    kill -KILL "$(waiting)"
    wait $!
    cmp local/SHA256SUMS many/SHA256SUMS
  done
}
