#!/usr/bin/env bats
# Models in other programs: exec: and plypipe.serve.

load common

export PYTHONPATH=$ROOT/pipelines/python PYTHONDONTWRITEBYTECODE=1
MINE="exec:$PYTHON3 \"my model.py\""

# model < CODE: MINE runs it. `chaos` gives logits that follow from each board alone.
model() {
  cat > 'my model.py' << 'END'
import os, pickle, subprocess, sys, time
import numpy as np, plypipe

def chaos(batch):
    cells = batch["board"].reshape(len(batch["board"]), -1)
    return np.sin(np.outer(cells @ np.arange(cells.shape[1]) % 1009, np.arange(2112)))

def material(batch):
    return batch["board"].sum((1, 2), int) @ [1, 3, 3, 5, 9, 0, -1, -3, -3, -5, -9, 0]

END
  cat >> 'my model.py'
}

# recording_model OPTIONS: saves the batches that it gets.
recording_model() {
  model << END
options, seen = dict($1), []
plypipe.serve(lambda batch: seen.append(batch) or chaos(batch), **options)
pickle.dump((options, seen), open("seen", "wb"))
END
}

# saw_samples_of GAMES: it got the samples of those games, with all that is no hindsight, in any order.
saw_samples_of() {
  "$PYTHON3" - "$1" << 'END'
import pickle, sys, plypipe

def rows(batches, without=()):
    return sorted([(name, column.dtype.kind, column[i].shape, column[i].tobytes())
                   for name, column in sorted(batch.items()) if name not in without]
                  for batch in batches for i in range(len(batch["board"])))

options, seen = pickle.load(open("seen", "rb"))
stored = rows(plypipe.batches(sys.argv[1], **options), "move spent shares result eval game id".split())
assert len(stored) > 10 and len(rows(seen)) == len(stored), (len(rows(seen)), len(stored))
for got, expected in zip(rows(seen), stored):
    assert got == expected, ([field for field in got if field not in expected], expected[2:])
END
}

# column NAME < TABLE
column() { awk -F '\t' -v name="$1" 'NR == 1 { for (i = 1; i <= NF; ++i) if ($i == name) at = i; next } { print $at }' | xargs; }

# has_ended PID: one that waits for process 1 to reap it counts too.
has_ended() {
  # shellcheck disable=SC2016
  timeout 20 sh -c 'while ps -o stat= -p "$1" | grep -qv Z; do sleep 0.05; done' - "$1"
}

@test "in movepredict the function gets what batches yields, less the answers" {
  gamefilter --limit 3 --to pgn "$TESTDATA/sample.pgn" > games.pgn
  echo '[WhiteElo "1500"] [TimeControl "60+2"] 1. e4 {[%clk 0:01:00]} e5 {[%clk 0:00:20]} 2. f4 d5 {[%clk 0:00:09]} 3. d3 *' >> games.pgn
  selfplay --engine random --games 1 --chess960 --max-plies 30 --to pgn >> games.pgn
  recording_model 'view="mover", planes=["castling"], history=7, fields=["default", "tokens", "fen", "shares", "id"], context=20, shuffle=9'
  movepredict --model "$MINE" games.pgn > table
  saw_samples_of games.pgn
}

@test "in selfplay it gets the samples of the games that it plays" {
  recording_model 'fields="board,elo,opponent_elo,clock,ply,tokens,halfmove_clock", history=2'
  selfplay --model "$MINE" --elo-range 1000:2000 --option Temperature=1 --random-plies 0 --games 3 --max-plies 12 -o games.jsonl
  saw_samples_of games.jsonl
}

