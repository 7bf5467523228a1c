#!/usr/bin/env bats

load common

# Games of two kinds that share no move, and one rare move.
tokens() {
  yes $'e4 e5 Nf3 Nc6 Bb5\nd4 d5 c4 e6 d4' | head -n 600 || true
  echo h4
}

vectors() { printf '%s\n' '4 2' 'e4 3 0' 'd4 4 3' 'c4 0 2' 'h4 -1 0'; }

rows() { tail -n +2 | tr '\t' '|' | paste -sd ,; }

@test "it writes word2vec's text format, commonest first, the same for a seed" {
  tokens | movevec --dimensions 7 --threads 2 -o moves.vec
  same "$(head -n 1 moves.vec)" "9 7"
  same "$(tail -n +2 moves.vec | awk 'NF == 8 { print $1 }' | xargs)" "d4 e4 e5 Nf3 Nc6 Bb5 d5 c4 e6"
  tokens | zstd | movevec --dimensions 7 --threads 2 | cmp - moves.vec
  tokens | movevec --dimensions 7 --threads 2 --seed 2 -o other.vec
  run -1 cmp -s moves.vec other.vec
  same "$(tokens | movevec --min-count 1 | head -n 1)" "10 100"
}

@test "moves of the same games become neighbours, with or without a file between" {
  tokens | movevec --subsample 0 -o moves.vec
  movevec --model moves.vec --neighbours e4 --top 4 > near.tsv
  same "$(tail -n +2 near.tsv | cut -f 2 | LC_ALL=C sort | xargs)" "Bb5 Nc6 Nf3 e5"
  tokens | movevec --subsample 0 --neighbours e4 --top 4 | cmp - near.tsv
}

@test "neighbours are listed by cosine" {
  same "$(movevec --model <(vectors) --neighbours e4 --neighbours c4 --top 2 | rows)" \
    "e4|d4|0.80000,e4|c4|0.00000,c4|d4|0.60000,c4|e4|0.00000"
  run -1 movevec --model <(vectors) --neighbours e2e4
  says "has no vector; the model spells moves like"
}

@test "moves and games are projected to the plane" {
  same "$(printf '2 2\ne4 1 0\nh4 -5 0\n' | movevec --model - --project moves | rows)" \
    "e4|1.00000|0.00000,h4|-1.00000|0.00000"
  printf '%s\n' '<result:1-0> e4' 'h4 a3' '' 'e4 h4 a3' > games
  same "$(movevec --model <(vectors) --project games games | rows)" \
    "1|1.00000|0.00000|1|e4,2|-1.00000|0.00000|2|h4 a3,3|||0|,4|0.00000|0.00000|3|e4 h4"
  same "$(movevec --model <(vectors) --project games --plies 1 games | cut -f 2 | rows)" "0.66667,-1.33333,,0.66667"
  run -1 movevec --model <(vectors) --project games <<< e2e4
  says "no move of these games has a vector"
}

@test "bad tokens and settings are named, and leave no file" {
  run -1 movevec -o out < /dev/null
  says "nothing to learn"
  run -1 movevec -o out <<< '[Event "?"]'
  says "pipe them through pgn2tokens first"
  run -1 movevec -o out < <(printf '\1\0\7\1\3\2\2\0\1\0')
  says "neither the text of pgn2tokens nor ids"
  run -1 movevec -o out < <(tokens | zstd | head -c -3)
  run -1 movevec -o out --learning-rate 100 --subsample 0 < <(tokens)
  says "diverged"
  run -2 movevec -o out --model <(vectors)
  run -2 movevec -o out --window 0
  [[ ! -e out ]]
}

@test "a damaged model is refused" {
  for damage in '5d:announces 4 vectors, but holds 3' '3s/ 3//:stdin:3: expected a word and 2 numbers' \
    '3s/3/nan/:is not a number' '3s/d4/e4/:has a vector already' '1d:holds no vectors'; do
    run -1 movevec --model - --project moves < <(vectors | sed "${damage%%:*}")
    says "${damage#*:}"
  done
}

@test "16-bit ids give the vectors that the same games give as text" {
  pgn2tokens "$TESTDATA/sample.pgn" | movevec -q --dimensions 4 -o from-text
  pgn2tokens --format u16 "$TESTDATA/sample.pgn" | movevec -q --dimensions 4 | cmp - from-text
}
