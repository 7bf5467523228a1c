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

@test "each tool refuses an empty name of a player, model or file, as from a variable that is not set" {
  for tool in $(tools); do
    while read -r option; do
      run -2 "$tool" "--$option" '' < /dev/null
      says "--$option: the name is empty"
      echo "$tool $option" >> refused
    done < <("$tool" --list-options | awk -F '\t' '$3 ~ /^(NAME|MODEL|FILE|DIR)$/ { print $1 }')
  done
  same "$(grep -cxE 'gamereview player|selfplay book|policyfit init' refused)" 3
}

@test "every page that the manual refers to exists, and the README lists them all" {
  while IFS='()' read -r name section _; do
    [[ -f $ROOT/man/$name.$section.md ]] || { echo "no page $name($section)" && false; }
  done < <(grep -ohE "\*\*(plypipe[a-z-]*|$(tools | paste -sd '|'))\*\*\([0-9]\)" "$ROOT"/man/*.md | tr -d '*' | sort -u)
  for page in "$ROOT"/man/*.md; do
    grep -qF "man/$(basename "$page")" "$ROOT/README.md" || { echo "the README lacks $page" && false; }
  done
}
