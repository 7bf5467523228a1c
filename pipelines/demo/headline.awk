# The chief figure in a step's table of predstats, as a sentence.
BEGIN { FS = "\t" }

$1 == "all" { value[$3, $4] = $5 }

END {
  step = FILENAME
  sub(/\/[^\/]*$/, "", step)
  sub(/.*\//, "", step)
  name["eloguess"] = "From one game's moves, eloguess"
  name["knn"] = "From the opponent's rating, the KNN"
  name["gpt"] = "A tiny GPT-2, trained just now,"
  name["shipped-gpt"] = "The shipped GPT-2"
  if (("mae", "model") in value)
    printf "  %s misses a rating by %.0f points on average, and the best constant guess by %.0f.\n",
      name[step], value["mae", "model"], value["mae", "constant"]
  if (("top1", "model") in value)
    printf "  %s predicts %.0f%% of the moves, and %.0f%% of its first choices are legal.\n",
      name[step], 100 * value["top1", "model"], 100 * value["legal_rate", "model"]
}
