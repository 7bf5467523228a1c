#!/usr/bin/env bats
load common

kept() { gamefilter "$@" "$TESTDATA/games/v1.jsonl" | jq -r .id | xargs; }

# 2,000 games among 97 players on 28 days, with 1,024 different plays.
crowd() {
  seq 2000 | jq -c '{id: "n\(.)", white: "p\(. % 97)", black: "p\(. / 97 | floor * 5 % 97)",
    date: "2020.02.\(. % 28 + 1)", moves: (def push($n; $from; $to): "abcdefgh"[$n % 8:$n % 8 + 1] | "\(.)\($from)\(.)\($to)";
      [push(.; 2; 3), push(. / 8 | floor; 7; 6), push(. + 1 + (. / 64 | floor) % 4; 2; 4),
       push((. / 8 | floor) + 1 + (. / 256 | floor) % 4; 7; 5)] | join(" "))}' > crowd.jsonl
}

ids() { gamefilter "$@" crowd.jsonl | jq -r .id | sort; }

@test "with no criteria, games pass unchanged" {
  gamefilter "$TESTDATA/games/v1.jsonl" | cmp - "$TESTDATA/games/v1.jsonl"
}

@test "ratings and players" {
  same "$(kept --elo 1549:1650)" g1
  same "$(kept --elo 1500:)" 'g1 g2'
  same "$(kept --white-elo 2000: --black-elo :1500)" g2
  same "$(kept --player 'ötter, "o"')" 'g1 g2'
  same "$(kept --white heron --white LANTERN)" 'g1 g3'
  same "$(kept --black heron)" g3
  same "$(kept --bots only)" g2
  same "$(kept --bots exclude)" 'g1 g3 g4 g5'
}

@test "dates, speeds and openings" {
  same "$(kept --date 2021:2022-09)" 'g1 g2'
  same "$(kept --date 2021-02-01:)" g1
  same "$(kept --date :1858)" g3
  same "$(kept --date 1858-03:1900)" ''
  same "$(kept --speed bullet,classical)" g2
  same "$(kept --eco b)" 'g2 g3'
  same "$(kept --eco A00,B21-B99)" 'g1 g3'
}

@test "results, lengths, endings and contents" {
  same "$(kept --result 1-0,draw)" 'g2 g3 g5'
  same "$(printf '[White "a"]\n1. e4 0-1\n' | gamefilter --result black | jq -r .white)" a
  same "$(kept --plies 3:3)" 'g3 g5'
  same "$(kept --ending checkmate,time)" 'g1 g2'
  same "$(kept --ending resignation)" g5
  same "$(kept --set-up only --chess960 exclude)" g5
  same "$(kept --evals only --clocks only)" g1
  same "$(printf '%s\n' '{"id":"a","moves":"e4"}' '{"moves":"d4"}' | gamefilter --ids exclude | jq -r .moves)" d2d4
}

@test "a game that its tags reject is not parsed" {
  printf '[White "a"]\n1. Ke8 *\n[White "b"]\n1. e4 *\n' > games.pgn
  run -0 gamefilter --strict --player b games.pgn
  same "$output" '{"white":"b","result":"*","moves":"e2e4"}'
  run -0 gamefilter --player c games.pgn
  same "$output" 'gamefilter: none of the 2 games passes'
  run -1 gamefilter --player c <<< 'Dear diary'
}

@test "copies are dropped across formats, and --limit counts what is left" {
  gamecat --to pgn "$TESTDATA/games/v1.jsonl" > copy.pgn
  same "$(kept --dedupe copy.pgn copy.pgn)" 'g1 g2 g3 g4 g5'
  same "$(kept --dedupe --limit 2 copy.pgn)" 'g1 g2'
  same "$(kept --limit 0)" ''
  crowd
  same "$(ids --dedupe | wc -l)" 2000
  same "$(ids --dedupe-moves | wc -l)" 1024
  same "$(for i in 1 2 3; do ids --dedupe-moves --shard "$i/3"; done | wc -l)" 1024
}

@test "--limit ends an endless input, and one that has paused" {
  same "$({ yes 'e4 e5' || true; } | gamefilter --limit 3 | wc -l)" 3
  mkfifo slow
  exec 4<> slow
  printf '{"moves":"e4"}\n{"moves":"d4"}\n' >&4
  same "$(timeout 60 gamefilter --limit 1 --threads 2 slow)" '{"result":"*","moves":"e2e4"}'
}

@test "shards, and the sides of a split, make up the whole" {
  crowd
  expected=$(ids)
  same "$(for i in 1 2 3; do ids --shard "$i/3"; done | sort)" "$expected"
  expected=$(ids)
  same "$({ ids --split train; ids --split test; } | sort)" "$expected"
  count=$(ids --split test --shard 1/2 --sample 0.5 | wc -l)
  ((count > 70 && count < 130))
  for seed in 1 2; do ids --sample 0.5 --seed "$seed" > "$seed.ids"; done
  run -1 cmp 1.ids 2.ids
}

