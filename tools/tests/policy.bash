# shellcheck shell=bash
# Shared by the tests of policies.

export SAMPLE=$TESTDATA/sample.pgn

# repeated COUNT WHITE BLACK DATE MOVES: so many games, which differ in one of White's moves at the end.
repeated() {
  local endings=(a2a3 a2a4 h2h3 h2h4 b2b3 b2b4) i
  for ((i = 0; i < $1; ++i)); do
    printf '{"white":"%s","black":"%s","date":"%s","white_elo":1700,"black_elo":1700,"moves":"%s %s"}\n' \
      "${@:2}" "${endings[i % 6]}"
  done
}

# answer MODEL LINE...: the moves that one session gives.
answer() {
  printf '%s\n' "${@:2}" | timeout 300 modeluci --model "$1" | awk '$1 == "bestmove" { print $2 }' | xargs
}

# likeliest MODEL MOVES LINE...: the likeliest move after those.
likeliest() {
  answer "$1" 'setoption name Temperature value 0' "${@:3}" "position startpos moves $2" 'go nodes 1'
}
