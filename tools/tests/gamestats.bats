#!/usr/bin/env bats
load common
load report

# rows TABLE COLUMNS: these columns of the five games' table, as words, with a comma after each row.
rows() { gamestats --table "$1" "$FIVE_GAMES" | tail -n +2 | cut -f "$2" | tr '\t\n' ' ,'; }

@test "totals, colours, speeds, endings and years" {
  same "$(rows totals 3,4)" "games 5,rated 3,timed 3,dated 3,named 4,with-opening 3,from-start 4,"
  same "$(rows colors 3-9)" "white 5 1.000000 1 2 1 0.5000,black 5 1.000000 1 2 1 0.5000,"
  same "$(rows speeds 3,4,11)" "unknown 2 2.00,blitz 2 4.50,rapid 1 11.00,"
  same "$(rows lengths 2-4)" "all 0 4,all 10 1,unknown 0 2,blitz 0 2,rapid 10 1,"
  same "$(rows endings 3,4)" "checkmate 1,time 1,stalemate 1,draw 1,unfinished 1,"
  same "$(rows years 3-5)" "2021 1 0.333333,2022 2 0.666667,"
}

@test "ratings count each player, and gaps stand beside Elo's expectation" {
  same "$(rows ratings 3,4,6-8)" "1400 1 0 0 1,1450 1 0 0 1,1500 2 1 0 0,1550 1 1 0 0,2100 2 0 2 0,"
  expected=$(printf '%s,' 'white -100 0.0000 0.3599' 'white 0 0.5000 0.4655' \
    'white 100 1.0000 0.6401' 'black -100 0.0000 0.3599' 'black 0 0.5000 0.5345' 'black 100 1.0000 0.6401')
  same "$(rows gaps 2,3,9,10)" "$expected"
}

@test "first moves and openings by rating, and players from their own side" {
  same "$(rows first-moves 2-4,9)" \
    "all d4 2 0.5000,all e4 2 0.5000,1400-1599 d4 1 ,1400-1599 e4 2 0.5000,2000-2199 d4 1 0.5000,"
  same "$(rows openings 2-4)" "all King's Pawn Game 2,all D00 1,1400-1599 King's Pawn Game 2,2000-2199 D00 1,"
  same "$(rows players 3,4,6-8)" "Heron 3 2 1 0,Stork 2 0 1 0,Wren 2 0 0 2,"
  same "$(gamestats --table players --table years,colors --top 1 "$FIVE_GAMES" | cut -f 3 | xargs)" \
    "item white black 2021 2022 Heron"
}

@test "extreme ratings and lengths fall in the outermost bins" {
  jq -nc '{white_elo: 9999, black_elo: 1, result: "1-0", date: "9999.01.01", moves: ("g1f3 g8f6 f3g1 f6g8 " * 150)}' |
    gamestats --table ratings,gaps,lengths,first-moves | tail -n +2 | cut -f 2,3 | tr '\t\n' ' ,' > out
  same "$(< out)" "all 0,all 9950,white 1000,black -1000,all 400,unknown 400,all Nf3,3400+ Nf3,"
}

@test "the tables are those of the first release, for any format and thread count" {
  gamestats "$FIVE_GAMES" | diff - "$TESTDATA/report/stats-1.tsv"
  gamecat --to csv "$FIVE_GAMES" | zstd | gamestats | diff - "$TESTDATA/report/stats-1.tsv"
  gamecat "$FIVE_GAMES" | awk '{ for (i = 0; i < 2000; i++) print }' > many.jsonl
  gamestats --threads 1 many.jsonl -o stats.tsv
  gamestats --threads 3 many.jsonl | cmp - stats.tsv
}

@test "a terminal gets the summary, unless a table is named" {
  run -0 script -qec "gamestats '$FIVE_GAMES'" /dev/null
  says "5 games, of 5 plies on average"
  says "White wins 20.0%, draws 40.0%, Black wins 20.0%, unfinished 20.0%"
  says "  Heron                     75.0% ######################## scores 83.3%"
  run -0 script -qec "gamestats --table years '$FIVE_GAMES'" /dev/null
  says $'years\tall\t2021'
}

