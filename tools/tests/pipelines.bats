#!/usr/bin/env bats
# What pipelines/common.mk gives every pipeline.

load common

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
$(OUT)/first: $(GAMES) $(call settings,first,GAMES FIRST)
	@echo first; $(FIRST) $(GAMES) | cat > $@
$(OUT)/second: $(OUT)/first $(call settings,second,WORD)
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
  done
  bare=(env -i "$(command -v make)" GAMES=a.pgn FIRST=tool)
  "${bare[@]}" -f checkout/pipelines/toy.mk OUT=1
  "${bare[@]}" -f "$PWD/prefix/share/plypipe/pipelines/toy.mk" OUT=2
  "${bare[@]}" -f checkout/pipelines/toy.mk OUT=3 BIN=other
  same "$(cat {1,2,3}/first | xargs)" "checkout/build/bin prefix/bin other"
}
