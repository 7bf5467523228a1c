#!/usr/bin/env bats
# The tool by itself; pipelines.bats tests it under make.

load common

outdated() {
  printf '@step out/a/b input\n@inputs input\n%s\n@end\n' "$1" | pipesteps --out out "${@:2}"
}

@test "a target stays outdated until it is made again" {
  echo 1 > input
  same "$(outdated one)" ''
  echo made > out/a/b
  same "$(outdated two --dry-run)" out/a/b
  for _ in 1 2; do same "$(outdated two)" out/a/b; done
  echo 'made again' > out/a/b
  same "$(outdated two)" ''
  touch -d yesterday input
  same "$(outdated two)" ''
  echo 22 > input
  same "$(outdated two)" out/a/b
}

@test "a cut-off dry run and a damaged ledger are errors" {
  run -3 pipesteps --out out <<< '@step out/a'
  [[ ! -e out ]]
  outdated one
  echo '{"targets":[1]}' > out/.settings/ledger.json
  run -1 outdated one
  says 'ledger.json: is damaged'
}
