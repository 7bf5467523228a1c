# awk -v given='NAME...' -f near-names.awk MAKEFILE...: prints GIVEN:OURS for each given name that none of the
# makefiles uses, and that is one slip of the hand from one that they do.

function plain(name) {
  gsub(/[-_]/, "", name)
  return toupper(name)
}

# Whether they differ in one letter at most, or in the order of two.
function near(a, b) {
  if (length(a) < 3 || length(b) < 3) return a == b
  while (a != "" && substr(a, 1, 1) == substr(b, 1, 1)) {
    a = substr(a, 2)
    b = substr(b, 2)
  }
  return substr(a, 2) == substr(b, 2) || a == substr(b, 2) || substr(a, 2) == b ||
    a == substr(b, 2, 1) substr(b, 1, 1) substr(b, 3)
}

/^[A-Z_]+ \?=/ { ours[++count] = $1 }
!/^#/ {
  for (rest = $0; match(rest, /(\$\(|need_files,)[A-Za-z_]+/); rest = substr(rest, RSTART + RLENGTH)) {
    name = substr(rest, RSTART, RLENGTH)
    sub(/^\$\(/, "", name)
    if (sub(/^need_files,/, "", name) || name == "BIN") ours[++count] = name
    if (FILENAME == ARGV[1]) used[name] = 1
  }
}

END {
  for (i = 1; i <= count; i++) used[ours[i]] = 1
  for (g = split(given, names, " "); g > 0; g--)
    for (i = 1; i <= count && !(names[g] in used); i++)
      if (near(plain(names[g]), plain(ours[i]))) {
        print names[g] ":" ours[i]
        break
      }
}
