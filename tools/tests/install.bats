#!/usr/bin/env bats
# make install, uninstall and deb, from a copy of the checkout that has the tools already built.

load common

TOOL_NAMES=$(basename -s .cpp "$ROOT"/tools/*.cpp)

copy_checkout() {
  mkdir -p checkout/{build/bin,lib/base,tools}
  cp -a "$ROOT"/{Makefile,LICENSE,man,pipelines} checkout/
  cp "$ROOT"/tools/*.cpp checkout/tools/
  cp "$ROOT/lib/base/version.hpp" checkout/lib/base/
  for tool in $TOOL_NAMES; do ln -s "$PLYPIPE_BUILD/bin/$tool" checkout/build/bin/; done
}

in_checkout() {
  # shellcheck disable=SC2046,SC2086
  make -C checkout BUILD=build INSTALL_PACKAGES=no $(printf -- '--old-file=build/bin/%s ' $TOOL_NAMES) "$@"
}

# One installation for the tests that only use it. It is moved, and its checkout is gone.
setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  unset PREFIX DESTDIR
  copy_checkout
  (umask 077 && in_checkout install PREFIX="$PWD/first")
  mv first prefix
  rm -rf checkout
  export INSTALLED=$PWD/prefix
}

@test "tools, pages and pipelines are in their places, for everyone to read" {
  needs lowdown
  for tool in $TOOL_NAMES; do
    [[ -x $INSTALLED/bin/$tool && ! -L $INSTALLED/bin/$tool ]]
    grep -q "^.TH \"$tool\" \"1\"" "$INSTALLED/share/man/man1/$tool.1"
    [[ -f $INSTALLED/share/bash-completion/completions/$tool ]]
  done
  [[ -s $INSTALLED/share/man/man5/plypipe-games.5 && -s $INSTALLED/share/man/man7/plypipe.7 ]]
  expected=$(cd "$ROOT/pipelines" && echo ./*.mk models/*)
  same "$(cd "$INSTALLED/share/plypipe/pipelines" && echo ./*.mk models/*)" "$expected"
  [[ ! -e $INSTALLED/share/plypipe/pipelines/setup && ! -e $INSTALLED/share/plypipe/pipelines/bench ]]
  same "$(find "$INSTALLED" ! -type l ! -perm 644 ! -perm 755)" ''
}

@test "Python finds the installed package, and that finds its tools" {
  count='import plypipe, sys; print(len(list(plypipe.games(sys.argv[1]))))'
  same "$(env -i PYTHONUSERBASE="$INSTALLED" "$PYTHON3" -B -c "$count" "$TESTDATA/sample.pgn")" 60
}

# installed_pipeline NAME ARGUMENT...: in cron's environment, where no other copy of the tools is found.
installed_pipeline() {
  echo "$1.mk" >> tried
  env -i PATH=/usr/bin:/bin make -j2 -f "$INSTALLED/share/plypipe/pipelines/$1.mk" "${@:2}"
}

@test "every pipeline runs from the installation, and leaves it as it was" {
  needs stockfish glaurung
  cp "$TESTDATA/sample.pgn" games.pgn
  echo '4r2k/6pp/7N/3Q4/8/8/6PP/6K1 w - -' > book.epd
  selfplay --model human --elo-range 1400:1600 --games 2 --max-plies 20 -o other.jsonl
  offline_lichess

  installed_pipeline coach GAMES=games.pgn PLAYER=me FILTER='--plies :40' LAST=1
  installed_pipeline convert GAMES=games.pgn SHARDS=2
  installed_pipeline demo GAMES=games.pgn DEMO_STEPS='datasets knn'
  installed_pipeline gpt GAMES=games.pgn TEST_SHARE=0.1 STEPS=2 FIT_OPTIONS='--layers 1 --width 16' \
    OPPONENTS=random MATCH_GAMES=2
  installed_pipeline human GAMES=games.pgn TEST_GAMES=other.jsonl FIT_OPTIONS='--width 32 --layers 0 --steps 2' PASSES=1 LIKENESS_GAMES=2
  installed_pipeline knn GAMES=games.pgn
  installed_pipeline lichess MONTH=2024-01 MIRROR="$MIRROR" LIMIT=5
  installed_pipeline persona GAMES=games.pgn PLAYER=me FILTER='--limit 4'
  installed_pipeline puzzles PUZZLES="$TESTDATA/puzzles/made-up.csv" FIT_OPTIONS='--test-share 0 --steps 2'
  installed_pipeline reinforce ROUNDS=1 SELFPLAY_GAMES=1 NODES=2 MATCH_GAMES=2 FINAL_GAMES=2
  installed_pipeline report GAMES=games.pgn
  installed_pipeline strength BOOK=book.epd MOVETIME=1 MATCH_GAMES=2 JOBS=1 glaurung
  installed_pipeline synth GAMES=2 SHARDS=1 NODES=50 all verify
  installed_pipeline value PARTS=1 PART_GAMES=2 PLAY='--depth 1 --max-plies 40' \
    FIT='--hidden 32 --steps 2 --batch 32 --test-share 0' network

  for result in coach/report.html puzzles/puzzles.safetensors convert/SHA256SUMS demo/knn/scores.tsv gpt/{loss.svg,matches.tsv} human/rating-errors.tsv \
    knn/scores.tsv lichess/games.jsonl.zst persona/config.yml reinforce/matches.tsv \
    report/report.html strength/glaurung.txt synth/latest/manifest.json value/errors.tsv; do
    [[ -s runs/$result ]] || { echo "no $result" && false; }
  done
  same "$(find "$INSTALLED" -newer games.pgn)" ''
  # A new pipeline needs a line above.
  diff <(echo common.mk | sort - tried) <(basename -a "$ROOT"/pipelines/*.mk | sort)
}

@test "DESTDIR stages it under any name, and uninstall removes only what was installed" {
  copy_checkout
  stage="$PWD/it's a stage"
  in_checkout install DESTDIR="$stage" PREFIX='/opt/my chess' TOOLS=build/bin/modeluci
  cd "$stage/opt/my chess"
  same "$(bin/modeluci <<< isready)" readyok
  touch bin/other share/plypipe/pipelines/models/mine.safetensors
  cd "$BATS_TEST_TMPDIR"

  rm -rf checkout/build
  in_checkout uninstall DESTDIR="$stage" PREFIX='/opt/my chess' TOOLS=build/bin/modeluci
  same "$(find "$stage" ! -type d -printf '%f\n' | sort | xargs)" 'mine.safetensors other'
  same "$(ls "$stage/opt/my chess/share/plypipe/pipelines")" models
  [[ ! -e checkout/build ]]
}

@test "a tilde in PREFIX is the home folder, and an empty PREFIX is refused" {
  copy_checkout
  # shellcheck disable=SC2088
  HOME=$PWD/home in_checkout install 'PREFIX=~/.local' TOOLS=build/bin/gamecat PAGES=
  [[ -x home/.local/bin/gamecat ]]
  run -2 in_checkout uninstall PREFIX= TOOLS= PAGES= COMPLETION=
  says 'PREFIX is empty'
}

# offers WORD...: what completion offers for the last word.
offers() {
  local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY
  _plypipe || true
  echo "${COMPREPLY[*]}"
}

@test "completion offers each tool's options and their words" {
  # shellcheck source=/dev/null
  source "$INSTALLED/share/bash-completion/completions/gamecat"
  for tool in $TOOL_NAMES; do
    complete -p "$tool"
    same "$(offers "$tool" --vers)" --version
  done
  same "$(offers gamecat -)" '--drop --set --name-openings --openings --to --output --field --language --strict --rejects --allow-truncated --threads --quiet --help --version'
  same "$(offers gamefilter --dedupe --spl)" '--split --split-by'
  same "$(offers gamecat --to '')" 'jsonl pgn csv'
  same "$(offers gamecat --to =)" 'jsonl pgn csv'
  same "$(offers gamecat --to = p)" pgn
  same "$(offers knnfit --estimator med)" 'median median-gap'
  same "$(offers valuefit --label '')" 'progress result eval mate'
  same "$(offers gamefilter --speed blitz,c)" 'blitz,classical blitz,correspondence'
  same "$(offers gamestats --table years,ope)" years,openings
  same "$(offers gamefilter --result '')" '1-0 0-1 1/2-1/2'
  [[ $(offers selfplay --engine modelu) == modeluci* ]]
  same "$(offers gamecat -o -- && offers gamecat gam && offers gamefilter --limit '')" ''
}

@test "the Debian package holds the installation, and depends on its libraries and on what pipelines call" {
  needs dpkg-shlibdeps
  [[ ! ${PLYPIPE_ENVIRONMENT-} ]] || skip "the libraries are not Debian's"
  copy_checkout
  run -0 in_checkout deb TOOLS=build/bin/modeluci
  package=$(echo checkout/build/plypipe_*.deb)
  says "Built ${package#checkout/}"
  expected=$(modeluci --version)
  same "modeluci (plypipe) $(dpkg-deb --field "$package" Version)" "$expected"
  run -0 dpkg-deb --field "$package" Depends
  for needed in 'libc6 (>= ' libdnnl libzstd1 ' make,' ' stockfish,' 'gnuplot-nox | gnuplot'; do says "$needed"; done
  same "$(dpkg-deb --contents "$package" | awk '$2 != "root/root"')" ''

  dpkg-deb --raw-extract "$package" root
  (cd root && md5sum --check --quiet DEBIAN/md5sums)
  same "$(root/usr/bin/modeluci <<< isready)" readyok
  zgrep -q NAME root/usr/share/man/man7/plypipe.7.gz
}
