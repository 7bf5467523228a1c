# Compares sets of games. Each is a line "people" or "model" with a rating, the table of `gamemoves --columns
# ply,uci,cp_loss,judgment`, and that of `gamestats --table endings`. Intervals are of 95%, with a game as one draw.
BEGIN {
  FS = OFS = "\t"
  split("cp_loss blunder_percent openings_in_100 resigned_percent drawn_percent", measures, " ")
}

# Each measure is a ratio of two sums over the games.
function add(measure, x, n, times,    key) {
  key = who SUBSEP rating SUBSEP measure
  sx[key] += times * x; sn[key] += times * n
  sxx[key] += times * x * x; snn[key] += times * n * n; sxn[key] += times * x * n
}

function end_game() {
  if (opening == "") return
  if (games++ % 100 == 0) split("", seen)
  add("cp_loss", lost, moves, 1)
  add("blunder_percent", 100 * blunders, moves, 1)
  add("openings_in_100", seen[opening]++ ? 0 : 100, 1, 1)
  opening = ""
  lost = moves = blunders = 0
}

function estimate(key,    variance) {
  mean = sx[key] / sn[key]
  variance = sxx[key] - 2 * mean * sxn[key] + mean * mean * snn[key]
  margin = 1.96 * sqrt(variance > 0 ? variance : 0) / sn[key]
  return sprintf("%.1f\t%.1f\t%.1f", mean, mean - margin, mean + margin)
}

$1 == "people" || $1 == "model" {
  who = $1; rating = $2; games = 0
  if (who == "people") ratings[++rating_count] = rating
}

$1 == 1 || $1 == "table" { end_game() }

$1 ~ /^[0-9]+$/ {
  if ($1 <= 4) opening = opening $2
  if ($3 != "") { lost += $3; ++moves; blunders += $4 == "blunder" }
}

$1 == "endings" {
  add("resigned_percent", $3 == "resignation" ? 100 : 0, 1, $4)
  add("drawn_percent", $3 == "draw" || $3 == "stalemate" ? 100 : 0, 1, $4)
}

END {
  print "rating", "measure", "people", "low", "high", "model", "model_low", "model_high", "within"
  for (r = 1; r <= rating_count; ++r)
    for (m = 1; m in measures; ++m) {
      key = ratings[r] SUBSEP measures[m]
      if (!sn["people", key] || !sn["model", key]) continue
      model = estimate("model" SUBSEP key)
      value = mean
      people = estimate("people" SUBSEP key)
      print ratings[r], measures[m], people, model, (value >= mean - margin && value <= mean + margin ? "yes" : "no")
    }
}
