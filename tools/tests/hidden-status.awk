# awk -v tools='NAME...' -f hidden-status.awk FILE...: prints each line of a test on which a tool could crash
# unseen, and fails if there is one. The shell drops the status of <(...), and that of $(...) anywhere but in a
# plain assignment or the last such argument of `same`. A function or an array that runs a tool counts as one.

function runs_tool(text,    words, count, i) {
  count = split(text, words, /[|;&(){`!]/)
  for (i = 1; i <= count; i++) {
    sub(/^ *((then|do|exec|env|timeout [0-9]+|[A-Za-z_]+=[^ ]*) +)*/, "", words[i])
    sub(/[ [].*/, "", words[i])
    if (words[i] in is_tool || (FILENAME, words[i]) in is_local) return 1
  }
  return 0
}

function learn(name) {
  if (FILENAME ~ /\.bash$/) is_tool[name]
  else is_local[FILENAME, name]
}

# The text from an opening parenthesis to its match.
function enclosed(text,    depth, i) {
  for (i = 1; i <= length(text); i++) {
    depth += (substr(text, i, 1) == "(") - (substr(text, i, 1) == ")")
    if (depth == 0) break
  }
  return substr(text, 1, i)
}

function hides(line,    done, inner, before, rest) {
  for (done = 0; match(substr(line, done + 1), /[<$]\(/); ) {
    done += RSTART
    before = substr(line, 1, done)
    inner = enclosed(substr(line, done + 1))
    rest = substr(line, done + 1 + length(inner))
    if (inner ~ /^\(\(/ || !runs_tool(inner)) continue
    if (before ~ /<$/ || rest ~ /^[^;&]*\$\([^(]/) return 1
    if (before !~ /(^|[;{] |&& |do ) *([A-Za-z_]+\+?=[("]?|same ("[^"]*" |[^ "]+ )?")\$$/) return 1
  }
  return 0
}

BEGIN { for (i = split(tools, names, " "); i > 0; i--) is_tool[names[i]] }

/^ *#/ { next }
match($0, /^ *[a-z_]+\(\) [{(]/) { body = $1; sub(/\(.*/, "", body) }
/^@test/ { body = "" }
body != "" && runs_tool($0) { learn(body) }
/^ *[})]$/ || /; }$/ { body = "" }
match($0, /[A-Za-z_]+=\([a-z0-9]+/) {
  split(substr($0, RSTART, RLENGTH), array, /=\(/)
  if (array[2] in is_tool) learn(array[1])
}
hides($0) { print FILENAME ":" FNR ":" $0; found = 1 }
END { exit found }
