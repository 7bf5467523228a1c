#!/usr/bin/env bats
# No tool destroys a file, and a name gets what it promises.

load common

prepare() {
  selfplay -q --engine greedy --opponent random --max-plies 60 --games 20 | gamecat -o g.jsonl
  { cat g.jsonl && echo '{"moves":"e2e5"}'; } > bad.jsonl
  pos2tensor -q g.jsonl -o g.tensors
}

fit() {
  valuefit --hidden 32 --steps 2 --test-share 0 "$@"
}

@test "an output that is another file of the command, by any spelling, is refused" {
  prepare
  ln -s g.jsonl soft && ln g.jsonl hard && ln -s new dangling && cp g.jsonl kept && cp g.tensors kept.tensors
  for command in 'gamecat g.jsonl --rejects ./g.jsonl' 'gamecat g.jsonl --rejects soft' 'gamecat --rejects hard < g.jsonl' \
    'gamecat g.jsonl --rejects dangling -o new' 'gamecat g.jsonl >> g.jsonl' 'valuefit g.tensors --log -' \
    'pgn2tokens g.jsonl --write-tokenizer hard' 'valuefit g.tensors --log g.tensors -o m' \
    'valuefit g.tensors --checkpoint ./m -o m' 'valuefit g.tensors --log m.checkpoint -o m' \
    'gptfit g.jsonl --log m/config.json -o m' 'gamefilter g.jsonl --split train,test --rejects test -o {}'; do
    run -2 bash -c "$command"
    says 'must differ'
  done
  cmp g.jsonl kept
  cmp g.tensors kept.tensors
  gamefilter --limit 3 g.jsonl -o g.jsonl
  same "$(wc -l < g.jsonl)" 3
}

@test "an input from which a game was skipped is not replaced, unless the game is kept elsewhere" {
  prepare
  cp bad.jsonl kept && cp bad.jsonl train && ln -s bad.jsonl link
  for command in 'gamecat -q bad.jsonl -o bad.jsonl' 'gamefilter --dedupe link -o bad.jsonl' 'gamecat -o link < bad.jsonl' \
    'gamefilter --split test,train --dedupe-moves train -o {}'; do
    run -1 bash -c "$command"
    says 'stays as it was, since a game was skipped'
  done
  cmp bad.jsonl kept
  cmp train kept
  [[ ! -e test ]]
  gamecat bad.jsonl --rejects rejects -o bad.jsonl
  cat bad.jsonl rejects | cmp - kept
}

@test "an input is not replaced by an output that cannot hold it" {
  prepare
  cp g.jsonl games && cp g.tensors kept
  for command in gamemoves gamestats pgn2tokens pos2tensor knnfit matchstats policyfit 'gamefilter g.jsonl --not-in' \
    'selfplay --engine random --games 1 --book'; do
    run -2 bash -c "$command games -o games"
    says 'the output cannot hold what is in it'
  done
  run -2 fit g.tensors -o g.tensors
  cmp games g.jsonl
  cmp g.tensors kept
  fit g.tensors -o model
  cp model first
  fit g.tensors --init model -o model
  run -1 cmp -s model first
}

@test "the outputs of one run are replaced together or not at all" {
  selfplay -q --engine random --max-plies 60 --games 60 | gamecat -o g.jsonl
  echo old | tee test.zst train.zst out > rejects.zst
  # A limit on the size of files stands in for a disk that fills at the last one.
  run -1 bash -c 'ulimit -f 4; gamefilter --split test,train g.jsonl -o {}.zst'
  says 'train.zst: cannot write'
  { head -n 1 g.jsonl && sed 's/"moves":"/&e2e5 /' g.jsonl; } > bad.jsonl
  run -1 bash -c 'ulimit -f 4; gamecat -q bad.jsonl --rejects rejects.zst -o out'
  says 'rejects.zst: cannot write'
  same "$(sort -u test.zst train.zst out rejects.zst)" old

  # The last name is taken while the run waits for its input.
  mkfifo slow
  { until compgen -G 'train.*.tmp' > /dev/null; do sleep 0.02; done && mkdir train && cat g.jsonl; } > slow 3>&- &
  echo old > ./test
  run -1 gamefilter --split test,valid,train --valid-share 0.1 slow -o {}
  says 'train: cannot replace'
  same "$(< ./test)" old
  [[ ! -e valid ]]
}

@test "each option is listed with its kind" {
  gamefilter --list-options > options
  for row in $'option\tkind\tvalue\twords' $'invert\tflag\t\t' $'elo\tvalue\tLO:HI\t' $'player\trepeated\tNAME\t' \
    $'split\tlist\tLIST\ttrain,valid,test' $'bots\tvalue\tWORD\tany,only,exclude'; do
    grep -qxF "$row" options
  done
}

