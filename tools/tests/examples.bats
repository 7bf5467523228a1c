#!/usr/bin/env bats
# The examples of the README and the manual. examples.txt says which are made smaller or left out, and why.

load common

export BIN=$PLYPIPE_BUILD/bin

# try_page PAGE: in a folder of its own, with the files that the examples take for granted.
try_page() {
  cp -a given "${1##*/}" && cd "${1##*/}" && "$ROOT/tools/tests/run-examples" "$ROOT/tools/tests/examples.txt" "$1"
}

try_text() {
  printf '%s\n' "$1" > rules
  cat > page.md
  "$ROOT/tools/tests/run-examples" rules page.md
}

@test "the examples run" {
  needs stockfish glaurung pgn-extract
  mkdir given
  cp "$TESTDATA/sample.pgn" given/games.pgn
  gamecat --to csv given/games.pgn -o given/games.csv
  ln -s "$ROOT/pipelines" given/
  offline_lichess
  export -f try_page
  # shellcheck disable=SC2016
  printf '%s\0' "$ROOT/README.md" "$ROOT"/man/*.md | xargs -0 -n 1 -P 2 bash -c 'try_page "$1"' -
  [[ -s plypipe.7.md/mine.tsv && -s README.md/train.bin ]]
}

# fenced LANGUAGE PAGE
fenced() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/ { /^\`/!p }" "$ROOT/man/$2"
}

@test "the manual's makefile and crontab run" {
  ln -s "$ROOT/pipelines" .
  fenced make plypipe-pipelines.7.md > mine.mk
  make -f mine.mk GAMES="$TESTDATA/sample.pgn"
  same "$(wc -l < runs/mine/tokens.txt)" 60

  job=$(fenced crontab plypipe.7.md | sed 's|/usr/local/share/plypipe/||; s/^15 1 \* \* \* //')
  HOME=$PWD sh -c "$job GAMES=1 SHARDS=1 ENGINE=random"
  [[ -s sets/latest/manifest.json ]]
}

@test "every rule is for a page that exists" {
  while read -r page _; do
    [[ -f $ROOT/man/$page || $page == README.md ]] || { echo "no page $page" && false; }
  done < <(grep '^[^#]' "$ROOT/tools/tests/examples.txt")
}

@test "indented and fenced commands run, but not other languages or exempt blocks" {
  run -0 try_text $'page.md | sudo | not run: it needs root\npage.md | 1000 | 2' << 'END'
Text

    echo 1000 > log

    echo "again" >> log
Text
    that goes on

```python
import this
```
```
echo fenced >> log
```

    sudo false
END
  same "$(xargs < log)" '2 again fenced'
  says 'import this (not run: it is python, not a command)'
  says 'sudo false (not run: it needs root)'
}

@test "a failure anywhere in an example, or a stale rule, is an error" {
  run -1 try_text '' <<< $'    gamecat --no-such-option | cat\n    true'
  says 'page.md: an example failed'
  says 'no-such-option'
  run -1 try_text 'page.md | gone | not run: whatever' <<< '    touch ran'
  says "no example has 'gone'"
  [[ ! -e ran ]]
}
