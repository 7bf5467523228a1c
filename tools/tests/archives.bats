#!/usr/bin/env bats
# Compressed files and archives: every member is read or counted, and no damage passes.

load common

moves() { gamecat "$@" | jq -r .moves | paste -sd ,; }

two_files() {
  selfplay -q --engine random --max-plies 20 --games 5 -o a.pgn
  selfplay -q --engine random --max-plies 20 --games 5 --seed 2 -o b.pgn
}

# refused FILE TEXT: as a file and through a pipe.
refused() {
  echo "$1"
  run -1 gamecat "$1" -o out
  says "$2"
  run -1 gamecat <(cat "$1") -o out
  says "$2"
}

@test "every member is read in order, or named and counted, which --strict refuses" {
  mkdir -p in/sub
  printf '[White "a"]\n\n1. e4 1-0\n' > in/1.pgn
  printf '\0\5\26\7attributes' > in/._1.pgn
  printf 'Games of the week.\nHave fun!\n' > in/README.txt
  head -c 999 /bin/sh > in/logo.png
  printf 'moves,result\nd4,0-1\n' > in/sub/2.csv
  echo c4 | zstd > in/sub/3.txt.zst
  echo b4 > in/.hidden
  ln -s 1.pgn in/link
  for ending in zip 7z tar tar.gz tar.bz2 tar.xz tar.zst; do
    bsdtar -a -cf "all.$ending" in/{1.pgn,._1.pgn,README.txt,logo.png,link,sub/2.csv,sub/3.txt.zst,.hidden}
    same "$(moves -q "all.$ending")" e2e4,d2d4,c2c4,b2b4
    same "$(moves -q <(cat "all.$ending"))" e2e4,d2d4,c2c4,b2b4
    run -0 gamecat "all.$ending"
    says "all.$ending(in/README.txt): holds no games; passed over"
    says "all.$ending: skipped 3 members"
    run -1 gamecat --strict "all.$ending"
  done
  cp all.zip only-copy
  run -1 gamecat only-copy -o only-copy
  says 'a member of an archive was skipped'
  bsdtar -a -cf none.zip in/README.txt
  refused none.zip 'holds no file of games'
}

@test "a member gives what the unpacked file gives: an archive, mostly bad games, or one of a long name" {
  two_files
  { yes '{"variant":"atomic","moves":"e4 e5"}' || true; } | head -n 30 > mixed
  gamecat b.pgn >> mixed
  long=$(printf 'n%.0s' {1..96}).pgn
  cp a.pgn "$long"
  bsdtar -a -cf inner.zip b.pgn && bsdtar -a -cf middle.tar.gz inner.zip a.pgn
  tar cf all.tar "$long" middle.tar.gz mixed
  gamecat -q a.pgn b.pgn a.pgn mixed > wanted
  gamecat -q all.tar | cmp - wanted
  for _ in {1..8}; do tar cf deeper all.tar && mv deeper all.tar; done
  refused all.tar 'nested more than 8 deep'
}

@test "members of text do not run into each other" {
  printf '8/8/4k3/8/8/4K3/4P3/8 w - -' > a.epd
  printf '\357\273\2778/8/4k3/8/8/4K3/3P4/8 w - -' > b.epd
  tar cf both.tar a.epd b.epd
  valuepredict a.epd b.epd > wanted
  valuepredict --strict both.tar | cmp - wanted
}

@test "damage in a later stream, between streams or as zeros is an error" {
  two_files
  gamecat a.pgn b.pgn > wanted
  for packer in zstd gzip bzip2 xz; do
    "$packer" < a.pgn > a && "$packer" < b.pgn > b
    cat a b | gamecat | cmp - wanted
    head -c "$(wc -c < b)" /dev/zero > zeros
    { cat a && printf X && tail -c +2 b; } > "bad-start.$packer"
    { cat a && head -c 60 b && printf XXXX && tail -c +65 b; } > "bad-middle.$packer"
    cat a b.pgn > "text-after.$packer"
    cat a zeros b > "zeros-between.$packer"
    cat a zeros > "zeros-after.$packer"
    for file in *."$packer"; do refused "$file" "damaged $packer data"; done
    { cat a && head -c 10 b; } > short
    refused short 'cut off'
  done
}

@test "the zeros with which tar fills a pipe are no damage" {
  two_files
  gamecat a.pgn > wanted
  for how in -z -j -J --zstd --format=zip --format=7zip; do
    bsdtar "$how" -cf - a.pgn | gamecat --strict | cmp - wanted
  done
  bsdtar --format=zip --options zip:zip64 -cf - a.pgn | gamecat --strict | cmp - wanted
}

@test "archives that are joined, cut off or damaged are errors" {
  two_files
  for ending in zip 7z tar tar.gz; do
    bsdtar -a -cf "a.$ending" a.pgn && bsdtar -a -cf "b.$ending" b.pgn
    cat "a.$ending" "b.$ending" > joined
    refused joined 'joined from several'
    head -c 300 "a.$ending" > short
    refused short 'cut off'
  done
  head -c -30 a.zip > no-directory
  refused no-directory 'cut off'
  head -c $(((512 + $(wc -c < a.pgn) + 511) / 512 * 512)) a.tar > no-end
  refused no-end 'cut off'
  { cat no-end && head -c 2048 /dev/zero && cat b.tar; } > zeroed-member
  refused zeroed-member 'damaged or joined'

  echo 'Have fun!' > README
  bsdtar --options zip:compression=store -a -cf stored.zip README a.pgn b.pgn
  for damage in 's/random/RANDOM/' 's/fun/gun/' 's/PK\x01\x02/XXXX/' '1!s/PK\x03/XXX/'; do
    LC_ALL=C sed "$damage" stored.zip > damaged.zip
    refused damaged.zip 'damaged zip'
  done
}

@test "the checksum after the end of a tar is read" {
  two_files
  tar -b 2000 -cf a.tar a.pgn
  for packer in zstd gzip bzip2 xz; do
    "$packer" < a.tar > whole
    { head -c -4 whole && printf XXXX; } > damaged
    refused damaged "damaged $packer data"
  done
}
