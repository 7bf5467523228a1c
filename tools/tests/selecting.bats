#!/usr/bin/env bats
# What gamefilter selects by the moves and by other files, and how it divides and orders games.

load common

ids() { jq -r .id "$@" | xargs; }

# numbered N: games with the ids 1 to N, ten ratings, a date each in 2020 to 2023, and 8 different plays.
numbered() {
  seq "$1" | jq -c '{id: tostring, white_elo: (1000 + . % 10 * 100), black_elo: (1000 + . % 10 * 100),
    date: "202\(. % 4).06.01", moves: "abcdefgh"[. % 8:. % 8 + 1] | "\(.)2\(.)3"}'
}

@test "--position finds a position by any order of moves" {
  printf '{"id":"%s","moves":"%s"}\n' a 'e4 e5 Nf3 Nc6' b 'Nf3 e5 e4' c 'e4 e5' > games.jsonl
  board=rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R
  same "$(gamefilter --position "$board b KQkq - 1 2" games.jsonl | ids)" 'a b'
  same "$(gamefilter --position "$board" games.jsonl | ids)" 'a b'
  same "$(gamefilter --position "$board w" games.jsonl | ids)" ''
  run -2 gamefilter --position 8/8 games.jsonl
}

@test "--material finds an ending for either side" {
  printf '{"id":"%s","fen":"%s w - - 0 1","moves":"%s"}\n' a 4k2r/8/8/8/8/8/4P3/R3K3 Kd1 \
    b 4k2r/4p3/8/8/8/8/n7/R3K3 Rxa2 c 4k2r/8/8/8/8/8/8/R3K3 Kd1 > games.jsonl
  same "$(gamefilter --material KRPvKR games.jsonl | ids)" 'a b'
  run -2 gamefilter --material RPvR games.jsonl
}

@test "--tag takes any tag, whole or in part" {
  printf '[GameId "%s"]\n[Event "%s"]\n[White "%s"]\n\n1. e4 *\n\n' a 'Rated Blitz' x b Casual x c Casual y > games.pgn
  same "$(gamefilter --tag event=casual --tag White=x games.pgn | ids)" b
  same "$(gamefilter --tag Event~blitz --tag Event=Casual games.pgn | ids)" 'a b c'
  same "$(gamefilter --tag Annotator games.pgn | ids)" ''
}

@test "one pass writes three sets, which are those of three passes and hold every game once" {
  selfplay -q --engine random --games 500 --max-plies 8 | gamecat -o games.jsonl
  gamefilter --split train,valid,test --valid-share 0.1 games.jsonl -o '{}.jsonl'
  sort train.jsonl valid.jsonl test.jsonl | cmp - <(sort games.jsonl)
  gamefilter --split valid --valid-share 0.1 games.jsonl | cmp - valid.jsonl
  gamefilter --split test games.jsonl | cmp - test.jsonl
  [[ -s valid.jsonl ]]
  run -2 gamefilter --split train,test games.jsonl -o both.jsonl
  gamefilter --split test games.jsonl -o 'only-{}'
  cmp only-test test.jsonl
}

@test "a split of one side of a split says why it is empty" {
  numbered 100 | gamefilter --split train -o train
  run -0 gamefilter --split test train
  says 'one side of a split already'
}

@test "a split says when games with the same moves upset its shares" {
  numbered 1000 > games.jsonl
  run -0 gamefilter --split test --test-share 0.06 games.jsonl -o test
  says 'many have the same moves'
  run -0 gamefilter --split test --test-share 0.06 --split-by id games.jsonl -o test
  same "$output" ''
}

@test "a split at a date" {
  numbered 4 | gamefilter --split train,valid,test --valid-from 2022 --test-from 2023-01 -o '{}'
  same "$(ids train valid test)" '1 4 2 3'
  same "$(ids test)" 3
}

@test "no copy of a game's moves crosses a split, in one pass or two" {
  numbered 200 > games.jsonl
  for side in train test; do gamefilter --split $side --split-by id --test-share 0.5 --dedupe-moves games.jsonl; done > both.jsonl
  same "$(jq -r .id both.jsonl | sort -n | xargs)" '1 2 3 4 5 6 7 8'
}