@test "a file that is no checkpoint or journal is not removed as one" {
  prepare
  fit g.tensors -o trained
  run -2 fit g.tensors --checkpoint trained -o next
  says 'use --init'
  echo 'my notes' > out.journal
  run -1 selfplay --engine random --games 1 -o out
  [[ -s trained && $(< out.journal) == 'my notes' ]]
}

@test "a failed run leaves the old rejects" {
  prepare
  echo old > rejects
  run -1 gamecat bad.jsonl typo --rejects rejects
  run -1 gamecat --strict bad.jsonl --rejects rejects
  run -1 knnfit bad.jsonl --rejects rejects -o model
  same "$(< rejects)" old
  matchstats --format tsv bad.jsonl bad.jsonl --rejects rejects
  same "$(grep -c e2e5 rejects)" 2
}

@test "names of open descriptors append" {
  prepare
  ln -s /proc/self/fd/3 third
  echo yesterday > log
  # shellcheck disable=SC2129
  gamecat -q --rejects /dev/stderr bad.jsonl > /dev/null 2>> log
  gamefilter --limit 1 g.jsonl -o /dev/fd/1 >> log
  gamefilter --limit 1 g.jsonl -o third 3>> log
  fit -q --log /dev/stdout g.tensors -o model >> log
  same "$(cut -c 1-4 log | head -n 5 | tr -d '\n')" 'yest{"mo{"id{"idstep'
  [[ -L third ]]
}

@test "closed streams do not mix with files" {
  prepare
  gamecat bad.jsonl -o out 2>&-
  cmp out g.jsonl
  run -1 bash -c 'gamecat bad.jsonl --rejects rejects >&-'
  [[ ! -e rejects ]]
}

@test "| head does not cost a side file" {
  selfplay -q --engine random --games 400 | gamecat -o g.jsonl
  pgn2tokens --notation san --write-tokenizer whole.json g.jsonl > /dev/null
  pgn2tokens --notation san --write-tokenizer got.json g.jsonl | head -n 1
  cmp got.json whole.json
  sed 's/"moves":"/&e2e5 /' g.jsonl | cat - g.jsonl > bad.jsonl
  gamecat -q --rejects - bad.jsonl -o good.jsonl | head -c 1
  cmp good.jsonl g.jsonl
}

@test "an output that cannot be written is found out before the work" {
  mkdir folder && mkfifo never
  for tool in valuefit policyfit; do
    run -1 timeout 20 "$tool" never -o folder
    run -1 timeout 20 "$tool" never --checkpoint state -o missing/model
  done
}

@test "the next run clears what a killed one left, and spares a live one's" {
  prepare
  mkfifo never
  gamecat never -o out 3>&- &
  until compgen -G 'out.*.tmp'; do sleep 0.05; done
  gamecat g.jsonl -o out
  compgen -G 'out.*.tmp'
  kill -KILL $! && ! wait $!
  touch out.notes.tmp
  gamecat g.jsonl -o out
  same "$(echo out*)" 'out out.notes.tmp'
}

@test "a name chooses the format and the compression, or is refused" {
  prepare
  mkdir store && ln -s store/new link
  gamecat g.jsonl -o link
  cmp store/new g.jsonl
  gamecat --to pgn g.jsonl > g.pgn
  for pair in gz:gzip bz2:bzip2 xz:xz zst:zstd; do
    gamecat g.jsonl -o "x.PGN.${pair%:*}"
    "${pair#*:}" -dc "x.PGN.${pair%:*}" | cmp - g.pgn
  done
  gamefilter g.jsonl -o x.csv
  gamecat --to csv g.jsonl | cmp - x.csv
  gamecat --to jsonl g.jsonl -o x.csv
  cmp x.csv g.jsonl
  pos2tensor g.jsonl -o x.npy && same "$(head -c 6 x.npy | tail -c 5)" NUMPY
  for command in 'gamemoves -o moves.csv' 'gamecat -o x.zip' 'gamestats -o x.html' 'gamecat -o x.tsv' 'gamecat -o x.epd.gz' 'pos2tensor -o x.binpack' \
    'pos2tensor --format npy -o x.H5' 'pos2tensor -o x.safetensors' 'knnfit -o x.pkl' 'pgn2tokens -o x.parquet' \
    'gamecat --to pgn -o x.parquet' 'gamecat -o x.parquet.zst' 'gamecat --rejects x.parquet'; do
    run -2 bash -c "$command g.jsonl"
    says "${command##* }: "
    [[ ! -e ${command##* } ]]
  done
}
