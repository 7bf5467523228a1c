#!/usr/bin/env bats
load common
load engines

@test "Stockfish's games are legal, scored, and the same for any jobs and shards" {
  needs stockfish
  local options=(--games 5 --nodes 200 --seed 7 --max-plies 60)
  run -0 --separate-stderr selfplay "${options[@]}" --jobs 1 -o games
  same "$output${stderr?}" ''
  gamecat --strict games | cmp - games
  same "$(jq -r .id games | xargs)" '7-1 7-2 7-3 7-4 7-5'
  jq -es 'all(.evals[:8] | all(. == null)) and all(.evals[8:] | all(. != null))' games
  jq -es 'all(has("date") or has("clocks") | not)' games
  selfplay "${options[@]}" --jobs 3 | cmp - games
  { selfplay "${options[@]}" --shard 2/2 && selfplay "${options[@]}" --shard 1/2; } | sort | cmp - games
}

@test "Stockfish plays Chess960, samples its lines and takes on ratings" {
  needs stockfish
  selfplay --games 2 --depth 2 --chess960 --multipv 3 --jobs 1 | gamecat --strict > games
  jq -es 'length == 2 and all(.chess960 and .termination == "Normal")' games
  selfplay --games 2 --nodes 50 --elo-range 1400:2000 --max-plies 12 --jobs 1 > games
  jq -es '[.[] | .white_elo, .black_elo] | min >= 1400 and max <= 2000 and (unique | length) == 4' games
}

@test "a seed's games stay what they are" {
  selfplay --engine greedy --opponent random --games 2 --seed 5 --max-plies 30 | cmp - "$TESTDATA/selfplay-seed5.jsonl"
}

@test "game i does not depend on how many are played" {
  expected=$(selfplay --engine fake_engine --games 3)
  same "$(selfplay --engine fake_engine --games 9 | sed -n 1,3p)" "$expected"
}

@test "under 0.1% of 10,000 default openings repeat" {
  different=$(selfplay --engine random --games 10000 --max-plies 8 | jq .moves | sort -u | wc -l)
  ((different > 9990))
}

@test "an opponent gets each opening with the colours swapped, under a name of its own" {
  fake '' --opponent fake_engine --games 4 --random-plies 4 > games
  same "$(jq -r '.moves[:19]' games | uniq -c | awk '{ print $1 }' | xargs)" '2 2'
  same "$(jq -r '.tags | .Round, .EngineColor' games | xargs)" '1.1 white 1.2 black 2.1 white 2.2 black'
  same "$(jq -r .white games | sed -n 1,2p | paste -sd,)" 'Fake 1.0,Fake 1.0 (opponent)'
  fake '' --opponent random --name new --opponent-name old --unpaired --games 2 --random-plies 4 > games
  same "$(jq -r .white games | xargs) $(jq '.moves[:19]' games | uniq | wc -l)" 'new old 2'
}

@test "each side has its own limits and options, and another engine inherits only the limits" {
  fake log=one --opponent 'fake_engine log=two' --nodes 7 --depth 3 --option Hash=2 --max-plies 2
  same "$(grep -h ^go one two | uniq)" 'go nodes 7 depth 3'
  grep -q Hash one
  run ! grep Hash two
  fake log=both --nodes 7 --opponent-movetime 5 --option Hash=2 --max-plies 2
  same "$(grep ^go both | xargs) $(grep -c Hash both)" 'go nodes 7 go movetime 5 2'
}

@test "each side's rating goes into the records as it is given" {
  selfplay --engine greedy --rating 500 --opponent random --opponent-rating 100 --games 2 --max-plies 9 -o games
  same "$(jq '.white_elo, .black_elo' games | xargs)" '500 100 100 500'
  same "$(selfplay --engine random --rating 100 --games 1 | jq -c '[.white_elo, .black_elo, .tags.Round]')" '[100,100,"1"]'
}

@test "a score that the engine has since refuted is not stored" {
  cat > engine << 'END'
#!/bin/sh
while read -r word rest; do
  case $word in
    uci) echo uciok ;;
    isready) echo readyok ;;
    go) printf '%s\n' 'info depth 8 score cp 471 pv e2e4' 'info depth 9 score cp 26 upperbound pv e2e4' 'bestmove e2e4' ;;
  esac
done
END
  chmod +x engine
  same "$(selfplay -q --engine ./engine --games 1 --random-plies 0 --max-plies 1 | jq -c .evals)" '[26]'
}

@test "a clock is sent, charged and recorded" {
  fake 'log=log delay=20' --tc 40/600+0.5 --max-plies 4 > game
  same "$(grep -m1 ^go log)" 'go wtime 600000 btime 600000 winc 500 binc 500 movestogo 40'
  jq -e '.time_control == "40/600+0.5" and .clocks[0] <= 600.48 and (.clocks | length) == 4' game
}