@test "illegal moves are masked, and the mover's view is flipped back" {
  model << 'END'
logits = np.zeros(2112)
logits[[plypipe.vocabulary().index(move) for move in ("e2e4", "a1a8", "<bos>")]] = np.log(81), 50, np.nan
plypipe.serve(lambda batch: np.tile(logits, (len(batch["ply"]), 1)), view="mover")
END
  movepredict --model "$MINE" <<< '1. d4 e5 *' > table
  same "$(column choice < table)" 'e2e4 e7e5'
  same "$(column probability < table)" '0.01 0.81'
}

@test "one child gets full batches on one core, and the games do not depend on their size" {
  model << 'END'
sizes = []
plypipe.serve(lambda batch: sizes.append(len(batch["board"])) or chaos(batch))
print(max(sizes), file=open("largest", "a"))
END
  play=(selfplay --model "$MINE" --option Temperature=1 --games 20 --max-plies 20 --jobs 1)
  "${play[@]}" --batch 1 > one
  "${play[@]}" --batch 7 | cmp - one
  "${play[@]}" | cmp - one
  gamefilter --limit 9 "$TESTDATA/sample.pgn" | movepredict --model "$MINE" --jobs 1 > table
  same "$(xargs < largest)" '1 7 20 256'
}

@test "a model with only a value looks one ply deep, in either view" {
  printf '%s\n' 'k7/8/8/3q1n2/4P3/8/8/K7 w - -' 'k7/8/8/4p3/3N1Q2/8/8/K7 b - -' '6k1/5ppp/8/q7/8/8/3B4/1K2R3 w - -' > tasks.epd
  for view in white mover; do
    model <<< "plypipe.serve(lambda batch: {'value': material(batch)[:, None]}, view='$view')"
    same "$(movepredict --model "$MINE" tasks.epd | column choice)" 'e4d5 e5f4 e1e8'
  done
}

@test "a model with logits and a value can search, and plays only its first choice unless asked" {
  model << 'END'
first = np.arange(2112) == plypipe.vocabulary().index("a1b1")
plypipe.serve(lambda b: {"logits": np.tile(first, (len(b["ply"]), 1)), "value": np.tanh(material(b) / 9)})
END
  echo 'k7/8/8/3q4/4P3/8/8/K7 w - -' > task.epd
  same "$(movepredict --model "$MINE" task.epd | column choice)" a1b1
  same "$(movepredict --model "$MINE" --option Search=true --nodes 100 task.epd | column choice)" e4d5
}

@test "modeluci, gamescore and either side of a match take it" {
  model << 'END'
liked = {1234: "a2a3", 2345: "h2h4"}
names = np.array(plypipe.vocabulary())
plypipe.serve(lambda b: {"logits": [names == liked.get(elo) for elo in b["elo"]], "value": material(b) / 40}, view="mover")
END
  run -0 modeluci --model "$MINE" --option UCI_Elo=1234 <<< $'uci\nsetoption name MultiPV value 2\nposition startpos\ngo'
  for option in Temperature Seed UCI_Elo MultiPV; do says "option name $option "; done
  says 'multipv 2'
  same "${lines[-1]}" 'bestmove a2a3'
  selfplay --model "$MINE" --option UCI_Elo=1234 --opponent-model "$MINE" --opponent-option UCI_Elo=2345 \
    --games 2 --random-plies 0 --max-plies 2 > games.jsonl
  same "$(jq -r .moves games.jsonl | xargs)" 'a2a3 h7h5 h2h4 a7a6'
  gamescore --model "$MINE" <<< '1. e4 d5 2. exd5 *' | jq -e '.evals[2] > .evals[0]'
}

@test "what the program prints or reads does no harm" {
  model << 'END'
print("loading \N{CHECK MARK} " * 9000, end="", flush=True)
print("buffered")
def chatty(batch):
    print("thinking", sys.stdin.read())
    subprocess.run(["echo", "from its own child"])
    return chaos(batch)
plypipe.serve(chatty)
END
  movepredict --model "$MINE" <<< '1. d4 e5 *' > table 2> messages
  same "$(column ply < table)" '1 2'
  same "$(grep -o loading messages | wc -l)" 9000
  for text in buffered thinking 'own child'; do grep -q "$text" messages; done
}

