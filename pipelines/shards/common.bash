# shellcheck shell=bash
# What the pipelines that work in shards have in common.

RUN_SHARDS=$(dirname "${BASH_SOURCE[0]}")/run
export RUN_SHARDS

fail() {
  echo "$PIPELINE: $*" >&2
  exit 1
}

# need_number NAME LEAST
need_number() {
  if [[ ! ${!1} =~ ^(0|[1-9][0-9]{0,12})$ ]] || ((${!1} < $2)); then
    fail "$1 must be a whole number from $2, not '${!1}'"
  fi
}

need_programs() {
  local program
  for program in "$@"; do
    command -v "$program" > /dev/null || fail "there is no $program on PATH"
  done
}

# Whatever is started from here holds the lock too, so it lasts until the last writer has gone.
lock_out() {
  mkdir -p "$OUT"
  exec 9> "$OUT/.lock"
  flock --wait 1 9 || fail "another run is at work in $OUT"
}

# job_start FOLDER: the first lines of a job, which finds the tools and its files on any machine.
job_start() {
  echo 'set -euo pipefail'
  # shellcheck disable=SC2016
  printf 'export PATH=%q:$PATH\n' "$(realpath -m "$BIN")"
  printf 'cd %q 2> /dev/null || true\n' "$1"
}

end_tree() {
  local children child
  children=$(pgrep -P "$1") || true
  kill "$1" 2> /dev/null || true
  for child in $children; do end_tree "$child"; done
}

# Bash runs no trap while it waits for a command in the foreground.
interruptibly() {
  "$@" &
  wait $!
}

# Passes SIGTERM, SIGINT and SIGHUP on to all that this script has started.
end_children_on_signal() {
  trap 'for child in $(jobs -p); do end_tree "$child"; done; wait; exit 143' TERM INT HUP
}