@test "--not-in drops and counts by id, moves or player" {
  printf '{"id":"%s","white":"%s","moves":"%s"}\n' a Ann e4 > old.jsonl
  printf '{"id":"%s","white":"%s","moves":"%s"}\n' a Bo d4 b Cy e4 c ann c4 > new.jsonl
  same "$(gamefilter --not-in old.jsonl new.jsonl 2> said | ids)" c
  grep -q '2 of 3 games overlap with old.jsonl' said
  same "$(gamefilter --not-in old.jsonl --not-in-by id new.jsonl | ids)" 'b c'
  same "$(gamefilter --not-in - new.jsonl < /dev/null | ids)" 'a b c'
  same "$(gamefilter --not-in old.jsonl --not-in-by moves new.jsonl | ids)" 'a c'
  same "$(gamefilter --not-in old.jsonl --not-in-by player new.jsonl | ids)" 'a b'
}

@test "--not-in finds a game without its id, and takes no running number for one" {
  printf '{"id":"%s","moves":"%s"}\n' 1 e4 1-2 d4 game3 c4 724909646 b4 rDbdVIP7x a4 > old
  printf '{"id":"%s","moves":"%s"}\n' 1 e3 1-2 d3 game3 c3 724909646 b3 rDbdVIP7x a3 '' e4 > new
  same "$(gamefilter --not-in old new | ids)" '1 1-2 game3'
}

@test "--not-in reads its file as the input is read, and whole" {
  printf '%s\n' zuege 'e4 e5 Pf3' d4 > old.csv
  printf '%s\n' id,zuege 'a,e4 e5 Pf3' 'b,e4 e5 f3' > new.csv
  same "$(gamefilter --not-in old.csv --field moves=zuege --language dutch new.csv | ids)" b
  numbered 2000 > games
  gzip < games | head -c -6 > cut.gz
  run -1 gamefilter --not-in cut.gz games
  same "$(gamefilter --not-in cut.gz --allow-truncated games)" ''
  tac games > backwards
  same "$(gamefilter --not-in backwards --not-in-by id --part 1/2 games)" ''
}

@test "--not-in refuses what cannot be compared, on either side" {
  echo '{"id":"1","white":"Ann","moves":""}' > named
  echo '{"moves":"e4"}' > played
  for arguments in 'played --not-in-by player named' 'played --not-in-by id named' 'named played' \
    'named --not-in-by player played' 'played --not-in-by position played'; do
    read -ra words <<< "$arguments"
    run -1 gamefilter -o out --not-in "${words[@]}"
    says 'no game has'
  done
  run -0 gamefilter --not-in named --not-in-by player named played
  says '1 of 1 games overlap with named, and 1 more could not be compared'
}

@test "--not-in-by position keeps puzzles and the games that reach them apart" {
  printf '{"id":"%s","moves":"%s"}\n' a 'Nf3 e5 e4 Nc6' b 'e4 e5 Nc3' > games
  printf '%s KQkq - id "%s";\n' 'rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b' x \
    'rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w' y > suite.epd
  same "$(gamefilter --not-in suite.epd --not-in-by position games | ids)" b
  same "$(gamefilter --not-in games --not-in-by position suite.epd | ids)" y
  same "$(gamefilter --not-in suite.epd --not-in-by position suite.epd)" ''
}

@test "notes pass through, in order or shuffled" {
  printf '[White "%s"]\n\n{Before} 1. e4! {[%%cal Gd2d4]} (1. d4 d5 (1... Nf6)) e5 *\n\n' a b c > lessons.pgn
  gamecat lessons.pgn -o all
  grep -q Gd2d4 all
  gamefilter --dedupe lessons.pgn | cmp - all
  gamefilter --shuffle --per-player 1 --to pgn lessons.pgn | gamecat | sort | cmp - all
}

@test "--balance keeps as many games of each band, and names the short ones" {
  numbered 105 | gamefilter --balance 11 2> said | jq .white_elo | sort -n | uniq -c > counts
  same "$(awk '{ print $1 }' counts | xargs)" '10 11 11 11 11 11 10 10 10 10'
  grep -q '10 at 1000' said
  same "$(numbered 100 | gamefilter --balance 3 --rating-band 500 | wc -l)" 6
}

@test "a shuffle goes by the seed alone, whether or not the games fit in memory" {
  numbered 10000 | gamecat > games.jsonl
  gamefilter --shuffle games.jsonl -o mixed.jsonl
  gamefilter --shuffle --memory 1 --threads 3 games.jsonl | cmp - mixed.jsonl
  cmp <(sort mixed.jsonl) <(sort games.jsonl)
  gamefilter --shuffle --seed 2 games.jsonl -o other.jsonl
  run -1 cmp mixed.jsonl other.jsonl
  TMPDIR=missing gamefilter --shuffle --memory 1 --limit 100 games.jsonl | cmp - <(head -n 100 mixed.jsonl)
  early=$(head -n 1000 mixed.jsonl | jq -s 'map(select(.id | tonumber <= 5000)) | length')
  ((early > 430 && early < 570))
}
