#!/usr/bin/env bats
load common
load report

coach() { make -f "$ROOT/pipelines/coach.mk" BIN="$PLYPIPE_BUILD/bin" OUT=out GAMES=games.pgn "$@"; }
game() { printf '[White "%s"]\n[Black "me"]\n[Date "2024.01.0%s"]\n\n%s\n\n' "$@"; }

@test "the latest games become a page, annotated games and puzzles, and a second run searches only new ones" {
  game Wren 2 '1. e4 e5 2. Bc4 Nc6 3. Qh5 { own } Nf6 4. Qxf7# 1-0' > games.pgn
  game Old 1 '1. d4 d5 *' >> games.pgn
  game Kite 3 '1. f3 e5 2. g4 d5 *' >> games.pgn
  coach PLAYER=me LAST=2
  PAGE=out/report.html shows '3... Nf6, a blunder against Wren'
  PAGE=out/report.html shows 'Black to move'
  same "$(gamecat out/annotated.pgn | jq -r .white | xargs)" 'Wren Kite'
  grep -qF '{ own }' out/annotated.pgn
  same "$(gamecat out/puzzles.csv | jq -r .moves)" 'g2g4 d8h4'

  game Lark 4 '1. c4 c5 *' >> games.pgn
  run -0 coach PLAYER=me LAST=2
  says '1 of 2 games'
  same "$(gamecat out/annotated.pgn | jq -r .white | xargs)" 'Kite Lark'
}

@test "a player who is in no game gets a suggestion" {
  game Heron 1 '1. d4 d5 *' > games.pgn
  run -2 coach PLAYER=Herron
  says "'Heron'"
  [[ ! -e out/report.html ]]
}
