# shellcheck shell=bash
# What the tests of gamestats, gamereport and report.mk share.

export FIVE_GAMES=$TESTDATA/report/games.pgn

# Games whose names and tags are code in HTML, XML, gnuplot, the shell and spreadsheets.
hostile_games() {
  # shellcheck disable=SC2016
  printf '%s\n' '<script>alert(1)</script>' '"; system("touch ran"); "' "'; system('touch ran'); '" \
    '`touch ran` @x $(touch ran)' '=cmd|" /c calc"!A0' 'x_1^2 {/Symbol a} %s%n \U+41 \n' '&#x0; ]]> &amp; <!--' \
    $'\e[2J\t\u202e' |
    jq -Rc '{white: ., black: "Wren", white_elo: 1500, black_elo: 1600, result: "1-0", moves: "e2e4", eco: .}'
}

# shows TEXT: report.html, or $PAGE, has this text.
shows() {
  sed "s/&#39;/'/g" "${PAGE:-report.html}" | grep -F -- "$1" > /dev/null || { echo "the page lacks: $1" && false; }
}

lacks() {
  if shows "$1" > /dev/null; then echo "the page has: $1" && false; fi
}
