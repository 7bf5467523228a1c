# shellcheck shell=bash
# Tables like those of gamereview and gamepuzzles, for the tests of the page.

# review_rows GAMES LOSS [OPPONENT [LINK]]: in each game, a sound move in the opening, and one in the endgame that
# loses about LOSS where peers lose 5.
review_rows() {
  local game fen='r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3'
  {
    echo 'id|ply|side|player|opponent|link|result|phase|fen|judgment|played_line|line|loss|expected_loss|chance|chance_above'
    for ((game = 1; game <= $1; game++)); do
      echo "$game|2|black|me|${3-Wren}|${4-}|1-0|opening|||||$((game % 3))|1|0.9|0.9"
      echo "$game|6|black|me|${3-Wren}|${4-}|1-0|endgame|$fen|blunder|g8f6 h5f7|g7g6 h5f3|$(($2 + game % 5 - 2))|5|0.6|0.8"
    done
  } | tr '|' '\t'
}

two_move_puzzle() {
  echo 'PuzzleId,FEN,Moves,Rating,GameUrl'
  echo 'a,r5k1/1p3ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1,b7b6 e2e8 a8e8 e1e8,900,https://example.org/a?b=<c>'
}
