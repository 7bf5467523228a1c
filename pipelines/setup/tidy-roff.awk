# Makes lowdown's man pages easier to read on a terminal: names are not hyphenated, examples are indented,
# and a table's narrow columns leave their room to the wide ones.

function visible_length(text) {
  gsub(/\\f(\(..|.)|\\&/, "", text)
  return length(text)
}

function sized(format,    keys, count, i, result) {
  count = split(format, keys, " ")
  for (i = 1; i <= count; i++)
    result = result " " keys[i] (widest[i] > 60 / count ? "x" : "w(" widest[i] + 1 "n)")
  return substr(result, 2)
}

NR == 1 { print "'\\\" t" }
/^\.TH / { print; print ".nr HY 0\n.nh\n.ad l"; next }
/^\.EX$/ { print ".RS 4"; print; next }
/^\.EE$/ { print; print ".RE"; next }

/^\.TS$/ { print ".LP"; print; in_table = 1; lines = 0; split("", widest); next }
in_table && !/^\.TE$/ {
  table[++lines] = $0
  if ($0 == "T{") { column = 1; width = -1 }
  else if ($0 == "T}|T{") { column++; width = -1 }
  else if (lines > 3 && $0 != "T}") {
    width += 1 + visible_length($0)
    if (width > widest[column]) widest[column] = width
  }
  next
}
in_table {
  if (table[1] == "tab(|) expand allbox;") {
    table[1] = "tab(|) allbox;"
    table[2] = sized(table[2])
  }
  for (line = 1; line <= lines; line++) print table[line]
  in_table = 0
  print ".TE\n.sp"
  next
}
{ print }