@test "the summary says what is unknown, and keeps control characters off the terminal" {
  run -0 gamestats --format summary <<< '1. e4 *'
  says "Ratings: none known"
  says "Time controls: none known"
  hostile_games | gamestats --format summary --top 9 > shown
  hostile_games | gamestats > tables
  run -1 grep -c $'\e' shown tables
  same "$(awk -F '\t' '{ print NF }' tables | uniq)" 12
}

@test "counts are exact with more names than fit in memory" {
  awk 'BEGIN { for (i = 0; i < 70000; i++)
    printf "{\"white\":\"%s\",\"black\":\"b%d\",\"eco\":\"%s\",\"moves\":\"\"}\n", i % 23000 ? "w" i : "Heron", i, i % 9000 ? i : "A00" }' > many
  same "$(gamestats --top 1 --table openings,players many | tail -n +2 | cut -f 3,4,12 | xargs)" "A00 8 0 Heron 4 0"
}

@test "the report still says where a stored table is approximate" {
  awk -F '\t' -v OFS='\t' '$1 == "players" { $12 = 7 } 1' "$TESTDATA/report/stats-1.tsv" | gamereport -o report.html
  shows "this list is approximate: a count may be too low by up to 7"
}

@test "one opening has one name, however it is spelt" {
  printf '[Opening "%s"]\n\n1. e4 *\n\n' French 'French defence' 'French Defense: Winawer Variation' 'Gruenfeld with e3' \
    'Grünfeld Defense' 'QGD semi-Slav' 'Semi-Slav Defense' 'Robatsch (modern) defence' English 'English Defense' > games.pgn
  same "$(gamestats --table openings games.pgn | tail -n +2 | cut -f 3,4 | tr '\t\n' ' ,')" \
    'French Defense 3,Grünfeld Defense 2,Semi-Slav Defense 2,English Defense 1,English Opening 1,Modern Defense 1,'
}

own_games() {
  printf '{"white":"%s","black":"%s","white_elo":%s,"black_elo":%s,"result":"%s","date":"%s","eco":"%s","time_control":"300","moves":"e4"}\n' \
    'Heron, Ann' Wren 1500 1410 1-0 2022.01.05 B00 Wren 'heron, ann' 1420 1510 0-1 2022.01.05 B00 \
    Stork 'Heron, Ann' 1700 1520 1-0 2022.02.01 C00 Stork Wren 1700 1400 1-0 2022.02.01 C00
}

@test "--player takes that player's games and side" {
  own_games | gamestats --player 'HERON, Ann' -o stats.tsv
  own() { grep "^$1"$'\t' stats.tsv | cut -f "$2" | tr '\t\n' ' ,'; }
  same "$(own colors 3,4,6-8)" 'white 1 1 0 0,black 2 1 0 1,'
  same "$(own openings 2-4,9)" 'all B00 2 1.0000,all C00 1 0.0000,white B00 1 1.0000,black B00 1 1.0000,black C00 1 0.0000,'
  same "$(own opponent-ratings 3,4,9,10)" '1400 2 1.0000 0.6267,1700 1 0.0000 0.2619,'
  same "$(own history 2-4,13)" 'blitz 2022.01.05 2 1505,blitz 2022.02.01 1 1520,'
  same "$(own players 3,4,9)" 'Wren 2 1.0000,Stork 1 0.0000,'
  run -0 gamestats --player 'Heron, Ann' --format summary <(own_games)
  says 'Heron, Ann: 3 games, with 2 won, 0 drawn and 1 lost'
  says 'rated 1505'
  run -1 gamereport stats.tsv -o report.html
  says 'without --player'
  run -2 gamestats --table history
}

