#!/usr/bin/env bats
load common

tools() { basename -s .cpp "$ROOT"/tools/*.cpp; }
long_options() { grep -oE -- '--[a-z0-9][a-z0-9-]*' | sort -u; }

@test "each tool's page lists exactly the options of its --help" {
  for tool in $(tools); do
    echo "$tool"
    diff <("$tool" --help | sed -nE 's/^  (-. \[ )?(--[a-z0-9-]+).*/\2/p' | sort -u) \
      <(sed -n '/^# OPTIONS/,/^# [A-Z]/p' "$ROOT/man/$tool.1.md" | grep -E '^.-' | long_options)
  done
}

@test "each tool has a help of 80 columns with an example, a version, and refuses an unknown option" {
  for tool in $(tools); do
    "$tool" --help | grep -A 3 '^Example:' | grep -w "$tool"
    "$tool" --help | awk 'length > 80 { print; wide = 1 } END { exit wide }'
    [[ $("$tool" --version) =~ ^$tool\ \(plypipe\)\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    run -2 "$tool" --no-such-option
    says "$tool: "
  done
}

@test "every page that the manual refers to exists, and the README lists them all" {
  while IFS='()' read -r name section _; do
    [[ -f $ROOT/man/$name.$section.md ]] || { echo "no page $name($section)" && false; }
  done < <(grep -ohE "\*\*(plypipe[a-z-]*|$(tools | paste -sd '|'))\*\*\([0-9]\)" "$ROOT"/man/*.md | tr -d '*' | sort -u)
  for page in "$ROOT"/man/*.md; do
    grep -qF "man/$(basename "$page")" "$ROOT/README.md" || { echo "the README lacks $page" && false; }
  done
}
