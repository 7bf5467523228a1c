# For lichess-bot. Put the token of a BOT account here, or in the variable LICHESS_BOT_TOKEN.
token: "TOKEN"
url: "https://lichess.org/"

engine:
  dir: FOLDER
  name: "engine"
  protocol: "uci"
  ponder: false
  uci_options:
    Temperature: "0.7"

# It answers at once, so have lichess-bot wait a little.
fake_think_time: true

challenge:
  concurrency: 1
  variants: [standard]
  time_controls: [bullet, blitz, rapid, classical]
  modes: [casual]