@test "a game falls on the same side in any format and order" {
  crowd
  expected=$(ids --split test)
  same "$(tac crowd.jsonl | gamecat --to pgn | gamefilter --split test | jq -r .id | sort)" "$expected"
  # A released split never moves.
  same "$(ids --split test --split-by id | cksum)" '1889369406 1994'
  same "$(ids --split test | cksum)" '2103376240 2245'
}

@test "copies fall on one side, whatever their ids, names and counters" {
  crowd
  jq -c 'del(.id) | .white = "Another, A." | .fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 2"' crowd.jsonl > copies
  gamefilter --split train,test crowd.jsonl copies -o '{}'
  for side in train test; do jq -r .moves $side | sort -u > $side.plays; done
  same "$(cat train.plays test.plays | wc -l)" 1024
  (($(wc -l < test.plays) > 160))
}

@test "a sample of a sample is independent of it, at any share and depth" {
  crowd
  near() { (($(wc -l < "$1") > $2 * 8 / 10 && $(wc -l < "$1") < $2 * 12 / 10)); }
  gamefilter --sample 0.5 crowd.jsonl -o half
  gamefilter --sample 0.5 half -o quarter
  gamefilter --sample 0.5 --invert half -o other-quarter
  gamefilter --sample 0.5 quarter -o eighth
  gamefilter --sample 0.2 half -o tenth
  gamefilter --sample 0.2 crowd.jsonl | gamefilter --sample 0.2 -o few
  gamefilter --sample 0.5 half crowd.jsonl -o mixed
  near half 1000; near quarter 500; near eighth 250; near tenth 200; near few 80; near mixed 1500
  sort quarter other-quarter | cmp - <(sort half)
  grep -Ff quarter half | cmp - quarter
  gamefilter --sample 0.5 --threads 3 half | cmp - quarter
}

@test "one side of a split is split again only with a seed" {
  crowd
  gamefilter --split train,test --test-share 0.1 crowd.jsonl -o '{}'
  for side in train test; do
    run -1 gamefilter --split test $side -o again
    says 'one side of a split already'
    [[ ! -e again ]]
  done
  gamefilter --split test --seed 2 train -o again
  (($(wc -l < again) > 290 && $(wc -l < again) < 430))
  gamefilter --split train --test-share 0.1 --seed 1 train | cmp - train
  gamefilter --split test --test-share 0.1 train test | cmp - test
}

@test "portions make up what one run writes, under any quota" {
  crowd
  for options in '--shard 1/2 --sample 0.5' '--per-player 3' '--shuffle --limit 50' --dedupe-moves '--invert --shard 1/2'; do
    read -ra words <<< "$options"
    for i in 1 2; do ids "${words[@]}" --portion "$i/2" > "$i"; done
    [[ -s 1 && -s 2 ]]
    ids "${words[@]}" | cmp - <(sort 1 2)
  done
}

@test "no player or date is on both sides" {
  crowd
  for side in train test; do
    gamefilter --split $side --split-by player --test-share 0.4 crowd.jsonl | jq -r '.white, .black' | sort -u > $side.players
    gamefilter --split $side --split-by date crowd.jsonl | jq -r .date | sort -u > $side.dates
    [[ -s $side.players && -s $side.dates ]]
  done
  same "$(comm -12 train.players test.players)" ''
  same "$(cat train.dates test.dates | wc -l)" 28
}

@test "bad criteria are exit 2" {
  for arguments in '--elo 1500' '--elo 2000:1000' '--shard 0/2' '--shard 3/2' '--sample 2' '--sample nan' '--speed fast' \
    '--date 2022:2021' '--date 01/02/2024' '--eco F1' '--result 2-0' '--split-by player' '--limit -1'; do
    read -ra words <<< "$arguments"
    run -2 gamefilter "${words[@]}" < /dev/null
    says "${words[0]}"
  done
}

@test "real files have their known copies, evals and starts" {
  needs_real_data
  same "$(gamefilter --dedupe "$REAL_DATA/kaggle-games.csv.zst" | wc -l)" $((20058 - 945))
  same "$(gamefilter --evals only "$REAL_DATA/lichess-train.pgn.zst" | wc -l)" 63381
  gamefilter -q --set-up only "$REAL_DATA/one-player.pgn.zst" > set-up.jsonl
  same "$(grep -c '"chess960":true' set-up.jsonl) $(grep -vc '"chess960":true' set-up.jsonl)" '370 440'
}

@test "--invert keeps exactly the games that would be dropped" {
  criteria=(--elo 1500: --plies 40: --split train --split-by player --test-share 0.1 "$TESTDATA/sample.pgn")
  gamefilter "${criteria[@]}" > kept
  gamefilter --invert "${criteria[@]}" > dropped
  [[ -s kept && -s dropped ]]
  gamecat "$TESTDATA/sample.pgn" | sort | cmp - <(sort kept dropped)
}

@test "--per-player keeps no more games of anyone, in any letter case" {
  printf '{"id":"%s","white":"%s","black":"%s","moves":"e2e4"}\n' 1 Ibis Wren 2 Heron ibis 3 IBIS Stork 4 Wren Stork 5 '' '' \
    6 '' '' 7 '' '' > games
  same "$(gamefilter --per-player 2 games | jq -r .id | xargs)" '1 2 4 5 6 7'
}