@test "a player who is not found gets the nearest name" {
  for name in 'Ann Heron' heron 'Hreon, Ann'; do
    run -1 gamestats --player "$name" -o out <(own_games)
    says "no game of '$name'; the nearest name is 'Heron, Ann'"
  done
  run -1 gamestats --player x -o out < /dev/null
  same "$output" "gamestats: no game of 'x'"
  [[ ! -e out ]]
}

@test "--likeness sets pairs of files side by side" {
  # Every other game has a blunder of 500 and is resigned. One in 150 has an opening of its own.
  seq 150 | jq -c '{result: ["1/2-1/2", "0-1"][. % 2], moves: (if . == 1 then "d4 e5" else "e4 e5" end), evals: [0, . % 2 * 500]}' > people
  head -n 100 people | jq -c '.result = "1-0"' > model
  head -n 2 people > few
  gamestats --likeness 1200 --likeness 1500 --likeness 2000 people model people few people /dev/null -o likeness.tsv
  expected=$(printf '%s,' '1200 '{'cp_loss 132.5 132.5 yes','blunder_percent 25.0 25.0 yes','openings_in_100 1.7 2.0 yes'} \
    '1200 '{'resigned_percent 50.0 100.0 no','drawn_percent 50.0 0.0 no'} \
    '1500 '{'cp_loss 132.5 132.5','blunder_percent 25.0 25.0',{resigned,drawn}'_percent 50.0 50.0'}' yes')
  same "$(cut -f 1-3,6,9 likeness.tsv | tail -n +2 | tr '\t\n' ' ,')" "$expected"
  same "$(sed -n 2p likeness.tsv | cut -f 4,5 | xargs)" '112.3 152.7'
  run -2 gamestats --likeness 1200 people
}

@test "--likeness tells how games with clocks use their time" {
  opening='"moves":"e4 e5 Nf3 Nc6","time_control":"60+0","result":"0-1"'
  ending='"fen":"4k3/7p/8/8/8/8/P7/4K3 w - -","moves":"a3 h6 a4 h5","time_control":"60+0","result":"0-1"'
  printf '{%s}\n' "$opening"',"clocks":[60,60,58,54],"termination":"Time forfeit"' "$ending"',"clocks":[60,60,50,60]' \
    '"moves":"d4","result":"1-0"' > games
  same "$(gamestats --likeness x games games | grep -E 'flagged|seconds' | cut -f 2,3 | xargs)" \
    'flagged_percent 50.0 opening_seconds 4.0 endgame_seconds 5.0 longest_opening_seconds 6.0'
}

@test "empty input has totals of 0, and bad input leaves no table" {
  same "$(gamestats < /dev/null | cut -f 4 | uniq | xargs)" "count 0"
  same "$(gamestats --format summary < /dev/null)" "0 games"
  run -1 gamestats -o out <<< 'not chess'
  zstd -c "$FIVE_GAMES" | head -c -9 > cut.zst
  run -1 gamestats -o out cut.zst
  [[ ! -e out ]]
  run -0 --separate-stderr gamestats --table colors <<< $'1. e4 e5 1-0\n1. e5 0-1'
  says "stdin:2"
  says $'white\t1\t'
}

@test "bad options are refused" {
  run -2 gamestats --table ratings,nothing
  says "'nothing' is not one of totals, ratings"
  run -2 gamestats --table years --format summary
  run -2 gamestats --top 0
}

@test "real games are counted as jq counts them" {
  needs_real_data
  gamecat "$REAL_DATA/lichess-valid.pgn.zst" > games
  gamestats --table ratings games | tail -n +2 | cut -f 3,4 |
    diff - <(jq '.white_elo, .black_elo | values | . - . % 50' games | sort -n | uniq -c | awk '{ print $2 "\t" $1 }')
  gamestats --table players --top 60000 games | tail -n +2 | cut -f 3,4 | sort |
    diff - <(jq -r '.white, .black' games | sort | uniq -c | awk '{ print $2 "\t" $1 }' | sort)
}
