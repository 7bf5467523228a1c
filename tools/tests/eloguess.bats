#!/usr/bin/env bats

load common
load policy

@test "a row a side, White first, with the columns of knnpredict and an interval" {
  gamefilter --limit 2 "$SAMPLE" > games
  run -0 --separate-stderr eloguess games
  same "${stderr-}" ''
  same "${lines[0]}" $'id\tside\topponent\tactual\tpredicted\tlow\thigh'
  same "$(sed -n 2,3p <<< "$output" | cut -f 1-4 | xargs)" '1-1 white 1453 1437 1-1 black 1437 1453'
  same "$(awk '$6 < $5 && $5 < $7 && $5 > 400 && $5 < 3000' <<< "$output" | wc -l)" 4
  expected=$(eloguess --threads 1 games)
  same "$(eloguess --threads 3 games)" "$expected"
}

@test "nothing but the moves and the result changes a guess" {
  gamefilter --limit 3 "$SAMPLE" > games
  expected=$(eloguess games | cut -f 5-)
  same "$(jq -c '{moves, result}' games | eloguess | cut -f 5-)" "$expected"
}

@test "pooling narrows the interval, and one game pools to its own guess" {
  gamefilter --limit 6 "$SAMPLE" > games
  eloguess --by-player games | grep '^me' > all
  eloguess --by-player --max-games 1 games | grep '^me' > first
  same "$(cut -f 2,8 all first | xargs)" 'both 6 black 1'
  expected=$(eloguess games | sed -n 3p | cut -f 5-7)
  same "$(cut -f 5-7 first)" "$expected"
  awk '{ width[NR] = $7 - $6 } END { exit width[1] >= width[2] }' all first
  cat games games | eloguess --by-player | grep '^me' | cmp - all
  run -0 eloguess --by-player <<< '1. e4 e5 *'
  says 'left out 2 sides whose player has no name'
}

@test "a game of no moves gets a wide interval, and no game only the header" {
  same "$(eloguess <<< '{"moves":"","result":"1-0"}' | awk -F '\t' '$7 - $6 > 600' | wc -l)" 2
  same "$(eloguess < /dev/null | wc -l)" 1
}

@test "elofit moves the guesses to the scale of its games" {
  gamecat "$SAMPLE" | jq -c '{moves: (.moves | split(" ")[:6] | join(" ")), result,
    white_elo: (3000 + .white_elo % 50), black_elo: (3000 + .black_elo % 50)}' > games
  run -0 elofit games -o high
  says '118 ratings with a mean of 30' # Two of the 60 games are now alike.
  same "$(head -n 1 games | eloguess --model high | awk -F '\t' '$5 > 2950 && $5 < 3100' | wc -l)" 2
  cat games games | elofit | cmp - high
  run -1 elofit <(head -n 5 games) -o few
  says 'the games have 10 ratings, and at least 74 are needed'
  [[ ! -e few ]]
}

@test "a model that cannot guess is refused, with the tool that it lacks" {
  gamefilter --limit 1 "$SAMPLE" | policyfit --init human --steps 1 --test-share 0 -o adapted
  run -1 eloguess --model adapted "$SAMPLE"
  says elofit
  run -1 eloguess --model value "$SAMPLE"
  says policyfit
  run -2 eloguess --max-games 3 "$SAMPLE"
}
