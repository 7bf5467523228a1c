# shellcheck shell=bash
# Loaded by every bats file: each test runs in an empty folder, with the built tools on its PATH.

bats_require_minimum_version 1.5.0

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export ROOT
export TESTDATA=$ROOT/testdata
export REAL_DATA=${PLYPIPE_DATA:-$ROOT/../shared/data}
export PLYPIPE_BUILD=${PLYPIPE_BUILD:-$ROOT/build}
export PATH=$PLYPIPE_BUILD/bin:$PLYPIPE_BUILD/fixtures:$PATH:/usr/games:$PLYPIPE_BUILD/conda/duckdb/bin
export PYTHON3=${PLYPIPE_ENVIRONMENT:-/usr}/bin/python3 # It has numpy.

setup() {
  set -o pipefail
  shopt -s inherit_errexit
  cd "$BATS_TEST_TMPDIR" || return
}

# needs PROGRAM...: for those that Debian or conda-forge lacks.
needs() {
  local program
  for program in "$@"; do command -v "$program" > /dev/null || skip "there is no $program"; done
}

needs_real_data() {
  [[ -d $REAL_DATA ]] || skip "no real games (set PLYPIPE_DATA)"
}

# same ACTUAL EXPECTED: also fails if the command substituted into an argument did. Only the last one's status
# is known here, so checks.bats checks that no call has two.
same() {
  local status=$?
  ((status == 0)) || { printf 'exit status %s, with: %s\n' "$status" "$1"; return 1; }
  [[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2"; return 1; }
}

# says TEXT: the last `run` printed TEXT, on either stream.
says() {
  local all=${output-}${stderr-}
  [[ $all == *"$1"* ]] || { printf 'got:     %s\nlacking: %s\n' "$all" "$1"; return 1; }
}

# offline_lichess: lichess.mk finds the sample games as the month 2024-01, and curl reaches nothing but files.
offline_lichess() {
  export CURL_HOME=$BATS_TEST_TMPDIR/mirror MIRROR=file://$BATS_TEST_TMPDIR/mirror
  mkdir "$CURL_HOME"
  echo 'proto = "=file"' > "$CURL_HOME/.curlrc"
  zstd -q "$TESTDATA/sample.pgn" -o "$CURL_HOME/lichess_db_standard_rated_2024-01.pgn.zst"
}

# drop_mark: the last `run` ended its output with the mark of a failure, which is now taken off.
drop_mark() {
  # shellcheck disable=SC2154
  local last=${lines[-1]}
  [[ $last =~ ^[[:blank:]]{33}$ ]] || { echo "no mark of failure in: $last"; return 1; }
  output=${output%$'\n'"$last"}
  unset 'lines[-1]'
}
