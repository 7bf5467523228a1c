#!/usr/bin/env bats
# The checks themselves can fail.

load common

@test "same fails with the command whose output it compares" {
  crashes() { same "$(echo right && false)" right; }
  run -1 crashes
  says 'exit status 1'
}

@test "no call of same hides one command's status behind another's" {
  run -1 grep -rnE '^ *same "[$]\(.*\)" "[$]\([^(]' "$ROOT/tools/tests"
}

hidden_statuses() {
  awk -v tools="$(basename -s .cpp "$ROOT"/tools/*.cpp | xargs) make" -f "$ROOT/tools/tests/hidden-status.awk" "$@"
}

@test "no test could pass though its tool crashed" {
  mapfile -t files < <(find "$ROOT/tools/tests" -name '*.bats' ! -name checks.bats)
  hidden_statuses "$ROOT"/tools/tests/*.bash "${files[@]}"
}

# shellcheck disable=SC2016
@test "each way to hide a tool's status is found, and no other line" {
  hiding=('cmp <(gamecat a) b' '[[ $(cat a | gamecat) != x ]]' '(($(count) > 1))' 'local n=$(count)' 'echo "$("${play[@]}")"'
    'same "$(gamecat a)" "$(cat b)"')
  printf '%s\n' 'count() { gamecat | wc -l; }' 'play=(selfplay -q)' 'n=$(count)' 'same "$(count)" 1' 'cmp <(cat a) b' \
    "${hiding[@]}" > inner.bats
  run -1 hidden_statuses inner.bats
  same "$(cut -d : -f 2 <<< "$output" | xargs)" '6 7 8 9 10 11'
}

@test "a sanitizer's report fails the run, even where a test expects bad data" {
  echo 'int main() { int* gone = new int(1); delete gone; return *gone; }' | c++ -w -fsanitize=address -x c++ - -o bad
  printf '%s "fails" { ! %s; }\n' @test "$PWD/bad" > inner.bats
  run -1 env -i PATH=/usr/bin:/bin "$ROOT/tools/tests/run" "$PLYPIPE_BUILD" inner.bats
  says heap-use-after-free
}

@test "other flags make a warm build compile again" {
  build() { make -C "$ROOT" BUILD="$PWD/build" INSTALL_PACKAGES=no CXX=true WERROR= "$PWD/build/flags" "$@"; }
  build
  touch -d yesterday build/flags earlier
  build
  [[ ! build/flags -nt earlier ]]
  build WERROR=1
  [[ build/flags -nt earlier ]]
}
