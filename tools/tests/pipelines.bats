#!/usr/bin/env bats
# What pipelines/common.mk gives every pipeline.

load common
load engines

# toy FOLDER: writes a pipeline of two steps beside a copy of common.mk.
toy() {
  mkdir -p "$1"
  cp "$ROOT/pipelines/common.mk" "$1"
  cat > "$1/toy.mk" << 'END'
include $(dir $(lastword $(MAKEFILE_LIST)))common.mk
FIRST ?= cat
WORD ?= one
$(call need_files,GAMES)
all: $(OUT)/second
$(OUT)/first: $(GAMES)
	@echo first; $(FIRST) $(call patterns,GAMES) | cat > $@
$(OUT)/second: $(OUT)/first $(EXTRA) $(call settings,second,HIDDEN)
	@echo second; echo $(call quote,$(WORD)) > $@
END
  echo a > a.pgn
  echo b > b.pgn
}

# steps VARIABLE=VALUE...: the steps that a run takes. Files are aged first, as clocks are coarse.
steps() {
  find . -type f -exec touch -r {} -d '-2 seconds' {} \;
  make -s -j4 -f p/toy.mk "$@" | xargs
}

@test "only what an input or a setting outdated is redone" {
  toy p
  same "$(steps GAMES=a.pgn)" "first second"
  same "$(steps GAMES=a.pgn)" ""
  same "$(steps GAMES=a.pgn "WORD=it's #2, (50%)")" "second"
  same "$(steps GAMES=a.pgn "WORD=it's #2, (50%)")" ""
  same "$(cat runs/toy/second)" "it's #2, (50%)"
  same "$(steps GAMES=b.pgn)" "first second"
  touch -d '+1 second' b.pgn
  same "$(steps GAMES=b.pgn)" "first second"
}

@test "a changed list of prerequisites counts, and so does a variable that only settings names" {
  toy p
  same "$(steps GAMES=a.pgn EXTRA=b.pgn)" "first second"
  same "$(steps GAMES=a.pgn)" second
  same "$(steps GAMES=a.pgn HIDDEN=1)" second
  same "$(steps GAMES=a.pgn HIDDEN=1)" ""
}

@test "a run that failed outdates nothing, and neither does another spelling of OUT" {
  toy p
  steps GAMES=a.pgn
  sed -i 's/| cat > $@/> $@.part \&\& mv $@.part $@/' p/toy.mk
  same "$(steps GAMES=a.pgn)" "first second"
  for _ in 1 2; do run -2 make -f p/toy.mk GAMES=a.pgn FIRST=false; done
  for out in runs/toy ./runs/toy/ "$PWD/runs/toy"; do make -q -f p/toy.mk GAMES=a.pgn OUT="$out"; done
}

@test "each step prints one line, or with V=1 its commands" {
  toy p
  sed -i 's/@echo [a-z]*; //' p/toy.mk
  same "$(make -f p/toy.mk GAMES=a.pgn 2>&1 | xargs)" 'making runs/toy/first making runs/toy/second'
  same "$(make -f p/toy.mk GAMES=a.pgn WORD=two V=1 2>&1)" "echo 'two' > runs/toy/second"
}

@test "a second run in one OUT is refused, until the commands of a killed one have ended too" {
  toy p
  mkfifo gate
  make -s -f p/toy.mk GAMES=a.pgn FIRST='touch started; cat gate' > /dev/null 3>&- &
  first=$!
  eventually test -e started
  run -2 make -f p/toy.mk GAMES=b.pgn
  says 'another run is at work in runs/toy'
  make -n -f p/toy.mk GAMES=b.pgn
  kill -KILL $first
  wait $first || true
  run -2 make -f p/toy.mk GAMES=b.pgn
  says 'another run is at work'
  : > gate
  eventually flock -n runs/toy/.lock true
  same "$(steps GAMES=b.pgn)" "first second"
  same "$(cat runs/toy/first)" b
}

@test "a mistake that only the dry run meets stops the run, and so do missing tools" {
  toy p
  run -2 make -f p/toy.mk GAMES=a.pgn nothing
  says "No rule to make target 'nothing'"
  run -2 env -i "$(command -v make)" -f p/toy.mk GAMES=a.pgn BIN=nowhere
  says 'the tools are neither in BIN=nowhere nor on PATH'
  [[ ! -e runs ]]
}

@test "braces and a leading dash in a name mean that file" {
  toy p
  echo wrong | tee g1 > g2
  echo right | tee 'g{1,2}' > ./-g
  for name in 'g{1,2}' -g; do
    steps GAMES="$name"
    same "$(cat runs/toy/first)" right
  done
  run -2 make -f p/toy.mk GAMES=a.pgn 'OUT=x{1,2}'
  says 'OUT: make cannot handle a path with { } in it'
}

@test "a pattern notices a file that has gone" {
  toy p
  same "$(steps 'GAMES=*.pgn')" "first second"
  rm a.pgn
  same "$(steps 'GAMES=*.pgn')" "first second"
  same "$(cat runs/toy/first)" b
}

@test "a dry run changes nothing" {
  toy p
  steps GAMES=a.pgn
  make -n -f p/toy.mk GAMES=b.pgn
  make -q -f p/toy.mk GAMES=a.pgn
}

@test "a failure early in a pipe stops the run and leaves no target" {
  toy p
  run -2 make -f p/toy.mk GAMES=a.pgn FIRST=false OUT=x/y
  says 'x/y/first] Error 1'
  same "$(ls x/y)" ""
}

@test "paths that make cannot handle are refused" {
  toy p
  touch "my games.pgn" "a:b.pgn"
  for setting in "OUT=my runs" "OUT=runs " "GAMES=my games.pgn" "GAMES=my*.pgn"; do
    run -2 make -f p/toy.mk GAMES=a.pgn "$setting"
    says "cannot handle a path with spaces"
  done
  run -2 make -f p/toy.mk GAMES=a:b.pgn
  says "GAMES: make cannot handle a path with : in it"
  run -2 make -f p/toy.mk GAMES=c.pgn
  says "GAMES: there is no file 'c.pgn'."
  run -2 make -f p/toy.mk
  says "GAMES is not set"
  run -2 make -f p/toy.mk GAMES=a.pgn OUT=
  says "OUT is empty"
  [[ ! -e runs ]]
}

@test "tools are found in a checkout, in an installation and at BIN, with no environment" {
  toy checkout/pipelines
  toy prefix/share/plypipe/pipelines
  mkdir checkout/tools
  for bin in checkout/build/bin prefix/bin other; do
    mkdir -p $bin
    printf '#!/bin/sh\necho %s\n' $bin > $bin/tool
    chmod +x $bin/tool
    ln -s "$PLYPIPE_BUILD/bin/pipesteps" $bin
  done
  bare=(env -i "$(command -v make)" GAMES=a.pgn FIRST=tool)
  "${bare[@]}" -f checkout/pipelines/toy.mk OUT=1
  "${bare[@]}" -f "$PWD/prefix/share/plypipe/pipelines/toy.mk" OUT=2
  "${bare[@]}" -f checkout/pipelines/toy.mk OUT=3 BIN=other
  same "$(cat {1,2,3}/first | xargs)" "checkout/build/bin prefix/bin other"
}
