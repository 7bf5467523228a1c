# For lichess-bot. Put the token of a BOT account here, or in the variable LICHESS_BOT_TOKEN.
token: "TOKEN"
url: "https://lichess.org/"
fake_think_time: WAITS

engine:
  dir: FOLDER
  name: "engine"
  protocol: "uci"
  ponder: false
  # A policy of version 2 gives these two scores only when it means to resign, or to agree to a draw.
  draw_or_resign:
    resign_enabled: DECIDES
    resign_score: -9500
    resign_moves: 1
    offer_draw_enabled: DECIDES
    offer_draw_score: 0
    offer_draw_moves: 1
    offer_draw_pieces: 32

challenge:
  concurrency: 1
  variants: [standard]
  time_controls: [bullet, blitz, rapid, classical]
  modes: [casual]
