# shellcheck shell=bash
# What the pipelines that work in shards have in common.

fail() {
  echo "$*" >&2
  exit 1
}

# write_job SCRATCH: the job is stdin, after lines that find the tools and the files on any machine.
write_job() {
  mkdir -p "$1"
  # shellcheck disable=SC2016
  printf 'set -euo pipefail\nexport PATH=%q:$PATH\ncd %q 2> /dev/null || true\n' "$(realpath -m "$BIN")" "$PWD" > "$1/job"
  cat >> "$1/job"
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

trap 'for child in $(jobs -p); do end_tree "$child"; done; wait; exit 143' TERM INT HUP
