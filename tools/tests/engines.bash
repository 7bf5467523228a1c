# shellcheck shell=bash
# Loaded after common.bash by the tests that start engines.

# Processes are told from those of other tests by their working folder.
processes_here() {
  local process
  for process in $(pgrep "$@"); do
    if [[ /proc/$process/cwd -ef $BATS_TEST_TMPDIR ]]; then echo "$process"; fi
  done
}

# eventually COMMAND...: waits up to 30 seconds for the command to succeed.
eventually() {
  local tries
  for ((tries = 0; tries < 1500; tries++)); do
    if "$@"; then return; fi
    sleep 0.02
  done
  echo "never true: $*"
  return 1
}

no_engine_left() {
  local names='fake_engine|stockfish|selfplay|sh'
  [[ -z $(processes_here -x "$names") ]]
}

# has_lines N FILE
has_lines() {
  [[ -f $2 ]] && (($(wc -l < "$2") >= $1))
}

# fake ARGUMENTS [OPTION...]: one game from the start position, unless the options say otherwise.
fake() {
  local usual=()
  [[ $* == *--games* ]] || usual+=(--games 1)
  [[ $* == *--random-plies* ]] || usual+=(--random-plies 0)
  [[ $* == *--jobs* ]] || usual+=(--jobs 1)
  selfplay --engine "fake_engine $1" "${usual[@]}" "${@:2}"
}
