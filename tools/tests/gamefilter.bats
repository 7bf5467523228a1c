#!/usr/bin/env bats
load common

kept() { gamefilter "$@" "$TESTDATA/games/v1.jsonl" | jq -r .id | xargs; }

# 2,000 games among 97 players on 28 days.
crowd() {
  seq 2000 | jq -c '{id: "n\(.)", white: "p\(. % 97)", black: "p\(. / 97 | floor * 5 % 97)",
    date: "2020.02.\(. % 28 + 1)", moves: "e2e4"}' > crowd.jsonl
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
  same "$(ids --dedupe | wc -l) $(ids --dedupe-moves)" '2000 n1'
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
  [[ $(ids --sample 0.5 --seed 1) != "$(ids --sample 0.5 --seed 2)" ]]
}

@test "a game falls on the same side in any format and order" {
  crowd
  expected=$(ids --split test)
  same "$(tac crowd.jsonl | gamecat --to pgn | gamefilter --split test | jq -r .id | sort)" "$expected"
  same "$(ids --split test | cksum)" '1889369406 1994' # A released split never moves.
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
  sort kept dropped | cmp - <(gamecat "$TESTDATA/sample.pgn" | sort)
}

@test "--per-player keeps no more games of anyone, in any letter case" {
  printf '{"id":"%s","white":"%s","black":"%s","moves":"e2e4"}\n' 1 Ibis Wren 2 Heron ibis 3 IBIS Stork 4 Wren Stork 5 '' '' \
    6 '' '' 7 '' '' > games
  same "$(gamefilter --per-player 2 games | jq -r .id | xargs)" '1 2 4 5 6 7'
}