# fails_with CODE MESSAGE...: a model that runs CODE for its ninth batch, and has a child of its own.
fails_with() {
  model << END
print(os.getpid(), subprocess.Popen(["sleep", "600"]).pid, file=open("pids", "w"))
calls = []
def faulty(batch):
    calls.append(1)
    if len(calls) == 9:
        $1
    return chaos(batch)
plypipe.serve(faulty)
END
  rm -f games.jsonl.journal
  run -1 selfplay --model "$MINE" --games 12 --batch 1 --jobs 1 --random-plies 0 --max-plies 1 --timeout "${TIMEOUT:-60}" -o games.jsonl
  says "selfplay: $MINE: "
  for message in "${@:2}"; do says "$message"; done
  [[ ! -e games.jsonl && -s games.jsonl.journal ]]
  read -r child grandchild < pids
  has_ended "$child" && has_ended "$grandchild"
}

@test "an exception, a wrong answer or a death ends the run with its cause, and leaves no process" {
  fails_with 'raise KeyError("no such layer")' 'exited with status 1' "it last said: KeyError: 'no such layer'"
  says Traceback
  grep -q '"moves"' games.jsonl.journal
  fails_with 'return np.zeros((1, 1968))' 'the shape (1, 2112), not (1, 1968)'
  fails_with 'return {"policy": chaos(batch), "value": [0]}' "the keys ['policy', 'value']"
  fails_with 'return chaos(batch) * np.nan' 'NaN as the logit of a2a3 in rnbqkbnr/'
  fails_with 'print("out of memory"); os.kill(os.getpid(), 9)' 'died (Killed); it last said: out of memory'
}

@test "a hang ends the run, and the journal's games are kept for the next" {
  TIMEOUT=1 fails_with 'time.sleep(600 * (not os.path.exists("mended")))' 'did not answer within 1 s'
  touch mended
  selfplay --model "$MINE" --games 12 --batch 1 --jobs 1 --random-plies 0 --max-plies 1 --resume -o games.jsonl 2> messages
  same "$(wc -l < games.jsonl)" 12
}

@test "the other tools fail too" {
  model <<< 'plypipe.serve(lambda batch: 1 / 0)'
  run -1 movepredict --model "$MINE" -o table <<< '1. e4 *'
  says ZeroDivisionError
  [[ ! -e table ]]
  run -1 gamescore --model "$MINE" <<< '1. e4 *'
  run -1 modeluci --model "$MINE" <<< $'position startpos\ngo'
  says ZeroDivisionError
}

@test "a slow start is no hang, but a program that does not serve is named" {
  model <<< $'time.sleep(1.2)\nplypipe.serve(chaos)'
  movepredict --model "$MINE" --timeout 1 <<< '1. e4 *' > table
  run -1 movepredict --model 'exec:sleep 600' --timeout 0.01 <<< '1. e4 *'
  says 'did not begin to serve'
  run -1 movepredict --model "exec:$PYTHON3 typo.py" <<< '1. e4 *'
  says 'exited with status 2 before it began to serve'
  model <<< 'plypipe.serve(chaos, view="black")'
  run -1 movepredict --model "$MINE" <<< '1. e4 *'
  says 'white, mover'
  model <<< 'plypipe.serve(chaos, veiw="mover")'
  run -1 movepredict --model "$MINE" <<< '1. e4 *'
  says 'veiw is not an option'
}

@test "the server in the manual works" {
  # shellcheck disable=SC2016
  sed -n '/^```perl$/,/^```$/ { /^`/!p }' "$ROOT/man/plypipe-wire.5.md" > server.pl
  same "$(movepredict --model 'exec:perl server.pl' <<< '1. e4 f5 2. Qh5+ g6 *' | column probability)" '0.05 0.05 0.0322581 1'
}
