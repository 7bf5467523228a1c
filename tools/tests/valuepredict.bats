#!/usr/bin/env bats

load common

GAMES=$TESTDATA/tensors/games.pgn
MODEL=$TESTDATA/tensors/value-v1.safetensors # Has learned the evals of GAMES by heart.
ROOK_UP='4k3/8/8/8/8/8/8/R3K3 b - - 0 1'

predict() { valuepredict --model "$MODEL" "$@"; }

@test "a stored network gives its stored values, for games and tensors alike" {
  predict "$GAMES" | diff - "$TESTDATA/tensors/value-v1.tsv"
  predict --threads 3 < "$TESTDATA/tensors/games-v1.tensors" | diff - "$TESTDATA/tensors/value-v1.tsv"
}

@test "a stored network of version 2 gives its stored values" {
  valuepredict --model "$TESTDATA/tensors/value-v2.safetensors.zst" "$GAMES" | diff - "$TESTDATA/tensors/value-v2.tsv"
}

@test "a game keeps its id, and --clip bounds the values" {
  run -0 predict --clip 20 <<< '{"id":"abc","moves":"e2e4 d7d5 e4d5","evals":[18,null,"#-3"]}'
  same "$(cut -f1,2,3,5 <<< "$output" | tr '\t\n' ', ')" 'id,ply,actual,material abc,1,18.0,0.0 abc,2,,0.0 abc,3,-20.0,20.0 '
}

@test "FENs, EPD and bullet's text" {
  printf '\xef\xbb\xbf%s\r\n\n%s bm Kd7;\n%s | 5 | 1.0\n' "$ROOK_UP" "${ROOK_UP% 0 1}" "$ROOK_UP" | predict > out
  same "$(tail -n +2 out | cut -f1,2,3,5 | uniq -c | xargs)" "3 $ROOK_UP 500.0"
}

@test "values are for White, whoever moves" {
  run -0 predict <<< "$ROOK_UP"$'\nr3k3/8/8/8/8/8/8/4K3 w - - 0 1'
  same "$(awk -F'\t' 'NR > 1 {sum += $4; if ($4 != 0) ++n} END {print sum, n}' <<< "$output")" '0 2'
}

@test "a bad FEN is skipped, kept or fatal" {
  printf '%s\n8/8/8/8/8/8/8/8 w\n%s\n' "$ROOK_UP" "$ROOK_UP" > fens
  run -0 --separate-stderr predict --rejects bad fens
  same "${#lines[@]}" 3
  says 'fens:2: bad FEN'
  same "$(cat bad)" '8/8/8/8/8/8/8/8 w'
  run -1 --separate-stderr predict --strict fens
  drop_mark
  same "${#lines[@]}" 2
  run -1 predict bad
  says 'no readable FEN'
  run -0 predict --rejects bad fens fens
  same "$(wc -l < bad)" 2
}

@test "empty and cut-off input" {
  same "$(predict < /dev/null)" $'id\tply\tactual\tpredicted\tmaterial'
  run -1 --separate-stderr predict <(head -c 200 "$TESTDATA/tensors/games-v1.tensors")
  drop_mark
  same "${#lines[@]}" 3
  says 'cut off'
}

@test "a damaged or foreign model is refused" {
  head -c 5000 "$MODEL" > short
  run -1 valuepredict --model short "$GAMES"
  says short
  LC_ALL=C sed '1s/"kind":"value"/"kind":"other"/' "$MODEL" > other
  run -1 valuepredict --model other "$GAMES"
  says valuefit
  { head -c -4 "$MODEL"; printf '\x00\x00\xc8\x42'; } > large # The last weight becomes 100.
  run -1 valuepredict --model large "$GAMES"
  says 'too large for integer inference'
}

@test "predstats sets the error beside a material count's" {
  predict --clip 300 "$GAMES" > values.tsv
  run -0 --separate-stderr predstats values.tsv
  same "$(awk -F'\t' '$3 == "mae" {print $4, int($5 / 10)}' <<< "$output" | xargs)" 'model 0 material 9'
}