@test "a flag fall loses, unless the other side cannot mate" {
  same "$(fake fault=hang --tc 0.05 | jq -r '"\(.result) \(.termination)"')" '0-1 Time forfeit'
  echo 'k7/8/8/8/8/8/1R6/K7 w - -' > book.epd
  same "$(fake fault=hang --tc 0.05 --book book.epd | jq -r '"\(.result) \(.termination)"')" '1/2-1/2 Time forfeit'
  no_engine_left
}

@test "games are adjudicated by score and by length" {
  local summary='"\(.result) \(.termination) \(.evals | length)"'
  same "$(fake cp=-600 --resign-score 600 --resign-moves 2 | jq -r "$summary")" '0-1 Adjudication 4'
  same "$(fake cp=5 --draw-score 5 --draw-moves 2 --draw-after 3 | jq -r "$summary")" '1/2-1/2 Adjudication 6'
  same "$(fake cp=599 --resign-score 600 --max-plies 9 | jq -r "$summary")" '1/2-1/2 Adjudication 9'
}

@test "a book of positions is used up before any comes again" {
  printf '%s\n' '# rooks' 'k7/8/8/8/8/8/1R6/K7 w - - id "b";' '' 'k7/8/8/8/8/8/2R5/K7 b - - 3 9' \
    'k7/8/8/8/8/8/3R4/K7 w - -' | zstd -q > book.zst
  run -0 --separate-stderr selfplay --engine random --book book.zst --games 6 --max-plies 1
  says 'only 3 of 6 openings differ'
  same "$(jq .fen <<< "$output" | sed -n 1,3p | sort -u | wc -l)" 3
}

@test "a book of games is cut to length, and random moves may follow" {
  printf '1. e4 e5 2. Nf3 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n' > book.pgn
  run -0 --separate-stderr selfplay --engine random --book book.pgn --games 1 --max-plies 3
  says 'left out 1 openings'
  same "$(jq -r .moves <<< "$output")" 'e2e4 e7e5 g1f3'
  same "$(selfplay --engine random --book book.pgn --book-plies 1 --random-plies 2 --games 2 |
    jq -r '.moves[:4] + "/" + .tags.OpeningPlies' | sort | xargs)" 'e2e4/3 f2f3/3'
  run -1 selfplay --engine random --book /dev/null
}

@test "the greedy player beats the random one" {
  selfplay --engine greedy --opponent random --games 60 | matchstats --json | jq -e '.elo_low > 50'
}

@test "PGN comes out the same to a file as to a pipe" {
  selfplay --engine fake_engine --games 3 --to pgn -o games.pgn.zst
  selfplay --engine fake_engine --games 3 --to pgn | cmp - <(zstd -dc games.pgn.zst)
  same "$(gamecat --strict games.pgn.zst | wc -l)" 3
  same "$(echo games*)" games.pgn.zst
}

@test "no games, or an empty shard, is no error" {
  run -0 selfplay --engine random --games 0
  same "$output" ''
  selfplay --engine random --games 2 --shard 3/3 -o games
  [[ -f games && ! -s games ]]
}

@test "a closed pipe ends it quietly, and a full disk loudly" {
  selfplay --engine fake_engine --games 1000000 2> messages | head -n 1 > /dev/null
  [[ ! -s messages ]]
  no_engine_left
  run -1 selfplay --engine random -o /dev/full
  says 'No space left'
}

@test "bad usage exits with 2" {
  for options in --resume '--tc fast' '--elo-range 9:1' '--paired --unpaired' '--book-plies 2' '--draw-moves 2' \
    '--temperature 5' '--option =1' '--shard 0/2' '--option Hash=1' extra; do
    # shellcheck disable=SC2086
    run -2 selfplay --engine random $options
  done
}

@test "a model in the process plays as it does over UCI, and needs no program" {
  match=(--name ours --nodes 300 --games 2 --max-plies 40 --opponent greedy)
  selfplay --engine modeluci "${match[@]}" > over-uci
  selfplay --model value "${match[@]}" | cmp - over-uci
  gamescore --engine modeluci --nodes 100 over-uci > scored
  gamescore --model value --nodes 100 over-uci | cmp - scored
  run -2 selfplay --model value --engine stockfish
  says 'exclude each other'
  run -1 selfplay --model "$TESTDATA/knn-v1.safetensors"
  says 'valuefit, policyfit or gptfit'
}

@test "the games of a sampling model depend on the seed and their number alone" {
  match=(--model human --elo-range 1000:1900 --random-plies 0 --games 6 --max-plies 20)
  selfplay -q "${match[@]}" --jobs 1 > games
  selfplay -q "${match[@]}" --jobs 3 | cmp - games
  selfplay -q "${match[@]}" --shard 2/3 | cmp - <(sed -n '2p; 5p' games)
  same "$(jq -r .moves games | sort -u | wc -l)" 6
  same "$(jq -r .white games | uniq)" 'plypipe human'
  selfplay -q "${match[@]}" --seed 2 | jq -r .moves > others
  run -1 cmp others <(jq -r .moves games)
}
