# From the table of `movepredict --send-clocks` to Pearson's correlation of the real and the predicted seconds.
BEGIN { FS = OFS = "\t" }

NR == 1 {
  for (i = 1; i <= NF; ++i) column[$i] = i
  next
}

$column["spent"] != "" && $column["predicted_spent"] != "" {
  x = $column["spent"]
  y = $column["predicted_spent"]
  if ($1 != id) ++games
  id = $1
  ++n; sx += x; sy += y; sxx += x * x; syy += y * y; sxy += x * y
}

END {
  spread = (n * sxx - sx * sx) * (n * syy - sy * sy)
  print "games", "moves", "correlation"
  print games + 0, n + 0, (spread > 0 ? sprintf("%.3f", (n * sxy - sx * sy) / sqrt(spread)) : "")
}
